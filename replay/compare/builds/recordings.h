// diff: pairs the methods of two recordings, and hands those whose code differs to the pipeline.
#pragma once

#include "replay/compare/builds/catalog.h"

// The caller fills in the pipeline but for its circumstances, and of the result's setup the limits, the subjects and
// any live options. The rest of the setup is filled in, but for the replay commands, and the result is finished.
enum pool_ending recordings_compare(struct pipeline *pipeline, struct chosen_jit jits[SIDE_COUNT],
                                    const struct listed_methods listed[SIDE_COUNT], struct error *error);

// edits.c

// `catalog` is the diff's, and is paired.
void note_edits(struct circumstances *circumstances, const struct catalog *catalog);
// Whether a paired method of the diff has other IL, or names another method or type in it. Its tier has no bearing.
bool is_edited(const struct method_entry *diff);

// uncompiled.c

// Before the pairing, in which those that it marks are taken neither for renamed nor for gone.
void mark_counterparts_of_uncompiled(struct catalog catalogs[SIDE_COUNT]);
// Lists the methods without code, with an alert if any of them changed. The catalogs are paired.
void add_uncompiled(struct result *result, const struct catalog catalogs[SIDE_COUNT], bool same_program);

// added.c

// The pipeline has its circumstances.
enum pool_ending explain_added_methods(struct pipeline *pipeline, const struct catalog *diff, struct error *error);

// suspects.c

// Marks those summaries of the diff's graph. The graphs are joined.
enum pool_ending find_suspects(struct pipeline *pipeline, struct error *error);

// misfits.c

// Adds an alert for each way in which the sides are not fit to be compared. The catalogs are paired.
void alert_to_misfits(struct setup *setup, const struct catalog catalogs[SIDE_COUNT]);
// For so many edited methods whose tiers kept them from being compared.
void alert_to_unseen_edits(struct setup *setup, const struct method_entry *first, size_t count);
void alert_to_other_jit(struct setup *setup, const struct chosen_jit *jit, const struct catalog *catalog,
                        enum side side);
// Appends those features of the processor that only one side has, if it is clear that there are any.
bool catalogs_differ_in_features(const struct catalog catalogs[SIDE_COUNT], struct buffer *names);
