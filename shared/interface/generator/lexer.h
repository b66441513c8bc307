// The words, numbers, quoted texts and punctuation of a .spec file.
#pragma once

#include "shared/interface/generator/spec.h"

struct lexer {
    const char *token; // the next one; "" at the end
    struct place place;
    const char *rest;
};

void lexer_open(struct lexer *lexer, const char *path);
bool lexer_at(const struct lexer *lexer, const char *token);
bool lexer_accept(struct lexer *lexer, const char *token);
void lexer_expect(struct lexer *lexer, const char *token);
const char *lexer_word(struct lexer *lexer);
const char *lexer_quoted(struct lexer *lexer);
unsigned lexer_number(struct lexer *lexer);
