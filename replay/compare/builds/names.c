// Which types and methods only one side names.
#include "replay/compare/builds/refactoring.h"
#include "replay/explain/code/stable.h"

static bool piece_has(struct piece piece, const char *part)
{
    return memmem(piece.text, (size_t)piece.length, part, strlen(part)) != NULL;
}

bool name_is_made_up(struct piece name)
{
    static const char *const markers[] = {">b__", ">d__", ">g__", "__DisplayClass", "$__", "$StateMachine_", "@"};
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        if (piece_has(name, markers[i]))
            return true;
    }
    return false;
}

bool member_is_boilerplate(const struct signature *signature)
{
    static const char *const names[] = {
        "ctor",         "cctor",       "ToString",      "Equals",          "GetHashCode",          "Finalize",
        "PrintMembers", "op_Equality", "op_Inequality", "<Clone>$",        "get_EqualityContract", "Deconstruct",
        "Dispose",      "MoveNext",    "Reset",         "SetStateMachine", "get_Current",          "GetEnumerator"};
    struct piece name = signature_own_name(signature);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (pieces_equal(name, piece_of(names[i])))
            return true;
    }
    return false;
}

static const char *terminated(struct refactoring *it, struct piece piece)
{
    it->scratch.size = 0;
    piece_append(&it->scratch, piece);
    return buffer_text(&it->scratch);
}

const char *names_in_common(struct refactoring *it, enum side side, struct piece name)
{
    it->text.size = 0;
    renames_append(&it->text, side == SIDE_BASE ? it->renames : NULL, terminated(it, name));
    it->scratch.size = 0;
    stable_name_append(&it->scratch, buffer_text(&it->text), it->text.size);
    return buffer_text(&it->scratch);
}

struct type_facts *names_find_type(struct refactoring *it, enum side side, struct piece type)
{
    const struct string_row *row = string_table_find(&it->types[side], terminated(it, type));
    return row != NULL ? row->value : NULL;
}

uint64_t names_mask(struct refactoring *it, enum side side, struct piece text)
{
    uint64_t hash = 0;
    const char *done = text.text;
    for (struct piece type; piece_take_type(&text, &type); done = text.text) {
        const struct type_facts *facts = names_find_type(it, side, type);
        const char *name = name_is_made_up(type) || (facts && facts->is_open) ? "" : names_in_common(it, side, type);
        uint64_t parts[] = {hash, hash_64(done, (size_t)(type.text - done)), hash_64(name, strlen(name))};
        hash = hash_64(parts, sizeof parts);
    }
    return hash + hash_64(done, (size_t)(piece_end(text) - done));
}

static void add_types(struct refactoring *it, enum side side, struct piece text)
{
    for (struct piece type; piece_take_type(&text, &type);) {
        for (; type.length > 0; type = type_outer(type)) {
            struct string_row *row = string_table_add(&it->types[side], terminated(it, type));
            ((struct type_facts *)string_row_value(row, sizeof(struct type_facts)))->name = row->text;
        }
    }
}

void names_gather(struct refactoring *it)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < it->catalogs[side].mentions.count; i++) {
            const struct mention *mention = it->catalogs[side].mentions.rows[i]->value;
            struct signature signature;
            if (!signature_read(mention->name, &signature)) {
                add_types(it, side, piece_of(mention->name));
                continue;
            }
            add_types(it, side, piece_between(mention->name, signature.member.text));
            add_types(it, side, piece_of(piece_end(signature.member)));
            struct type_facts *class = names_find_type(it, side, signature.class);
            if (class == NULL)
                continue;
            class->assembly = mention->assembly;
            if (mention->method != NULL) {
                class->shape += mention->method->outline.il_hash;
                if (name_is_made_up(signature.class) && pieces_equal(signature.member, piece_of("MoveNext")))
                    class->body = mention->method;
                class->members += !member_is_boilerplate(&signature);
            }
        }
    }
}

