// Finds where the members of a source file begin and end. A PDB knows only their statements.
#include "replay/explain/rules/source_text.h"

bool word_is(const struct source_text *text, uint32_t word, const char *choices)
{
    if (word >= text->words.count)
        return false;
    const struct word *it = &text->words.items[word];
    __typeof__(strncmp) *compare = text->copy->language == LANGUAGE_VISUAL_BASIC ? strncasecmp : strncmp;
    for (size_t length; (length = strcspn(choices, " ")) > 0; choices += length + (choices[length] == ' '))
        if (length == it->length && compare(choices, it->text, length) == 0)
            return true;
    return false;
}

static uint32_t open_unit(struct source_text *text, enum unit_kind kind, uint32_t parent, uint32_t first)
{
    LIST_ADD(text->units) = (struct unit){kind, parent, first, first};
    return text->units.count - 1;
}

static bool is_kind(const struct source_text *text, uint32_t unit, enum unit_kind kind)
{
    return unit != NONE ? text->units.items[unit].kind == kind : kind == UNIT_TYPE;
}

static uint32_t parent_of(const struct source_text *text, uint32_t unit)
{
    return text->units.items[unit].parent;
}

// C#

static uint32_t read_block(struct source_text *text, uint32_t parent, uint32_t at, unsigned depth);

static bool declares_type(const struct source_text *text, uint32_t at)
{
    return word_is(text, at, "class struct interface enum namespace") ||
           (word_is(text, at, "record") && !word_is(text, at + 1, "= ; , ( {")) ||
           (word_is(text, at, "extension") && word_is(text, at + 1, "( <") && word_is(text, at - 1, "{ } ;"));
}

// One declaration or statement. Returns the word after it.
static uint32_t read_unit(struct source_text *text, uint32_t parent, uint32_t at, unsigned depth)
{
    bool is_member = is_kind(text, parent, UNIT_TYPE), is_head = is_member, has_value = false, is_operator = false;
    bool may_access = !is_member && is_kind(text, parent_of(text, parent), UNIT_METHOD) &&
                      is_kind(text, parent_of(text, parent_of(text, parent)), UNIT_TYPE);
    uint32_t unit = open_unit(text, is_member ? UNIT_METHOD : UNIT_INNER, parent, at);
    for (unsigned brackets = 0; at < text->words.count && !word_is(text, at, "}");) {
        enum unit_kind *kind = &text->units.items[unit].kind;
        bool is_outside = brackets == 0 && !has_value;
        bool is_block = word_is(text, at, "{"), is_arrow = word_is(text, at, "=") && word_is(text, at + 1, ">");
        if (is_outside && is_head && declares_type(text, at))
            *kind = UNIT_TYPE;
        if (is_outside && may_access && (is_block || is_arrow || word_is(text, at, ";")) &&
            word_is(text, at - 1, "get set init add remove"))
            *kind = UNIT_METHOD;
        is_operator = word_is(text, at, "operator") || (is_operator && !word_is(text, at, "("));
        if (is_outside && !is_operator && word_is(text, at, "=")) {
            has_value = true;
            *kind = is_member && parent != NONE && !is_arrow ? UNIT_FIELD : *kind;
        }
        is_head &= brackets > 0 || !word_is(text, at, "( { =");
        brackets += word_is(text, at, "( [");
        brackets -= brackets > 0 && word_is(text, at, ") ]");
        bool ends = brackets == 0 && word_is(text, at, ";");
        at = is_block && depth < NESTING_LIMIT ? read_block(text, unit, at, depth + 1) : at + 1;
        if (ends || (is_block && is_outside && !word_is(text, at, "=")))
            break;
    }
    text->units.items[unit].last = at - 1;
    return at;
}

static uint32_t read_block(struct source_text *text, uint32_t parent, uint32_t at, unsigned depth)
{
    uint32_t block = open_unit(text, is_kind(text, parent, UNIT_TYPE) ? UNIT_TYPE : UNIT_INNER, parent, at++);
    while (at < text->words.count && !word_is(text, at, "}"))
        at = read_unit(text, block, at, depth);
    at += at < text->words.count;
    text->units.items[block].last = at - 1;
    return at;
}

// F# and Visual Basic

