// The `jitrr: forbid` and `jitrr: allow` comments in the sources of assemblies, and the code that each covers.
#pragma once

#include "replay/explain/rules/source_text.h"
#include "replay/explain/sources.h"

// Its texts are safe to print, and last as long as the rulebook.
struct rule {
    bool allows;
    unsigned kinds; // a bit for each change_kind
    const char *reason;
    const char *file;
    position start;
    // The statements that start in this part of this document, and those that only reach into it.
    uint32_t document;
    position first, last;
    LIST(position) reaching;
    bool is_for_method; // so all that have a statement there are covered whole
    bool is_for_member; // and not only for a lambda, a local function, or a statement at the top of a program
    bool is_needed;     // `check` met something that it allows
    bool is_examined;   // `check` looked at some of its code
    bool is_spared;     // and was told to leave some out
};

struct cover {
    struct rule *rule;
    bool is_whole;         // so the code that has no line is covered too
    bool is_left_to_calls; // a local function, which counts as often as the rule's other methods call it
};

struct covers {
    LIST_OF(struct cover);
};

enum fault_kind {
    FAULT_WORDING,
    FAULT_PLACE,
    FAULT_CHANGED_FILE,
    FAULT_MISSING_FILE,    // which may or may not have rules
    FAULT_OTHER_FRAMEWORK, // so it is no part of this build
};

// Why a rule cannot be used.
struct rule_fault {
    enum fault_kind kind;
    const char *text;
    const char *file;
    position start;
};

struct module_rules {
    struct guid id;
    struct module_symbols *symbols; // NULL when there is no PDB
    const char **paths;             // of its documents, by row
    LIST(struct rule *) rules;
    struct covers *methods; // by row of MethodDef; NULL without rules
    uint32_t method_count;
    bool allows;
};

// Set `symbols`, which may be NULL, and zero the rest.
struct rulebook {
    struct symbols *symbols;
    bool is_for_check; // which wants every site's line, and the costs of every callee
    LIST(struct module_rules *) modules;
    LIST(struct rule_fault) faults;
    struct string_table texts;
    LIST(void *) owned;
};

// For each kind of site, the rule that accepts it, or NULL.
struct allowances {
    struct rule *rules[CHANGE_KIND_COUNT];
    struct rulebook *book;
};

// rulebook.c

// It reads the module's sources when it is first asked.
struct module_rules *rulebook_module(struct rulebook *book, const struct method_definition *method);
struct covers rules_of_method(const struct module_rules *module, uint32_t token);
// Where a document lies; NULL for a row that the PDB does not have.
const char *rules_path(const struct module_rules *module, uint32_t document);
// Zeroed, and freed with the book.
void *rulebook_allocate(struct rulebook *book, size_t count, size_t item_size);
void rulebook_free(struct rulebook *book);

static inline bool rule_covers_point(const struct rule *rule, struct sequence_point point)
{
    position start = position_at(point.line, point.column);
    bool is_inside = start >= rule->first && start <= rule->last;
    LIST_EACH (reaching, rule->reaching)
        is_inside |= start == *reaching;
    return is_inside && point.document == rule->document;
}

// wording.c

// A file that has none of these has no rule. They end in NULL.
extern const char *const rule_words[];
// False when the comment is not meant as a rule. Otherwise it fills in the rule's first three fields, or the error.
bool rule_read(struct rule *rule, const struct comment *comment, struct string_table *texts, struct error *error);

// remarks.c

enum coverage {
    COVERS_NOT,
    COVERS_PERHAPS, // the site may lie on several lines
    COVERS_SURELY,
};

struct module_rules *rulebook_frame(struct rulebook *book, const struct frame *frame);
// `range` is where the site lies in the frame that the cover is of.
enum coverage cover_site(struct cover cover, const struct module_rules *module, const struct explanation *explanation,
                         struct il_range range, const struct site *site);
// Sets the remarks of each site. `book` may be NULL.
void rulebook_remark(struct rulebook *book, const struct explanation *explanation);
// Of a site in a callee, which also has those of the call that leads to it.
struct remarks remarks_within(struct remarks call, struct remarks site);

static inline struct rule *remarks_allowing(struct remarks remarks, enum change_kind kind)
{
    return remarks.allowances != NULL ? remarks.allowances->rules[kind] : NULL;
}