// A recording does not tell the assembly of a type without methods, such as an enum.
static bool may_be_renamed(const struct refactoring *it, enum side side, const struct type_facts *type)
{
    if (string_table_find(&it->declared[side].types, type->name) != NULL)
        return name_is_made_up(piece_of(type->name)) ||
               string_table_find(&it->declared[SIDE_DIFF - side].types, type->name) == NULL;
    if (type->assembly != NULL)
        return string_table_find(&it->searched, type->assembly) != NULL;
    bool is_keyword = type->name[strspn(type->name, "abcdefghijklmnopqrstuvwxyz!0123456789")] == '\0';
    return it->lacks_files && !is_keyword && strncmp(type->name, "System.", strlen("System.")) != 0;
}

static bool is_open_type(struct refactoring *it, enum side side, const struct type_facts *type)
{
    struct piece name = piece_of(type->name);
    return may_be_renamed(it, side, type) &&
           string_table_find(side == SIDE_BASE ? &it->renames->types : &it->claimed, type->name) == NULL &&
           (name_is_made_up(name) ||
            string_table_find(&it->known[SIDE_DIFF - side], names_in_common(it, side, name)) == NULL);
}

// NULL for a type.
static const char *open_signature(struct refactoring *it, enum side side, const struct mention *mention)
{
    struct signature signature;
    if (!signature_read(names_in_common(it, side, piece_of(mention->name)), &signature))
        return NULL;
    it->text.size = 0;
    signature_append_open(&it->text, &signature);
    return buffer_text(&it->text);
}

static bool has_open_type(struct refactoring *it, enum side side, struct piece text)
{
    for (struct piece type; piece_take_type(&text, &type);) {
        const struct type_facts *facts = names_find_type(it, side, type);
        if (facts != NULL && facts->is_open)
            return true;
    }
    return false;
}

static void refresh_mention(struct refactoring *it, enum side side, struct mention *mention)
{
    struct piece name = piece_of(mention->name);
    const char *open = open_signature(it, side, mention);
    uint64_t open_hash = open != NULL ? hash_64(open, strlen(open)) : 0;
    mention->is_alone = open != NULL && string_table_find(&it->searched, mention->assembly) != NULL &&
                        string_table_find(&it->known[SIDE_DIFF - side], open) == NULL;
    bool is_made_up = name_is_made_up(name);
    mention->is_open = mention->is_alone || is_made_up || has_open_type(it, side, name);
    mention->masked = mention->is_alone || is_made_up ? 0 : open != NULL ? open_hash : names_mask(it, side, name);
}

// No rename touches a name that is not open, nor any of the diff's.
static void add_known(struct refactoring *it, enum side side)
{
    for (size_t i = 0; i < it->types[side].count; i++) {
        const struct type_facts *type = it->types[side].rows[i]->value;
        if (it->round == 1 || type->is_open)
            string_table_add(&it->known[side], names_in_common(it, side, piece_of(type->name)));
    }
    for (size_t i = 0; i < it->catalogs[side].mentions.count; i++) {
        const struct mention *mention = it->catalogs[side].mentions.rows[i]->value;
        const char *open = it->round == 1 || mention->is_open ? open_signature(it, side, mention) : NULL;
        if (open != NULL)
            string_table_add(&it->known[side], open);
    }
}

static void note_calls(const struct method_entry *caller)
{
    enum callers callers = caller->partner != NULL ? CALLED_BY_A_PAIR : CALLED_BY_SINGLES;
    LIST_EACH (reference, caller->outline.references) {
        if (reference->mention->callers < callers)
            reference->mention->callers = callers;
    }
}

void names_refresh(struct refactoring *it)
{
    if (++it->round == 1)
        add_known(it, SIDE_DIFF);
    add_known(it, SIDE_BASE);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < it->types[side].count; i++) {
            struct type_facts *type = it->types[side].rows[i]->value;
            type->is_open = (it->round == 1 || type->is_open) && is_open_type(it, side, type);
        }
        for (size_t i = 0; i < it->catalogs[side].mentions.count; i++) {
            struct mention *mention = it->catalogs[side].mentions.rows[i]->value;
            if (it->round == 1 || mention->is_open)
                refresh_mention(it, side, mention);
            if (mention->method != NULL)
                note_calls(mention->method);
        }
    }
}
