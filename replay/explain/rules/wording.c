// Reads one comment: "jitrr: forbid KIND, ..." or "jitrr: allow KIND, ...: REASON".
#include <ctype.h>

#include "replay/explain/rules/rules.h"
#include "shared/support/text.h"

#define BLANKS " \t"
#define NO_BREAK_SPACE "\u00a0"

enum {
    WORD_LIMIT = 16,
    SHORTEST_NAME = 4, // "JIT:" starts many a comment
};

// The second finds a rule whose first word is misspelt.
const char *const rule_words[] = {"jit", "forbid", NULL};

static const char *const program[] = {"jitrr"};
static const char *const verbs[] = {"forbid", "allow"};

// Takes it, in lower case, with the blanks after it.
static void take_word(char **at, char word[WORD_LIMIT])
{
    size_t length = 0;
    for (; isalpha((unsigned char)**at); (*at)++)
        if (length < WORD_LIMIT - 1)
            word[length++] = (char)tolower((unsigned char)**at);
    word[length] = '\0';
    *at += strspn(*at, BLANKS);
}

static const char *trimmed(char *text)
{
    for (size_t length = strlen(text); length > 0 && strchr(BLANKS, text[length - 1]) != NULL; length--)
        text[length - 1] = '\0';
    return text + strspn(text, BLANKS);
}

// Reads from the program's name on, and cuts the text up. False when it is not meant as a rule.
static bool read_words(struct rule *rule, char *at, struct error *error)
{
    char name[WORD_LIMIT], verb[WORD_LIMIT];
    take_word(&at, name);
    bool is_named = strcmp(name, *program) == 0, has_colon = *at == ':';
    if (!is_named && (strlen(name) < SHORTEST_NAME || text_nearest(name, program, 1) == NULL))
        return false;
    at += strspn(at, BLANKS ":-,;.");
    take_word(&at, verb);
    unsigned choice = text_index(verb, verbs, COUNT_OF(verbs));
    char *colon = strchrnul(at, ':');
    rule->allows = choice == 1;
    rule->reason = *colon == ':' ? trimmed(colon + 1) : "";
    *colon = '\0';
    const char *kinds = trimmed(at);
    struct error cause;
    bool has_kinds = change_kinds_read(kinds, &rule->kinds, &cause);
    if (!is_named || !has_colon) {
        error_set(error, "a rule starts with 'jitrr:'");
        return choice < COUNT_OF(verbs) && (has_kinds || is_named);
    }
    if (choice == COUNT_OF(verbs))
        error_set(error, "'jitrr:' must be followed by 'forbid' or 'allow'%s%s%s", verb[0] != '\0' ? ", not '" : "",
                  verb, verb[0] != '\0' ? "'" : "");
    else if (!has_kinds)
        error_set(error, "'%s' %s%s", verb, cause.text,
                  rule->kinds != 0 && rule->reason[0] == '\0' ? "; a reason follows a colon" : "");
    else if (kinds[strlen(kinds) - 1] == ',')
        error_set(error, "the list of kinds ends in a comma; a rule does not go on in the next line");
    else if (rule->allows && rule->reason[0] == '\0')
        error_set(error, "'allow' needs a reason, as in 'jitrr: allow %s: rare in real input'", kinds);
    return true;
}

// Whether a rule follows other text. One that is quoted or commented out does not count.
static bool has_later_rule(const char *text, bool may_quote)
{
    for (const char *at = text; *at != '\0' && (at = strcasestr(at + 1, *program)) != NULL;) {
        const char *before = at - 1;
        while (before > text && strchr(BLANKS, *before) != NULL)
            before--;
        if (strchr("/'\"`>*", *before) != NULL && (may_quote || text + strspn(text, "/'" BLANKS) == at))
            continue;
        AUTO_FREE char *rest = must_duplicate(at);
        struct error error;
        error.text[0] = '\0';
        if (read_words(&(struct rule){0}, rest, &error) && error.text[0] == '\0')
            return true;
    }
    return false;
}

bool rule_read(struct rule *rule, const struct comment *comment, struct string_table *texts, struct error *error)
{
    AUTO_FREE char *text = must_format("%.*s", (int)comment->length, comment->text);
    for (char *space = text; (space = strstr(space, NO_BREAK_SPACE)) != NULL;) {
        const char *rest = space + strlen(NO_BREAK_SPACE);
        *space = ' ';
        memmove(space + 1, rest, strlen(rest) + 1);
    }
    // Comments for documentation have more marks, and a block may have a star on each line.
    char *at = text + strspn(text, "/'");
    at += strspn(at, BLANKS "*");
    if (has_later_rule(at, comment->is_alone && strncasecmp(at, *program, strlen(*program)) != 0)) {
        error_set(error, "a rule must start its comment, so a comment holds only one");
        return true;
    }
    if (!read_words(rule, at, error))
        return false;
    rule->reason = string_table_add(texts, rule->reason)->text;
    return true;
}
