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

bool rule_read(struct rule *rule, const struct comment *comment, struct string_table *texts, struct error *error)
{
    AUTO_FREE char *text = must_format("%.*s", (int)comment->length, comment->text);
    for (char *space = text; (space = strstr(space, NO_BREAK_SPACE)) != NULL;)
        memset(space, ' ', strlen(NO_BREAK_SPACE));
    // Comments for documentation have more marks, and a block may have a star on each line.
    char *at = text + strspn(text, "/'");
    at += strspn(at, BLANKS "*");
    char name[WORD_LIMIT], verb[WORD_LIMIT];
    take_word(&at, name);
    bool is_named = strcmp(name, *program) == 0, has_colon = *at == ':';
    if (!is_named && (strlen(name) < SHORTEST_NAME || text_nearest(name, program, 1) == NULL))
        return false;
    at += has_colon + strspn(at + has_colon, BLANKS);
    take_word(&at, verb);
    unsigned choice = text_index(verb, verbs, COUNT_OF(verbs));
    char *colon = strchrnul(at, ':');
    rule->allows = choice == 1;
    rule->reason = string_table_add(texts, *colon == ':' ? trimmed(colon + 1) : "")->text;
    *colon = '\0';
    struct error cause;
    bool has_kinds = change_kinds_read(at, &rule->kinds, &cause);
    if (!is_named || !has_colon) {
        error_set(error, "a rule starts with 'jitrr:'");
        return choice < COUNT_OF(verbs) && has_kinds;
    }
    if (choice == COUNT_OF(verbs))
        error_set(error, "'jitrr:' must be followed by 'forbid' or 'allow'%s%s%s", verb[0] != '\0' ? ", not '" : "",
                  verb, verb[0] != '\0' ? "'" : "");
    else if (!has_kinds)
        error_set(error, "'%s' %s%s", verb, cause.text,
                  rule->kinds != 0 && rule->reason[0] == '\0' ? "; a reason follows a colon" : "");
    else if (rule->allows && rule->reason[0] == '\0')
        error_set(error, "'allow' needs a reason, as in 'jitrr: allow %s: rare in real input'", trimmed(at));
    return true;
}
