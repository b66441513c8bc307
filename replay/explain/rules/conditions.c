// The conditions of C#'s #if. The compiler has taken them, so they are well formed.
#include <ctype.h>

#include "replay/explain/rules/source_text.h"

#define BLANKS " \t"

struct condition {
    const struct source_text *text;
    const char *at;
    unsigned depth;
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
    return is_defined(it->text, name) != is_negated;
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

bool condition_holds(const struct source_text *text, const char *directive)
{
    return strncmp(directive, "else", strlen("else")) == 0 ||
           read_alternatives(&(struct condition){text, after_keyword(directive), 0});
}

// As the SDK names them: NET, NET48, NET8_0_OR_GREATER, NETSTANDARD2_0, NETCOREAPP and NETFRAMEWORK.
bool condition_names_framework(const char *directive)
{
    static const char *const families[] = {"NET", "NETSTANDARD", "NETCOREAPP", "NETFRAMEWORK"};
    for (const char *at = directive; *at != '\0' && *at != '/'; at += name_length(at) > 0 ? name_length(at) : 1) {
        for (size_t i = 0; i < COUNT_OF(families); i++) {
            size_t length = strlen(families[i]);
            if (strncmp(at, families[i], length) == 0 &&
                (name_length(at) == length || isdigit((unsigned char)at[length])))
                return true;
        }
    }
    return false;
}

void condition_define(struct source_text *text, const char *directive, bool is_defined)
{
    const char *name = after_keyword(directive);
    AUTO_FREE char *alone = must_format("%.*s", (int)name_length(name), name);
    string_table_add(&text->redefined, alone)->count = is_defined;
}
