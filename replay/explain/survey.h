// The explanations of many methods, kept on disk until all are in, and what stands out among them.
#pragma once

#include "replay/explain/calls/followed.h"
#include "replay/explain/hot_lines.h"
#include "replay/run/spool.h"
#include "shared/collection/samples.h"

struct surveyed {
    uint64_t context;
    const char *name;    // safe to print
    const char *process; // likewise
    enum tier tier;
    uint64_t samples;
    uint32_t heat; // in survey.time, or NONE
    uint32_t code_size;
    uint32_t counts[SITE_GROUP_COUNT]; // without those that only throw, and slow copies
    uint32_t inlines;
    bool has_highlight;
    bool has_source;
    struct spooled place;
};

// A site that is worth a look.
struct highlight {
    uint32_t method; // in survey.methods
    uint32_t site;
    uint32_t offset;
    // Its own and its helper's or, without code offsets, its method's. A call has those of callees with no source.
    uint64_t samples;
    bool in_loop; // and not just once or sometimes
};

// A zeroed one is empty.
struct survey {
    struct symbols *symbols;
    LIST(struct surveyed) methods; // in the order of the selection
    struct sample_tally tally;
    struct hot_ranking time; // of all the contexts, if the inputs can be read twice
    struct hot_lines hot_lines;
    LIST(uint32_t) ranking; // of the methods: the hottest first, and then those of optimising tiers
    LIST(struct highlight) highlights[SITE_GROUP_COUNT]; // the best first
    struct string_table texts;
    struct string_table refusals;
    struct spool spool;
    struct call_graph graph;
    bool lists_callees; // that were recorded only because they are called
    struct explanation loaded;
    struct followed followed; // of that
};

// Such as "Shop (pid 1234)", as safe text that `texts` keeps.
const char *describe_process(struct string_table *texts, const struct context *context);

// For explain_job.receive.
bool survey_add(void *survey, const struct explained *it, struct error *error);
// After the job's last one: follows the calls, makes the ranking, and chooses the highlights.
bool survey_finish(struct survey *survey, const struct explain_job *job, struct error *error);
// All zero for a method with no time.
const struct hot_method *survey_time_of(const struct survey *survey, const struct surveyed *method);
// Leaves its explanation in `loaded`, until the next is read.
bool survey_read(struct survey *survey, const struct surveyed *method, struct error *error);
// The same, but settled and with `followed` filled. NULL after an error.
const struct explanation *survey_load(struct survey *survey, const struct surveyed *method, struct error *error);
void survey_free(struct survey *survey);
