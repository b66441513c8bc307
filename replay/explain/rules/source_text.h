// As much of the syntax of C#, F# and Visual Basic as tells a comment from a string, and one member from the next.
#pragma once

#include <strings.h>

#include "shared/support/string_table.h"
#include "shared/symbols/symbols.h"

// A line in the upper half and a column in the lower, both counted as in a PDB.
typedef uint64_t position;

static inline position position_at(uint32_t line, uint32_t column)
{
    return (uint64_t)line << 32 | column;
}

static inline uint32_t line_of(position at)
{
    return (uint32_t)(at >> 32);
}

static inline uint32_t column_of(position at)
{
    return (uint32_t)at;
}

// A word, one other character, or the opening of a literal.
struct word {
    position start;
    const char *text;
    uint32_t length;
    uint32_t unit; // the innermost that holds it, or NONE
    bool starts_line;
};

// One line of a comment, without its marks.
struct comment {
    position start;
    const char *text;
    uint32_t length;
    uint32_t next_word;
    bool is_alone;               // on its line
    bool is_inactive;            // in a branch of #if that was not built
    bool is_renumbered;          // by #line
    bool is_for_other_framework; // as a condition of its inactive branch says
};

enum unit_kind {
    UNIT_TYPE,   // or a namespace
    UNIT_METHOD, // or a property, or one of its accessors
    UNIT_FIELD,  // whose code is a part of a constructor
    UNIT_INNER,  // a statement or a block
};

struct unit {
    enum unit_kind kind;
    uint32_t parent; // or NONE
    uint32_t first;  // of the words
    uint32_t last;
};

struct source_text {
    // The caller sets these, and zeroes the rest.
    const struct source_copy *copy;
    const char *defined; // by the compiler's options, with commas between; NULL when that is not known
    bool (*has_code)(const void *state, uint32_t first_line, uint32_t last_line);
    const void *state;

    LIST(struct word) words;
    LIST(struct comment) comments;
    LIST(struct unit) units;
    struct string_table redefined; // by #define and #undef: the count is 1 or 0
    position unclosed;             // of a literal or a comment that has no end; or 0
};

enum {
    NESTING_LIMIT = 200
};

// words.c
void source_text_split(struct source_text *text);
// conditions.c: of C#. Each takes what follows the '#' of a directive.
bool condition_holds(const struct source_text *text, const char *directive);
// Whether a build for some framework, with the other symbols as they are, takes the last of these branches of one #if.
bool condition_suits_a_framework(const struct source_text *text, const char *const *directives, size_t count);
void condition_define(struct source_text *text, const char *directive, bool is_defined);
// units.c
void source_text_outline(struct source_text *text);
// Where the block of the innermost lambda starts that holds the word; or 0.
position source_text_lambda_start(const struct source_text *text, uint32_t word);
void source_text_free(struct source_text *text);
// Whether it is one of the choices, which spaces part. A word that the text does not have is none.
bool word_is(const struct source_text *text, uint32_t word, const char *choices);
