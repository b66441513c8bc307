// What people read of explanations.
#pragma once

#include "replay/explain/survey.h"
#include "report/files.h"
#include "report/words.h"
#include "shared/support/text.h"

// The overview, if there are many methods or `top` is 0, and then the `top` hottest.
bool survey_print(FILE *stream, struct survey *survey, size_t top, bool shows_all_inlines, struct error *error);

struct survey_report {
    struct survey *survey;
    const json_t *summary; // of the replay
    const char *command;   // explains one context once "-c NUMBER" is added
};

// The data of each is a survey_report.
report_writer survey_write_json, survey_write_page;
json_t *survey_method_to_json(const struct survey *survey, const struct surveyed *method,
                              const struct explanation *explanation);

// A listing that waits, because another of its name may follow.
struct held_listing {
    const struct string_row *name;
    uint64_t context;
    const char *process;
    struct spooled place;
};

// The caller sets the first three, and leaves the rest zero.
struct disassembly {
    FILE *stream;
    struct symbols *symbols;
    bool labels_namesakes; // with their context and process
    LIST(struct held_listing) held;
    struct string_table names, processes;
    struct spool spool;
};

// For explain_job.receive: the first with DETAIL_LISTING, and the second with DETAIL_LINES.
bool disassembly_add_plain(void *disassembly, const struct explained *it, struct error *error);
bool disassembly_add_with_source(void *disassembly, const struct explained *it, struct error *error);
// Prints the listings that waited, and frees them.
bool disassembly_finish(struct disassembly *disassembly, struct error *error);

// After a filter took nothing: names that are near those of --method or, given a job to replay with, the methods into
// which they were inlined.
void advise_on_methods(const struct inputs *inputs, const struct filter *filter, const struct explain_job *job,
                       notify_function *say);
// Only the names that are like those of --method.
void advise_from_names(const struct string_table *names, const struct filter *filter, notify_function *say);

// Prints one explanation. The texts that it is asked for are safe, and last until `texts` is freed.
struct printer {
    FILE *stream;
    struct symbols *symbols;
    const struct explanation *it;
    struct text_list texts;
    bool shows_all_inlines; // the framework's too
    bool has_folded;        // in any explanation so far
};

// A call that stayed, an inlinee, or the framework's inlinees of one line.
struct tree_row {
    uint32_t depth; // 1 directly under the method
    const struct site *call;
    bool is_internal;             // a call within the framework, whose reason the user cannot act on
    const struct frame *named[3]; // the first that the line calls
    uint32_t named_count;
    uint32_t inlines; // that it stands for
    uint64_t samples;
};

struct tree_rows {
    LIST_OF(struct tree_row);
};

// Leaves out the calls with which folded inlinees throw. The caller frees the list.
struct tree_rows fold_tree(const struct printer *printer, const struct inline_tree *tree);

const char *formatted(struct printer *printer, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Without namespaces and the result.
const char *short_name(struct printer *printer, const char *name);
// "Shop.cs:12" and then, if it is wanted and at hand, two spaces and the line's text.
const char *source_text(struct printer *printer, const struct source_place *source, bool with_line);
// With its owner, its marks and its line. `through` follows its title.
const char *site_text(struct printer *printer, const struct site *site, const char *through);
// The JIT's words, and their meaning unless that is in `told`, which may be NULL.
void print_reason(struct printer *printer, struct string_table *told, const char *lead, const char *reason, int indent);

static inline const char *refusal_lead(const struct site *site)
{
    return site->reason_is_of_guess ? "its likeliest target was not inlined" : "not inlined";
}

// Its own, those that it reaches, and the calls that were not followed.
void print_allocations(struct printer *printer, const struct followed *followed);
void print_method(struct printer *printer, const struct survey *survey, const struct surveyed *method);
