// What the files of a record port offer each other. They are compiled once for each version.
#pragma once

#include "interface/record_slots.h"
#include "shared/interface/both_ports.h"

// `name` lasts until `buffer` is used again. Thread-safe, and never throws. False when memory ran out or the runtime
// threw. `signature` is the method's own, or NULL to have it asked for.
bool names_spell_method(struct jit_info *runtime, method_handle method, const struct sig_info *signature,
                        struct name_buffer *buffer, struct method_name *name) PER_VERSION(names_spell_method);
// The same for a method that the compile of `compiled` asked about, and faster from the second time.
bool names_spell_callee(struct jit_info *runtime, method_handle compiled, method_handle callee,
                        struct name_buffer *buffer, struct method_name *name) PER_VERSION(names_spell_callee);
void names_spell_primitive(struct speller *speller, enum element_type element) PER_VERSION(names_spell_primitive);

// Fills in what every version stores of the blocks.
void capture_encode_code(struct capture *capture, struct alloc_mem_value *value) PER_VERSION(capture_encode_code);
void capture_add_code(struct capture *capture) PER_VERSION(capture_add_code);
void capture_add_outputs(struct capture *capture, const uint8_t *entry) PER_VERSION(capture_add_outputs);
void capture_ask_extra_questions(struct capture *capture) PER_VERSION(capture_ask_extra_questions);
void capture_foresee_questions(struct capture *capture) PER_VERSION(capture_foresee_questions);
// Fills in what every version stores of a profile, and gives the JIT the copy that is recorded.
void capture_profile(struct capture *capture, struct get_pgo_instrumentation_results_value *value, const void *schema,
                     uint32_t count, void **data) PER_VERSION(capture_profile);

// Questions that the versions ask in different ways.
const char *runtime_assembly_name(struct jit_info *runtime, class_handle cls) PER_VERSION(runtime_assembly_name);
class_handle runtime_method_argument(struct jit_info *runtime, method_handle method, uint32_t index)
    PER_VERSION(runtime_method_argument);
// Recorded like the JIT's own question. Returns the address that code would refer to.
uint64_t capture_ask_helper(struct capture *capture, uint32_t helper) PER_VERSION(capture_ask_helper);
