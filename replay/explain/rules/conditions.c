// The conditions of C#'s #if. The compiler has taken them, so they are well formed.
#include <ctype.h>

#include "replay/explain/rules/source_text.h"

#define BLANKS " \t"

enum {
    FRAMEWORK_SYMBOL_LIMIT = 12
};

// The symbols of frameworks that were met, and a bit for each that is taken to be defined.
struct supposition {
    struct string_table names;
    uint64_t defined;
};

struct condition {
    const struct source_text *text;
    const char *at;
    unsigned depth;
    struct supposition *frameworks; // NULL for those of this build
};

static size_t name_length(const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_' || (at[length] & 0x80))
        length++;
    return length;
}

static const char *after_keyword(const char *directive)
{
    directive += name_length(directive);
    return directive + strspn(directive, BLANKS);
}

static bool take(struct condition *it, const char *mark)
{
    it->at += strspn(it->at, BLANKS);
    bool is_there = strncmp(it->at, mark, strlen(mark)) == 0;
    it->at += is_there ? strlen(mark) : 0;
    return is_there;
}

static bool is_defined(const struct source_text *text, const char *name)
{
    const struct string_row *row = string_table_find(&text->redefined, name);
    AUTO_FREE char *all = must_format(",true,%s,", text->defined);
    AUTO_FREE char *wanted = must_format(",%s,", name);
    return row != NULL ? row->count > 0 : strstr(all, wanted) != NULL;
}

// As the SDK names them: NET, NET48, NET8_0_OR_GREATER, NETSTANDARD2_0, NETCOREAPP and NETFRAMEWORK.
static bool names_framework(const char *name)
{
    static const char *const families[] = {"NET", "NETSTANDARD", "NETCOREAPP", "NETFRAMEWORK"};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        size_t length = strlen(families[i]);
        if (strncmp(name, families[i], length) == 0 && (name[length] == '\0' || isdigit((unsigned char)name[length])))
            return true;
    }
    return false;
}

static bool is_supposed(struct supposition *it, const char *name)
{
    struct string_row *row = string_table_add(&it->names, name);
    size_t *bit = string_row_value(row, sizeof *bit);
    *bit = row->count == 1 ? it->names.count - 1 : *bit;
    return *bit < FRAMEWORK_SYMBOL_LIMIT && (it->defined >> *bit & 1);
}

// NOLINTBEGIN(misc-no-recursion)
static bool read_alternatives(struct condition *it);

static bool read_operand(struct condition *it)
{
    bool is_negated = false;
    while (take(it, "!"))
        is_negated = !is_negated;
    if (take(it, "(") && it->depth++ < NESTING_LIMIT) {
        bool holds = read_alternatives(it);
        take(it, ")");
        return holds != is_negated;
    }
    AUTO_FREE char *name = must_format("%.*s", (int)name_length(it->at), it->at);
    it->at += strlen(name);
    bool holds = it->frameworks != NULL && names_framework(name) ? is_supposed(it->frameworks, name)
                                                                 : is_defined(it->text, name);
    return holds != is_negated;
}

static bool read_comparison(struct condition *it)
{
    bool holds = read_operand(it);
    for (bool is_equal; (is_equal = take(it, "==")) || take(it, "!=");)
        holds = (holds == read_operand(it)) == is_equal;
    return holds;
}

static bool read_alternatives(struct condition *it)
{
    bool any = false;
    do {
        bool all = read_comparison(it);
        while (take(it, "&&"))
            all &= read_comparison(it);
        any |= all;
    } while (take(it, "||"));
    return any;
}
// NOLINTEND(misc-no-recursion)

static bool holds_for(const struct source_text *text, const char *directive, struct supposition *frameworks)
{
    return strncmp(directive, "else", strlen("else")) == 0 ||
           read_alternatives(&(struct condition){text, after_keyword(directive), 0, frameworks});
}

bool condition_holds(const struct source_text *text, const char *directive)
{
    return holds_for(text, directive, NULL);
}

bool condition_suits_a_framework(const struct source_text *text, const char *const *directives, size_t count)
{
    struct supposition it = {0};
    bool is_taken;
    do {
        is_taken = true;
        for (size_t i = 0; i < count; i++)
            is_taken &= holds_for(text, directives[i], &it) == (i == count - 1);
    } while (!is_taken && it.names.count <= FRAMEWORK_SYMBOL_LIMIT && ++it.defined < UINT64_C(1) << it.names.count);
    string_table_free(&it.names);
    return is_taken;
}

void condition_define(struct source_text *text, const char *directive, bool is_defined)
{
    const char *name = after_keyword(directive);
    AUTO_FREE char *alone = must_format("%.*s", (int)name_length(name), name);
    string_table_add(&text->redefined, alone)->count = is_defined;
}
