// Splits a source file into words and comments, and passes over literals and the branches of #if that were not built.
#include <ctype.h>

#include "replay/explain/rules/source_text.h"

#define BLANKS " \t"

struct scanner {
    struct source_text *text;
    enum source_language language;
    uint32_t line; // from 1
    uint32_t last_line;
    const char *at;
    const char *counted; // up to which `column` has come
    uint32_t column;
    uint32_t code_line; // the last on which a word ended
    unsigned depth;
    bool is_inactive;
    bool is_for_other_framework;
    bool drops_words;
    bool is_renumbered;
};

static void go_to_line(struct scanner *it, uint32_t line)
{
    it->line = line;
    it->at = it->counted = line <= it->last_line ? it->text->copy->lines.items[line - 1] : "";
    it->column = 1;
}

// False after the last line.
static bool step(struct scanner *it)
{
    if (*it->at != '\0')
        it->at++;
    else if (it->line <= it->last_line)
        go_to_line(it, it->line + 1);
    return it->line <= it->last_line;
}

static bool take(struct scanner *it, const char *start)
{
    bool is_there = strncmp(it->at, start, strlen(start)) == 0;
    it->at += is_there ? strlen(start) : 0;
    return is_there;
}

// Columns count the units of UTF-16.
static position here(struct scanner *it)
{
    for (; it->counted < it->at; it->counted++)
        it->column += ((*it->counted & 0xc0) != 0x80) + ((*it->counted & 0xf8) == 0xf0 ? 1U : 0U);
    return position_at(it->line, it->column);
}

static void add_word(struct scanner *it, size_t length)
{
    struct source_text *text = it->text;
    for (uint32_t i = text->comments.count;
         i > 0 && text->comments.items[i - 1].is_alone && line_of(text->comments.items[i - 1].start) == it->line; i--)
        text->comments.items[i - 1].is_alone = false;
    if (!it->drops_words)
        LIST_ADD(text->words) = (struct word){here(it), it->at, (uint32_t)length, NONE, it->code_line != it->line};
    it->code_line = it->line;
    it->at += length;
}

static void add_comment(struct scanner *it, position start, const char *from, const char *to)
{
    LIST_ADD(it->text->comments) = (struct comment){start,
                                                    from,
                                                    (uint32_t)(to - from),
                                                    it->text->words.count,
                                                    it->code_line != it->line,
                                                    it->is_inactive,
                                                    it->is_renumbered,
                                                    it->is_for_other_framework};
}

static void note_unclosed(struct scanner *it, position start)
{
    if (!it->is_inactive && it->text->unclosed == 0)
        it->text->unclosed = start;
}

static void scan_block_comment(struct scanner *it, position start)
{
    bool nests = it->language == LANGUAGE_F_SHARP;
    const char *from = it->at;
    for (unsigned depth = 1; depth > 0;) {
        const char *to = it->at;
        if (nests && (take(it, "(*)") || (take(it, "(*") && ++depth)))
            continue;
        bool closes = take(it, nests ? "*)" : "*/");
        depth -= closes;
        if (depth == 0 || (!closes && *to == '\0'))
            add_comment(it, line_of(start) == it->line ? start : position_at(it->line, 1), from, to);
        if (!closes && !step(it)) {
            note_unclosed(it, start);
            return;
        }
        from = *to == '\0' ? it->at : from;
    }
}

static bool is_in_word(const struct scanner *it, char character)
{
    return isalnum((unsigned char)character) || character == '_' ||
           ((character & 0x80) && it->language != LANGUAGE_VISUAL_BASIC);
}

static bool scan_comment(struct scanner *it)
{
    position start = here(it);
    bool is_basic = it->language == LANGUAGE_VISUAL_BASIC;
    if (is_basic && strncasecmp(it->at, "rem", 3) == 0 && !is_in_word(it, it->at[3])) {
        it->at += 3;
    } else if (is_basic ? !take(it, "'") && !take(it, "\u2018") && !take(it, "\u2019") : !take(it, "//")) {
        if (is_basic || strncmp(it->at, "(*)", 3) == 0 || !take(it, it->language == LANGUAGE_F_SHARP ? "(*" : "/*"))
            return false;
        scan_block_comment(it, start);
        return true;
    }
    const char *from = it->at;
    it->at += strlen(from);
    add_comment(it, start, from, it->at);
    return true;
}

// What ends the code, besides the last line.
enum code_end {
    ENDS_WITH_TEXT,
    ENDS_WITH_BRACE, // a hole in a string
    ENDS_WITH_MARK,  // a hole in XML
};

static void scan_code(struct scanner *it, enum code_end end);

// A run of braces opens a hole when it is as long as the literal has dollars. With one dollar, two stand for a brace.
static void scan_braces(struct scanner *it, size_t dollars)
{
    size_t braces = strspn(it->at, "{");
    it->at += braces;
    if (dollars > 1 ? braces >= dollars : braces % 2 == 1)
        scan_code(it, ENDS_WITH_BRACE);
}

