// The explanations of many methods, kept on disk until all are in, and what stands out among them.
#pragma once

#include "replay/explain/sources.h"
#include "replay/pool/pool.h"
#include "replay/run/spool.h"
#include "shared/collection/samples.h"
#include "shared/support/list.h"
#include "shared/support/string_table.h"

enum {
    HIGHLIGHT_LIMIT = 50
};

struct surveyed {
    uint64_t context;
    const char *name;    // safe to print
    const char *process; // likewise
    enum tier tier;
    uint64_t samples;
    uint32_t code_size;
    uint32_t counts[SITE_KIND_COUNT]; // without those that only throw
    uint32_t inlines;
    struct spooled place;
};

// A site that is worth a look.
struct highlight {
    uint32_t method; // in survey.methods
    uint32_t site;
    uint64_t samples; // its own or, without code offsets, its method's
    bool in_loop;
};

// A zeroed one is empty.
struct survey {
    struct symbols *symbols;
    LIST(struct surveyed) methods; // in the order of the selection
    struct sample_tally tally;
    struct highlight highlights[SITE_KIND_COUNT][HIGHLIGHT_LIMIT]; // the best first
    uint32_t highlight_counts[SITE_KIND_COUNT];
    struct string_table texts;
    struct string_table first_refusals; // by callee
    struct spool spool;
};

// For replayer.compile. They leave the packed explanation as what the JIT printed; the first has lines only where
// there are samples.
void explain_briefly(const struct chosen_jit *jit, const struct jit_settings *settings, const struct context *context,
                     struct compilation *compilation);
void explain_fully(const struct chosen_jit *jit, const struct jit_settings *settings, const struct context *context,
                   struct compilation *compilation);
// Such as "Shop (pid 1234)", as safe text.
void describe_process(const struct context *context, struct buffer *text);

bool survey_add(struct survey *survey, const struct work_result *work, struct span packed,
                const struct explanation *explanation, struct error *error);
bool survey_load(const struct survey *survey, const struct surveyed *method, struct explanation *explanation,
                 struct error *error);
// The numbers of the methods: the hottest first, and then those of optimising tiers. The caller frees them.
uint32_t *survey_ranking(const struct survey *survey);
// Once there are samples, a site without any is no highlight.
uint32_t survey_highlight_count(const struct survey *survey, enum site_kind kind);
// The reason that a cached refusal stands for, if some method of the survey was given it; or NULL.
const char *survey_first_refusal(const struct survey *survey, const struct site *call);
json_t *survey_method_to_json(const struct survey *survey, const struct surveyed *method,
                              const struct explanation *explanation);
void survey_free(struct survey *survey);

// `summary` is that of the replay.
typedef bool survey_writer(FILE *stream, const struct survey *survey, const json_t *summary, struct error *error);
survey_writer survey_write_json;
survey_writer survey_write_page;
