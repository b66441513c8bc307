#include "shared/interface/generator/generator.h"

#include <errno.h>

static void skip_blanks(struct lexer *lexer)
{
    while (isspace((unsigned char)*lexer->rest) || *lexer->rest == '#') {
        lexer->place.line += *lexer->rest == '\n';
        lexer->rest += *lexer->rest == '#' ? strcspn(lexer->rest, "\n") : 1;
    }
}

static const char *advance(struct lexer *lexer)
{
    skip_blanks(lexer);
    const char *start = lexer->rest;
    size_t length = 0;
    while (isalnum((unsigned char)start[length]) || start[length] == '_' || start[length] == '.')
        length++;
    if (*start == '"') {
        length = strcspn(start + 1, "\"\n") + 2;
        if (start[length - 1] != '"')
            spec_fail(lexer->place, "a quoted text does not end on its line");
    } else if (length == 0 && *start != '\0') {
        length = strncmp(start, "->", 2) == 0 ? 2 : 1;
    }
    const char *taken = lexer->token;
    lexer->token = must_format("%.*s", (int)length, start);
    lexer->rest += length;
    return taken;
}

void lexer_open(struct lexer *lexer, const char *path)
{
    *lexer = (struct lexer){.place = {path, 1}};
    char *text = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "r");
    if (file == NULL || getdelim(&text, &capacity, '\0', file) < 0)
        spec_fail(lexer->place, "cannot read it: %s", file == NULL || ferror(file) ? strerror(errno) : "it is empty");
    fclose(file);
    lexer->rest = text;
    advance(lexer);
}

static _Noreturn void fail_expecting(const struct lexer *lexer, const char *what)
{
    spec_fail(lexer->place, "expected %s, found '%s'", what, *lexer->token ? lexer->token : "the end");
}

bool lexer_at(const struct lexer *lexer, const char *token)
{
    return strcmp(lexer->token, token) == 0;
}

bool lexer_accept(struct lexer *lexer, const char *token)
{
    if (!lexer_at(lexer, token))
        return false;
    advance(lexer);
    return true;
}

void lexer_expect(struct lexer *lexer, const char *token)
{
    if (!lexer_accept(lexer, token))
        fail_expecting(lexer, must_format("'%s'", token));
}

const char *lexer_word(struct lexer *lexer)
{
    if (!isalpha((unsigned char)*lexer->token))
        fail_expecting(lexer, "a name");
    return advance(lexer);
}

const char *lexer_quoted(struct lexer *lexer)
{
    if (*lexer->token != '"')
        fail_expecting(lexer, "a quoted text");
    const char *quoted = advance(lexer);
    return must_format("%.*s", (int)strlen(quoted) - 2, quoted + 1);
}

unsigned lexer_number(struct lexer *lexer)
{
    char *end;
    unsigned long number = strtoul(lexer->token, &end, 0);
    if (end == lexer->token || *end != '\0')
        fail_expecting(lexer, "a number");
    advance(lexer);
    return (unsigned)number;
}