static bool scan_string(struct scanner *it)
{
    size_t marks = strspn(it->at, "$@");
    if (it->at[marks] != '"')
        return false;
    bool is_verbatim = memchr(it->at, '@', marks) != NULL;
    size_t dollars = marks - is_verbatim, quotes = strspn(it->at + marks, "\"");
    is_verbatim |= it->language == LANGUAGE_VISUAL_BASIC;
    quotes = is_verbatim || quotes < 3 ? 1 : it->language == LANGUAGE_F_SHARP ? 3 : quotes;
    bool has_escapes = !is_verbatim && quotes == 1;
    position start = here(it);
    add_word(it, marks + quotes);
    for (;;) {
        if (is_verbatim && take(it, "\"\""))
            continue;
        if (*it->at == '"' && strspn(it->at, "\"") >= quotes) {
            it->at += quotes;
            break;
        }
        if (*it->at == '\0' && has_escapes && it->language == LANGUAGE_C_SHARP)
            break;
        if (*it->at == '{' && dollars > 0) {
            scan_braces(it, dollars);
            continue;
        }
        it->at += has_escapes && *it->at == '\\';
        if (!step(it)) {
            note_unclosed(it, start);
            break;
        }
    }
    it->code_line = it->line;
    return true;
}

// Takes the blanks and the line ends after it too. Returns its length.
static size_t take_xml_name(struct scanner *it)
{
    const char *name = it->at;
    while (is_in_word(it, *it->at) || (*it->at & 0x80) || (it->at > name && strspn(it->at, ":.-") > 0))
        it->at++;
    size_t length = (size_t)(it->at - name);
    while (strchr(BLANKS, *it->at) != NULL && step(it))
        continue;
    return length;
}

// Whether one of Visual Basic's literals starts here, and not an attribute, a comparison or an axis such as a.<b>.
static bool opens_xml(struct scanner it)
{
    const struct source_text *text = it.text;
    if (it.language != LANGUAGE_VISUAL_BASIC || !take(&it, "<") || word_is(text, text->words.count - 1, ". @"))
        return false;
    const char *name = it.at;
    if (take(&it, "!") || take(&it, "?") || take(&it, "<%="))
        return true;
    size_t length = take_xml_name(&it);
    if (length == 0 || !take(&it, ">"))
        return length > 0 && (take(&it, "/>") || take(&it, "<%=") || (take_xml_name(&it) > 0 && take(&it, "=")));
    AUTO_FREE char *closing = must_format("</%.*s>", (int)length, name);
    while (it.line <= it.last_line && strstr(it.at, closing) == NULL)
        go_to_line(&it, it.line + 1);
    return it.line <= it.last_line;
}

static void skip_past(struct scanner *it, const char *end)
{
    while (!take(it, end) && step(it))
        continue;
}

// One element, comment or section. A declaration, too, stands alone.
static void scan_xml(struct scanner *it)
{
    position start = here(it);
    add_word(it, 0);
    unsigned elements = 0;
    bool is_in_tag = false;
    do {
        if (take(it, "<%=")) {
            scan_code(it, ENDS_WITH_MARK);
        } else if (take(it, "<!--")) {
            skip_past(it, "-->");
        } else if (take(it, "<![CDATA[")) {
            skip_past(it, "]]>");
        } else if (take(it, "<?")) {
            skip_past(it, "?>");
        } else if (is_in_tag && (take(it, "\"") || take(it, "'"))) {
            skip_past(it, it->at[-1] == '"' ? "\"" : "'");
        } else if (is_in_tag ? strncmp(it->at, "/>", 2) == 0 : take(it, "</")) {
            skip_past(it, ">");
            elements--;
            is_in_tag = false;
        } else if (take(it, is_in_tag ? ">" : "<")) {
            is_in_tag = !is_in_tag;
            elements += is_in_tag;
        } else {
            step(it);
        }
    } while (elements > 0 && it->line <= it->last_line);
    if (elements > 0)
        note_unclosed(it, start);
    it->code_line = it->line;
}

// In F#, a quote may also start the name of a type, or end any name.
static size_t word_length(const struct scanner *it)
{
    const char *at = it->at, *end = at + 1;
    bool is_f_sharp = it->language == LANGUAGE_F_SHARP;
    if (at[0] == '\'' && at[1] != '\0') {
        end = at[1] == '\\' && at[2] != '\0' ? strchrnul(at + 3, '\'') : at + 2;
        while ((*end & 0xc0) == 0x80)
            end++;
        return *end == '\'' ? (size_t)(end + 1 - at) : 1;
    }
    if (is_f_sharp && at[0] == '`' && at[1] == '`' && strstr(at + 2, "``") != NULL)
        return (size_t)(strstr(at + 2, "``") + 2 - at);
    if (is_f_sharp && strncmp(at, "(*)", 3) == 0)
        return 3;
    while ((is_in_word(it, *at) || *at == '@') && (is_in_word(it, *end) || (is_f_sharp && *end == '\'')))
        end++;
    return (size_t)(end - at);
}

