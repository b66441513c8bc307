// asmdiffs: compiles each selected context on both sides, and hands those that differ to the pipeline.
#pragma once

#include "replay/compare/pipeline.h"
#include "replay/run/cache.h"

#define ALIGN_LOOPS_OPTION "JitAlignLoops"

// The caller fills in the pipeline but for its sources; its limits select the contexts. The JITs, their options and
// what is amiss with them go into the result's setup, and the result is finished. Unless that setup aligns loops, the
// first option of each side must be the one that turns alignment off, which the reports do not list.
enum pool_ending asmdiffs_run(struct pipeline *pipeline, struct chosen_jit jits[SIDE_COUNT],
                              const struct jit_settings settings[SIDE_COUNT], struct cache *cache, struct error *error);

// alerts.c

void describe_sides(struct setup *setup, const struct chosen_jit jits[SIDE_COUNT],
                    const struct jit_settings settings[SIDE_COUNT]);
// The JITs alone. No two builds get one label.
void describe_jits(struct setup *setup, const struct chosen_jit jits[SIDE_COUNT]);
void alert_to_lean_recording(struct setup *setup);