// The word after any attributes, which are <A> in Visual Basic and [<A>] in F#.
static uint32_t skip_attributes(const struct source_text *text, uint32_t at)
{
    bool is_f_sharp = text->copy->language == LANGUAGE_F_SHARP;
    while (word_is(text, at + is_f_sharp, "<") && (!is_f_sharp || word_is(text, at, "["))) {
        uint32_t end = at + 1;
        while (end < text->words.count && !(word_is(text, end, ">") && (!is_f_sharp || word_is(text, end + 1, "]"))))
            end++;
        at = end + 1 + is_f_sharp;
        at += word_is(text, at, "_");
    }
    return at;
}

static uint32_t indent_of(const struct source_text *text, uint32_t word)
{
    return column_of(text->words.items[word].start);
}

// A unit is a line and those that are indented further.
static void outline_f_sharp(struct source_text *text)
{
    uint32_t open = NONE;
    for (uint32_t at = 0; at < text->words.count; at++) {
        if (!text->words.items[at].starts_line)
            continue;
        uint32_t indent = indent_of(text, at) + word_is(text, at, ") ] } | = then else elif with finally done");
        uint32_t sibling = NONE;
        for (; open != NONE && indent_of(text, text->units.items[open].first) >= indent; open = parent_of(text, open))
            text->units.items[sibling = open].last = at - 1;
        uint32_t keyword = skip_attributes(text, at);
        bool declares_type = word_is(text, keyword, "namespace module type interface") ||
                             (word_is(text, keyword, "and") && is_kind(text, sibling, UNIT_TYPE));
        bool is_in_class =
            open != NONE && word_is(text, skip_attributes(text, text->units.items[open].first), "type and");
        enum unit_kind kind = !is_kind(text, open, UNIT_TYPE)                   ? UNIT_INNER
                              : declares_type                                   ? UNIT_TYPE
                              : is_in_class && word_is(text, keyword, "let do") ? UNIT_FIELD
                                                                                : UNIT_METHOD;
        open = open_unit(text, kind, open, at);
        at = keyword;
    }
    for (; open != NONE; open = parent_of(text, open))
        text->units.items[open].last = text->words.count - 1;
}

#define BASIC_ACCESS "Public Private Protected Friend Shared"
#define BASIC_MODIFIERS                                                                                         \
    BASIC_ACCESS " Overloads Overrides Overridable NotOverridable MustOverride Shadows Partial Async Iterator " \
                 "ReadOnly WriteOnly Default Widening Narrowing MustInherit NotInheritable Custom"
#define BASIC_METHODS "Sub Function Operator Property Event"
#define BASIC_TYPES "Namespace Class Module Structure Interface Enum"

static bool starts_basic_statement(const struct source_text *text, uint32_t at)
{
    return text->words.items[at].starts_line || word_is(text, at - 1, ":");
}

static uint32_t basic_keyword(const struct source_text *text, uint32_t at)
{
    for (at = skip_attributes(text, at); word_is(text, at, BASIC_MODIFIERS);)
        at++;
    return at;
}

static bool starts_basic_member(const struct source_text *text, uint32_t at)
{
    uint32_t keyword = basic_keyword(text, at);
    return word_is(text, skip_attributes(text, at), BASIC_ACCESS) ||
           word_is(text, keyword, BASIC_TYPES " Declare Delegate") ||
           (word_is(text, keyword, BASIC_METHODS) && !word_is(text, keyword + 1, "("));
}

// Whether the word opens a lambda of several lines, which has nothing but its type after its parameters.
static bool opens_basic_lambda(const struct source_text *text, uint32_t at)
{
    if (!word_is(text, at, "Sub Function") || word_is(text, at - 1, "End") || !word_is(text, ++at, "("))
        return false;
    for (unsigned depth = 1; depth > 0 && ++at < text->words.count;)
        depth += (unsigned)(word_is(text, at, "(") - word_is(text, at, ")"));
    return at + 1 < text->words.count && (text->words.items[at + 1].starts_line || word_is(text, at + 1, "As"));
}