// What follows the '#' that the line starts with, or NULL.
static const char *directive_of(const struct scanner *it, uint32_t line)
{
    const char *text = it->text->copy->lines.items[line - 1];
    text += strspn(text, BLANKS);
    return *text == '#' ? text + 1 + strspn(text + 1, BLANKS) : NULL;
}

static bool opens_with(const char *text, const char *start)
{
    return text != NULL && strncasecmp(text, start, strlen(start)) == 0;
}

static bool ends_branches(const char *directive)
{
    return opens_with(directive, "end") && opens_with(directive + 3 + strspn(directive + 3, BLANKS), "if");
}

// The line of the #else or #endif after the branch that starts below `line`.
static uint32_t branch_end(const struct scanner *it, uint32_t line)
{
    for (unsigned depth = 0; ++line <= it->last_line;) {
        const char *directive = directive_of(it, line);
        if (depth == 0 && (opens_with(directive, "el") || ends_branches(directive)))
            break;
        depth += opens_with(directive, "if");
        depth -= ends_branches(directive);
    }
    return line;
}

static bool has_branch(const struct scanner *it, uint32_t line)
{
    return line <= it->last_line && !ends_branches(directive_of(it, line));
}

// Where the compiler's symbols are not known, the branch that has code is the one that was built.
static bool may_be_built(const struct scanner *it, uint32_t line)
{
    const struct source_text *text = it->text;
    return text->defined != NULL ? condition_holds(text, directive_of(it, line))
                                 : text->has_code(text->state, line, branch_end(it, line));
}

// Where none was built, the words of the first are kept. A rule above them then does not slip to the next method.
static void scan_branches(struct scanner *it)
{
    uint32_t built = 0, line = it->line;
    for (; built == 0 && has_branch(it, line); line = branch_end(it, line))
        built = may_be_built(it, line) ? line : 0;
    LIST(const char *) directives = {0};
    for (line = it->line; has_branch(it, line); line = branch_end(it, line)) {
        LIST_ADD(directives) = directive_of(it, line);
        struct scanner branch = *it;
        branch.last_line = branch_end(it, line) - 1;
        branch.is_inactive |= line != built;
        // Each #if around it must be of that kind, or hold here.
        if (line != built)
            branch.is_for_other_framework = (!it->is_inactive || it->is_for_other_framework) &&
                                            it->text->defined != NULL &&
                                            condition_suits_a_framework(it->text, directives.items, directives.count);
        branch.drops_words |= line != (built != 0 ? built : it->line);
        go_to_line(&branch, line + 1);
        scan_code(&branch, ENDS_WITH_TEXT);
    }
    LIST_FREE(directives);
    go_to_line(it, line + 1);
}

static void scan_directive(struct scanner *it, const char *directive)
{
    if (opens_with(directive, "if")) {
        scan_branches(it);
        return;
    }
    if (!it->is_inactive && (opens_with(directive, "define") || opens_with(directive, "undef")))
        condition_define(it->text, directive, opens_with(directive, "define"));
    if (opens_with(directive, "line") && strstr(directive, "hidden") == NULL)
        it->is_renumbered = strstr(directive, "default") == NULL;
    go_to_line(it, it->line + 1);
}

static void scan_code(struct scanner *it, enum code_end end)
{
    bool is_hole = end == ENDS_WITH_BRACE;
    unsigned brackets = 0;
    for (it->depth++; it->line <= it->last_line && it->depth < NESTING_LIMIT;) {
        const char *directive = *it->at == '#' && it->code_line != it->line ? directive_of(it, it->line) : NULL;
        if (*it->at == '\0' || strchr(BLANKS, *it->at) != NULL) {
            step(it);
        } else if (is_hole && brackets == 0 && (*it->at == '}' || (*it->at == ':' && !take(it, "::")))) {
            // After the colon comes a format, which is no code.
            it->at = strchrnul(it->at, '}');
            break;
        } else if (end == ENDS_WITH_MARK && take(it, "%>")) {
            break;
        } else if (opens_xml(*it)) {
            scan_xml(it);
        } else if (directive != NULL) {
            scan_directive(it, directive);
        } else if (*it->at != '\0' && !take(it, "\u00a0") && !scan_comment(it) && !scan_string(it)) {
            brackets += strchr("([{", *it->at) != NULL;
            brackets -= brackets > 0 && strchr(")]}", *it->at) != NULL;
            add_word(it, word_length(it));
        }
    }
    if (it->depth-- == NESTING_LIMIT)
        note_unclosed(it, here(it));
}

void source_text_split(struct source_text *text)
{
    struct scanner it = {text, text->copy->language, .last_line = text->copy->lines.count};
    go_to_line(&it, 1);
    scan_code(&it, ENDS_WITH_TEXT);
}
