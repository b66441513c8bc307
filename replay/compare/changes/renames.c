#include "replay/compare/changes/renames.h"

// A nested type goes with the one around it.
static void append_type(struct buffer *to, const struct renames *renames, struct piece type)
{
    AUTO_FREE char *name = piece_copy(type);
    for (struct piece outer = type; outer.length > 0; outer = type_outer(outer)) {
        name[outer.length] = '\0';
        const struct string_row *row = string_table_find(&renames->types, name);
        if (row != NULL) {
            buffer_printf(to, "%s", (const char *)row->value);
            type = piece_between(piece_end(outer), piece_end(type));
            break;
        }
    }
    piece_append(to, type);
}

static void append_types(struct buffer *to, const struct renames *renames, struct piece rest)
{
    const char *done = rest.text;
    for (struct piece type; renames->types.count > 0 && piece_take_type(&rest, &type); done = rest.text) {
        piece_append(to, piece_between(done, type.text));
        append_type(to, renames, type);
    }
    piece_append(to, piece_between(done, piece_end(rest)));
}

// What is generic only in the diff has the instantiation that was paired.
static void append_arguments(struct buffer *to, const struct renames *renames, struct piece base, struct piece diff)
{
    if (base.length > 0 && diff.length > 0)
        append_types(to, renames, base);
    else
        piece_append(to, diff);
}

void renames_append(struct buffer *to, const struct renames *renames, const char *name)
{
    if (renames == NULL || renames->types.count + renames->methods.count == 0) {
        buffer_append(to, name, strlen(name));
        return;
    }
    struct signature base, diff;
    if (!signature_read(name, &base)) {
        append_types(to, renames, piece_of(name));
        return;
    }
    size_t start = to->size;
    signature_append_open(to, &base);
    const struct string_row *row = string_table_find(&renames->methods, buffer_text(to) + start);
    to->size = start;
    if (row == NULL) {
        append_types(to, renames, piece_between(name, base.member.text));
        piece_append(to, base.member);
        append_types(to, renames, piece_of(piece_end(base.member)));
        return;
    }
    signature_read(row->value, &diff);
    piece_append(to, diff.class);
    append_arguments(to, renames, base.class_arguments, diff.class_arguments);
    piece_append(to, piece_between(piece_end(diff.class_arguments), piece_end(diff.member)));
    append_arguments(to, renames, base.member_arguments, diff.member_arguments);
    piece_append(to, piece_of(diff.parameters.text));
}

static void add(struct string_table *table, const char *base, const char *diff)
{
    struct string_row *row = string_table_add(table, base);
    if (row->value == NULL)
        row->value = must_duplicate(diff);
}

void renames_add_type(struct renames *renames, const char *base, const char *diff)
{
    add(&renames->types, base, diff);
}

void renames_add_method(struct renames *renames, const char *base, const char *diff)
{
    struct signature signature;
    struct buffer open = {0};
    signature_read(base, &signature);
    signature_append_open(&open, &signature);
    add(&renames->methods, buffer_text(&open), diff);
    buffer_free(&open);
}

void renames_free(struct renames *renames)
{
    string_table_free(&renames->types);
    string_table_free(&renames->methods);
}