// The last word of the body of the member with this keyword, or 0 if it has none.
static uint32_t basic_body_end(const struct source_text *text, uint32_t keyword)
{
    unsigned lambdas = 0;
    for (uint32_t at = keyword + 1; word_is(text, keyword, BASIC_METHODS) && at < text->words.count; at++) {
        lambdas += opens_basic_lambda(text, at);
        if (!starts_basic_statement(text, at) || word_is(text, basic_keyword(text, at), "Get Set"))
            continue;
        if (starts_basic_member(text, at))
            break;
        if (word_is(text, at, "End") && word_is(text, at + 1, BASIC_METHODS) && lambdas-- == 0)
            return at + 1;
    }
    return 0;
}

// A member without a body lasts until the next one.
static void outline_basic(struct source_text *text)
{
    uint32_t member = NONE, accessor = NONE, body_end = 0;
    unsigned lambdas = 0; // that are open in a field's initialiser
    for (uint32_t at = 0, keyword = 0; at < text->words.count; at++) {
        bool is_in_body = body_end != 0 && at <= body_end, starts = at >= keyword && starts_basic_statement(text, at);
        bool is_end = starts && word_is(text, at, "End");
        keyword = starts ? basic_keyword(text, at) : keyword;
        lambdas += !is_in_body && opens_basic_lambda(text, at);
        lambdas -= lambdas > 0 && is_end && word_is(text, at + 1, "Sub Function");
        if (starts && is_in_body && word_is(text, keyword, "Get Set")) {
            accessor = open_unit(text, UNIT_METHOD, member, at);
        } else if (is_end && accessor != NONE && word_is(text, at + 1, "Get Set")) {
            text->units.items[accessor].last = at + 1;
        } else if (starts && !is_in_body &&
                   (starts_basic_member(text, at) || (is_end && word_is(text, at + 1, BASIC_TYPES)) ||
                    (lambdas == 0 && word_is(text, skip_attributes(text, at), "Dim ReadOnly WithEvents Const")))) {
            body_end = basic_body_end(text, keyword);
            member = open_unit(text, body_end != 0 ? UNIT_METHOD : UNIT_FIELD, NONE, at);
        }
        if (member != NONE)
            text->units.items[member].last = body_end != 0 ? body_end : at;
        keyword += starts && keyword > at;
    }
}

void source_text_outline(struct source_text *text)
{
    if (text->copy->language == LANGUAGE_F_SHARP)
        outline_f_sharp(text);
    else if (text->copy->language == LANGUAGE_VISUAL_BASIC)
        outline_basic(text);
    for (uint32_t at = 0; text->copy->language == LANGUAGE_C_SHARP && at < text->words.count;)
        at = word_is(text, at, "}") ? at + 1 : read_unit(text, NONE, at, 0);
    uint32_t open = NONE;
    for (uint32_t at = 0, next = 0; at < text->words.count; at++) {
        while (open != NONE && text->units.items[open].last < at)
            open = parent_of(text, open);
        for (; next < text->units.count && text->units.items[next].first <= at; next++)
            open = next;
        text->words.items[at].unit = open;
    }
}

static bool is_lambda_block(const struct source_text *text, const struct unit *unit)
{
    uint32_t before = unit->first - 1;
    if (text->copy->language == LANGUAGE_F_SHARP) {
        // It is one of the lines below a line that ends in an arrow.
        if (unit->parent == NONE)
            return false;
        for (before = text->units.items[unit->parent].first; !text->words.items[before + 1].starts_line;)
            before++;
        return word_is(text, before - 1, "-") && word_is(text, before, ">");
    }
    if (!word_is(text, unit->first, "{"))
        return false;
    if (word_is(text, before, ")")) {
        while (before > 0 && !word_is(text, before, "("))
            before--;
        before--;
    }
    return word_is(text, before, "delegate") ||
           (word_is(text, unit->first - 2, "=") && word_is(text, unit->first - 1, ">"));
}

position source_text_lambda_start(const struct source_text *text, uint32_t word)
{
    for (uint32_t at = text->words.items[word].unit; at != NONE; at = parent_of(text, at)) {
        const struct unit *unit = &text->units.items[at];
        if (is_lambda_block(text, unit) && !(word == unit->last && word_is(text, word, "}")))
            return text->words.items[unit->first].start;
    }
    return 0;
}

void source_text_free(struct source_text *text)
{
    LIST_FREE(text->words);
    LIST_FREE(text->comments);
    LIST_FREE(text->units);
    string_table_free(&text->redefined);
}
