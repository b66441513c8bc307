// What the files of a replay port offer each other. They are compiled once for each version.
#pragma once

#include "interface/replay_slots.h"
#include "shared/interface/both_ports.h"

// Gives the JIT what every version stores of a profile.
const struct get_pgo_instrumentation_results_value *replay_profile(struct replay *replay, method_handle method,
                                                                   void **schema, uint32_t *count, void **data)
    PER_VERSION(replay_profile);
// Whether it is the class of the method being compiled.
bool replay_is_owner(struct replay *replay, class_handle cls) PER_VERSION(replay_is_owner);
bool load_stored(struct compilation *compilation, const struct context *context, struct error *error)
    PER_VERSION(load_stored);
// For the compilation's observer, if it has one.
void observe_il(struct replay *replay, struct method_info *method) PER_VERSION(observe_il);
void observe_call(struct replay *replay, const struct call_info *info) PER_VERSION(observe_call);
void observe_devirtualization(struct replay *replay, method_handle declared, method_handle found)
    PER_VERSION(observe_devirtualization);

static inline void add_debug_info(struct compilation *compilation, struct span boundaries, struct span variables)
{
    struct buffer *section = &compilation->sections[SECTION_DEBUG_INFO];
    buffer_append(section, &boundaries.size, sizeof boundaries.size);
    buffer_append(section, boundaries.bytes, boundaries.size);
    buffer_append(section, variables.bytes, variables.size);
    native_variables_clear_garbage(section->bytes + section->size - variables.size,
                                   variables.size / sizeof(struct native_variable));
}

static inline void add_unwind_info(struct compilation *compilation, const struct alloc_unwind_info_value *info,
                                   const uint8_t *block)
{
    struct buffer *section = &compilation->sections[SECTION_UNWIND_INFO];
    const uint32_t header[] = {info->cold_code != 0, info->start, info->end, info->function_kind, info->size};
    buffer_append(section, header, sizeof header);
    buffer_append(section, block, block != NULL ? info->size : 0);
}
