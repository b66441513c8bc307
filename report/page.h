// A page that needs no other file: a template, with its styles, its scripts and its data put in place.
#pragma once

#include <stdio.h>

#include "shared/base/error.h"

// Defines `symbol` as the text of a file, which the assembler looks for where the compiler looks for headers.
#define EMBED(symbol, path)                                                                 \
    __asm__(".pushsection .rodata\n.hidden " #symbol "\n.globl " #symbol "\n" #symbol ":\n" \
            ".incbin \"" path "\"\n.byte 0\n.popsection");                                  \
    extern const char symbol[] /* NOLINT(bugprone-macro-parentheses): it is a name */

struct page_file {
    const char *name; // as the template's <link> or <script> has it, without folders
    const char *text;
};

struct page {
    const char *template;
    const struct page_file *files; // besides base.css and dom.js, which every page may use
    size_t file_count;
    // Writes the JSON that takes the place of <!-- result -->. Each '<' in it is escaped afterwards.
    bool (*write_data)(FILE *stream, const void *data, struct error *error);
    const void *data;
};

bool page_write(FILE *stream, const struct page *page, struct error *error);
