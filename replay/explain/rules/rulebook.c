// Ties each rule to the methods that the PDB has statements of, where the rule applies.
#include <ctype.h>
#include <sys/param.h>

#include "replay/explain/rules/rules.h"

struct statement_start {
    uint32_t document;
    uint32_t method; // its row
    position start, end;
};

struct method_tally {
    uint32_t statements;
    uint32_t met; // in the run that is being looked at
};

// Some of a document's statements.
struct run {
    const struct statement_start *first, *end;
};

struct reading {
    struct rulebook *book;
    struct module_rules *module;
    const struct metadata *pdb;
    LIST(struct statement_start) statements; // by their place; made with the tallies, when they are first needed
    struct method_tally *tallies;
    uint32_t document;
    struct source_text text;
};

void *rulebook_allocate(struct rulebook *book, size_t count, size_t item_size)
{
    void *items = must_allocate(count, item_size);
    LIST_ADD(book->owned) = items;
    return items;
}

static int by_start(const void *left, const void *right)
{
    const struct statement_start *a = left, *b = right;
    return a->document != b->document ? ORDER(a->document, b->document) : ORDER(a->start, b->start);
}

static void list_statements(struct reading *it)
{
    if (it->tallies != NULL)
        return;
    it->tallies = must_allocate(it->module->method_count, sizeof *it->tallies);
    for (uint32_t row = 1; row < it->module->method_count; row++) {
        struct sequence_points points = pdb_sequence_points(it->pdb, row);
        for (struct sequence_point at; sequence_points_next(&points, &at);) {
            it->tallies[row].statements += at.line != 0;
            if (at.line != 0)
                LIST_ADD(it->statements) = (struct statement_start){at.document, row, position_at(at.line, at.column),
                                                                    position_at(at.end_line, at.end_column)};
        }
    }
    LIST_SORT(it->statements, by_start);
    // It keeps every search within the list.
    LIST_ADD(it->statements) = (struct statement_start){.document = UINT32_MAX, .start = UINT64_MAX};
}

