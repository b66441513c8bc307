// A page that needs no other file: a body, with its styles, its scripts and its data around it.
#pragma once

#include "report/files.h"
#include "shared/base/system.h"

// Defines `symbol` as the texts of some PARTs in a row. The assembler looks for them where headers are looked for.
#define EMBED(symbol, parts)                                 \
    __asm__(DATA_BEGIN(#symbol) parts ".byte 0\n" DATA_END); \
    extern const char symbol[] /* NOLINT(bugprone-macro-parentheses): it is a name */
#define PART(path) ".incbin \"report/" path "\"\n"
// For a page with a table of methods and a viewer.
#define BROWSING_STYLE PART("page/browsing.css")
#define BROWSING_SCRIPTS PART("page/keys.js") PART("page/address.js") PART("page/list.js")

struct page {
    const char *title;
    const char *style; // it follows base.css
    const char *body;
    const char *script;        // it follows dom.js
    report_writer *write_data; // the JSON of the element "result". Each '<' in it is escaped afterwards.
};

bool page_write(FILE *stream, const struct page *page, const void *data, struct error *error);