static const struct statement_start *first_from(const struct reading *it, position start)
{
    const struct statement_start *low = it->statements.items, wanted = {it->document, .start = start};
    for (const struct statement_start *high = low + it->statements.count - 1; low < high;) {
        const struct statement_start *middle = low + (high - low) / 2;
        if (by_start(middle, &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct run run_between(const struct reading *it, position first, position last)
{
    return (struct run){first_from(it, first), first_from(it, last + 1)};
}

static bool has_code(const void *reading, uint32_t first_line, uint32_t last_line)
{
    struct run run = run_between(reading, position_at(first_line, 0), position_at(last_line, 0));
    return run.first < run.end;
}

static void add_fault(struct reading *it, enum fault_kind kind, position start, const char *text)
{
    LIST_ADD(it->book->faults) = (struct rule_fault){kind, string_table_keep_safe(&it->book->texts, text),
                                                     it->module->paths[it->document], start};
}

// Only C# may have two members on a line, and only its columns are known to agree with the PDB's.
static struct run run_of_unit(const struct reading *it, const struct unit *unit, struct rule *rule)
{
    rule->first = it->text.words.items[unit->first].start;
    rule->last = it->text.words.items[unit->last].start;
    if (it->text.copy->language != LANGUAGE_C_SHARP) {
        rule->first = position_at(line_of(rule->first), 0);
        rule->last = position_at(line_of(rule->last), UINT32_MAX);
    }
    return run_between(it, rule->first, rule->last);
}

static void tally(const struct reading *it, struct run run)
{
    for (const struct statement_start *at = run.first; at < run.end; at++)
        it->tallies[at->method].met = 0;
    for (const struct statement_start *at = run.first; at < run.end; at++)
        it->tallies[at->method].met++;
}

static bool is_all_met(const struct reading *it, uint32_t method)
{
    return it->tallies[method].met == it->tallies[method].statements;
}

static uint32_t declared_row(const struct reading *it, uint32_t method)
{
    uint32_t kickoff = pdb_kickoff(it->pdb, method);
    return kickoff != 0 && kickoff < it->module->method_count ? kickoff : method;
}

// Whether the run is all of some lambdas or local functions of `member`, whose own method a compiler numbers first.
static bool is_inner_function(const struct reading *it, struct run run, struct run member)
{
    uint32_t own = UINT32_MAX;
    for (const struct statement_start *at = member.first; at < member.end; at++)
        own = MIN(own, declared_row(it, at->method));
    tally(it, run);
    for (const struct statement_start *at = run.first; at < run.end; at++)
        if (!is_all_met(it, at->method) || declared_row(it, at->method) == own)
            return false;
    return run.first < run.end;
}

// In F#, a comment that stands apart from the next line, and further in, ends the function above it.
static uint32_t unit_at(const struct source_text *text, const struct comment *comment)
{
    uint32_t word = comment->next_word;
    if (text->copy->language == LANGUAGE_F_SHARP && word > 0) {
        position next = word < text->words.count ? text->words.items[word].start : position_at(UINT32_MAX, 1);
        word -= column_of(next) < column_of(comment->start) && line_of(next) > line_of(comment->start) + 1;
    }
    return word < text->words.count ? text->words.items[word].unit : NONE;
}

static void place_on_method(const struct reading *it, const struct comment *comment, struct rule *rule)
{
    const struct unit *units = it->text.units.items;
    uint32_t inner = unit_at(&it->text, comment), member = inner;
    while (member != NONE && units[member].kind == UNIT_INNER)
        member = units[member].parent;
    if (member == NONE || units[member].kind == UNIT_TYPE)
        return;
    struct run whole = run_of_unit(it, &units[member], rule);
    while (!is_inner_function(it, run_of_unit(it, &units[inner], rule), whole) && inner != member)
        inner = units[inner].parent;
    rule->is_for_method = units[member].kind == UNIT_METHOD;
    rule->is_for_member = rule->is_for_method && inner == member && units[member].parent != NONE;
}

// The innermost that holds the word, or NULL. What lies in the block of a lambda is no part of the statement around it.
static const struct statement_start *statement_of(const struct reading *it, uint32_t word)
{
    position place = it->text.words.items[word].start, body = source_text_lambda_start(&it->text, word);
    const struct statement_start *at = first_from(it, place + 1);
    while (at > it->statements.items && (--at)->document == it->document && at->start >= body)
        if (at->end > place)
            return at;
    return NULL;
}

// A line also belongs to the statements that began above it, if they have its first word or one of its names.
static void place_on_line(const struct reading *it, const struct comment *comment, struct rule *rule)
{
    rule->first = position_at(line_of(comment->start), 0);
    rule->last = position_at(line_of(comment->start), UINT32_MAX);
    const struct word *words = it->text.words.items;
    uint32_t first = comment->next_word;
    while (first > 0 && words[first - 1].start > rule->first)
        first--;
    // Below a literal of several lines, the line may have no word of its own.
    first -=
        first == comment->next_word && first > 0 && (first == it->text.words.count || words[first].start > rule->last);
    for (uint32_t word = first; word < it->text.words.count && words[word].start <= rule->last; word++) {
        const struct statement_start *at =
            word == first || isalpha((unsigned char)*words[word].text) ? statement_of(it, word) : NULL;
        if (at != NULL && at->start < rule->first)
            LIST_ADD(rule->reaching) = at->start;
    }
}

static void add_cover(struct reading *it, uint32_t method, struct cover cover)
{
    struct module_rules *module = it->module;
    if (module->methods == NULL)
        module->methods = must_allocate(module->method_count, sizeof *module->methods);
    for (uint32_t rows[] = {method, declared_row(it, method)}, i = 0; i < COUNT_OF(rows); i++) {
        struct covers *covers = &module->methods[rows[i]];
        if (covers->count == 0 || covers->items[covers->count - 1].rule != cover.rule)
            LIST_ADD(*covers) = cover;
    }
}

static void cover_run(struct reading *it, struct run run, struct rule *rule)
{
    tally(it, run);
    for (const struct statement_start *at = run.first; at < run.end; at++)
        add_cover(it, at->method, (struct cover){rule, .is_whole = rule->is_for_method || is_all_met(it, at->method)});
}

static void place_rule(struct reading *it, const struct comment *comment, struct rule *rule)
{
    if (comment->is_alone)
        place_on_method(it, comment, rule);
    else
        place_on_line(it, comment, rule);
    struct run run = run_between(it, rule->first, rule->last);
    if (run.first == run.end && rule->reaching.count == 0) {
        add_fault(it, FAULT_PLACE, rule->start,
                  comment->is_alone ? "the rule covers no code: put it above a method that has a body, or inside one"
                                    : "the rule covers no code: this line has none; on a line of its own, a rule "
                                      "covers a method");
        return;
    }
    LIST_ADD(it->module->rules) = rule;
    it->module->allows |= rule->allows;
    cover_run(it, run, rule);
    LIST_EACH (start, rule->reaching)
        cover_run(it, run_between(it, *start, *start), rule);
}

static void take_comment(struct reading *it, const struct comment *comment)
{
    struct rule rule = {.file = it->module->paths[it->document], .start = comment->start, .document = it->document};
    struct error error;
    error.text[0] = '\0';
    if (!rule_read(&rule, comment, &it->book->texts, &error))
        return;
    if (it->text.copy->state == SOURCE_CHANGED)
        add_fault(it, FAULT_CHANGED_FILE, rule.start, "the file of this rule has changed since the build: build again");
    else if (error.text[0] != '\0')
        add_fault(it, FAULT_WORDING, rule.start, error.text);
    else if (comment->is_for_other_framework && !rule.allows)
        add_fault(it, FAULT_OTHER_FRAMEWORK, rule.start,
                  "the rule is for another framework, and no part of this build");
    else if (comment->is_inactive && !rule.allows)
        add_fault(it, FAULT_PLACE, rule.start,
                  "the rule covers no code: its branch of #if is not in this build; put it outside the #if");
    else if (comment->is_renumbered)
        add_fault(it, FAULT_PLACE, rule.start, "the rule cannot be tied to code, since #line renumbers its lines");
    else if (!comment->is_inactive)
        place_rule(it, comment, memcpy(rulebook_allocate(it->book, 1, sizeof rule), &rule, sizeof rule));
}

static void read_document(struct reading *it)
{
    AUTO_FREE_BY(source_copy_free)
    struct source_copy copy = symbols_read_source(it->module->symbols, it->document, rule_words);
    it->module->paths[it->document] = string_table_add(&it->book->texts, copy.path)->text;
    bool tells_of_missing = copy.state == SOURCE_MISSING && it->book->is_for_check;
    if (copy.lines.count == 0 && !tells_of_missing)
        return;
    list_statements(it);
    if (tells_of_missing && first_from(it, 0)->document == it->document)
        add_fault(it, FAULT_MISSING_FILE, first_from(it, 0)->start,
                  "the file is missing, so its rules cannot be read; --symbols names a folder that has it");
    it->text = (struct source_text){.copy = &copy,
                                    .defined = copy.language == LANGUAGE_C_SHARP ? pdb_defined_symbols(it->pdb) : NULL,
                                    .has_code = has_code,
                                    .state = it};
    source_text_split(&it->text);
    source_text_outline(&it->text);
    LIST_EACH (comment, it->text.comments)
        take_comment(it, comment);
    if (it->text.unclosed != 0)
        add_fault(it, FAULT_PLACE, it->text.unclosed, "no end was found of this text, so no rule below it can be read");
    source_text_free(&it->text);
}

struct module_rules *rulebook_module(struct rulebook *book, const struct method_definition *method)
{
    LIST_EACH (module, book->modules)
        if (guid_equal(&(*module)->id, &method->module.id))
            return *module;
    struct module_rules *module = rulebook_allocate(book, 1, sizeof *module);
    *module = (struct module_rules){.id = method->module.id, .symbols = symbols_module(book->symbols, method)};
    LIST_ADD(book->modules) = module;
    if (module->symbols == NULL)
        return module;
    struct reading it = {book, module, symbols_pdb(module->symbols), .document = 1};
    uint32_t documents = it.pdb->tables[TABLE_DOCUMENT].count;
    module->method_count = it.pdb->tables[TABLE_METHOD_DEBUG_INFORMATION].count + 1;
    module->paths = (const char **)rulebook_allocate(book, documents + 1, sizeof *module->paths);
    for (; it.document <= documents; it.document++)
        read_document(&it);
    LIST_FREE(it.statements);
    free(it.tallies);
    return module;
}

struct covers rules_of_method(const struct module_rules *module, uint32_t token)
{
    uint32_t row = token & TOKEN_ROW_MASK;
    return module->methods != NULL && row < module->method_count ? module->methods[row] : (struct covers){0};
}

const char *rules_path(const struct module_rules *module, uint32_t document)
{
    return document > 0 && document <= symbols_pdb(module->symbols)->tables[TABLE_DOCUMENT].count
               ? module->paths[document]
               : NULL;
}

void rulebook_free(struct rulebook *book)
{
    LIST_EACH (each, book->modules) {
        struct module_rules *module = *each;
        for (uint32_t row = 0; module->methods != NULL && row < module->method_count; row++)
            LIST_FREE(module->methods[row]);
        free(module->methods);
        LIST_EACH (rule, module->rules)
            LIST_FREE((*rule)->reaching);
        LIST_FREE(module->rules);
    }
    LIST_EACH (items, book->owned)
        free(*items);
    LIST_FREE(book->owned);
    LIST_FREE(book->modules);
    LIST_FREE(book->faults);
    string_table_free(&book->texts);
}
