// What the files of a record port offer each other. They are compiled once for each version.
#pragma once

#include "interface/record_slots.h"
#include "shared/interface/both_ports.h"

static inline bool is_among(const uint32_t *list, size_t count, uint32_t number)
{
    while (count > 0 && list[count - 1] != number)
        count--;
    return count > 0;
}

// For a list of the spec's.
#define IS_LISTED(list, number) is_among(list, COUNT_OF(list), number)

// type_names.c. Those that ask the runtime may throw.

void names_spell_primitive(struct speller *speller, enum element_type element) PER_VERSION(names_spell_primitive);
void spell_jit_type_or_class(struct speller *speller, uint32_t jit_type, class_handle class)
    PER_VERSION(spell_jit_type_or_class);
// Returns where its type arguments begin.
uint32_t spell_class(struct speller *speller, class_handle class) PER_VERSION(spell_class);
// As spell_class, but a primitive is a word. For the JIT, so is an enum.
void spell_type(struct speller *speller, class_handle type) PER_VERSION(spell_type);
// Returns whether it is, or is made from, the canonical type.
bool spell_variable(struct speller *speller, class_handle type) PER_VERSION(spell_variable);

// names.c

// "" when it is not known, and for a method of an array.
const char *names_assembly(const struct capture *capture, method_handle method) PER_VERSION(names_assembly);
// As the JIT asks about the parameters of the method that it compiles. It loads the type, and gives its JIT type.
uint32_t ask_parameter(struct jit_info *runtime, const struct sig_info *signature, arg_list_handle argument,
                       class_handle *class) PER_VERSION(ask_parameter);
// "Class:Method", until `own` is next set; or NULL.
const char *names_short_name(struct capture *capture) PER_VERSION(names_short_name);
// Sets `own` and the name among the facts. It throws where the JIT's first questions would.
void names_describe_compiled(struct capture *capture, bool wants_definition) PER_VERSION(names_describe_compiled);
// The texts last until the next call. It never throws. False when memory ran out or the runtime threw.
bool names_describe(struct capture *capture, struct reference reference, struct description *description)
    PER_VERSION(names_describe);
// The same of the instantiation that a token of this method's IL names. False too when it names none, or none
// with an array of enums or structs where one is needed.
bool names_describe_token(struct capture *capture, method_handle method, uint32_t token, bool needs_value_array,
                          struct description *description) PER_VERSION(names_describe_token);

// The questions after a compile.

// Logging moves `key` and `value`, so a visitor reads them before its first question. It returns false to be
// spared the other answers of that map.
typedef bool answer_visitor(struct capture *capture, unsigned map_id, const void *key, const void *value);
// `item` says whether the handle is a class or a method.
typedef void profile_visitor(struct capture *capture, uint32_t item, uint64_t handle);

// An exception from the runtime ends only one visit.
void capture_visit_answers(struct capture *capture, answer_visitor *visit) PER_VERSION(capture_visit_answers);
void capture_visit_profiles(struct capture *capture, profile_visitor *visit) PER_VERSION(capture_visit_profiles);
void capture_ask_extra_questions(struct capture *capture) PER_VERSION(capture_ask_extra_questions);
void capture_find_references(struct capture *capture) PER_VERSION(capture_find_references);
void capture_ask_longest_layout(struct capture *capture, class_handle cls) PER_VERSION(capture_ask_longest_layout);
bool capture_may_foresee_constants(const struct capture *capture) PER_VERSION(capture_may_foresee_constants);
void capture_foresee_constants(struct capture *capture) PER_VERSION(capture_foresee_constants);
void capture_ask_last_questions(void *argument) PER_VERSION(capture_ask_last_questions);
answer_visitor capture_name_call PER_VERSION(capture_name_call);
answer_visitor capture_find_targets PER_VERSION(capture_find_targets);
answer_visitor capture_follow_contents PER_VERSION(capture_follow_contents);
void capture_keep_instantiation(struct capture *capture, const struct wire_resolved_token *token)
    PER_VERSION(capture_keep_instantiation);
answer_visitor capture_foresee PER_VERSION(capture_foresee);
answer_visitor capture_answer_checked_jit PER_VERSION(capture_answer_checked_jit);
profile_visitor capture_answer_checked_profile PER_VERSION(capture_answer_checked_profile);

// Fills in what every version stores of the blocks, and adds the result.
void capture_store_code(struct capture *capture, struct alloc_mem_value *value) PER_VERSION(capture_store_code);
void capture_add_code(struct capture *capture) PER_VERSION(capture_add_code);
void capture_add_outputs(struct capture *capture, const uint8_t *entry) PER_VERSION(capture_add_outputs);
// Fills in what every version stores of a profile, and gives the JIT the copy that is recorded.
void capture_profile(struct capture *capture, struct get_pgo_instrumentation_results_value *value, const void *schema,
                     uint32_t count, void **data) PER_VERSION(capture_profile);

// See pristine.h.
const struct jit_info_vtable *pristine_slots(const struct jit_info *runtime) PER_VERSION(pristine_slots);

// apart.c
enum apart_outcome apart_compile(const struct recorder_setup *setup, const struct apart_request *request,
                                 struct error *error) PER_VERSION(apart_compile);
// NULL when the runtime has asked for this compile.
const struct apart_request *apart_request_of(const struct jit_info *runtime) PER_VERSION(apart_request_of);
const struct jit_info_vtable *apart_slots(const struct jit_info *runtime) PER_VERSION(apart_slots);

// Questions that the versions ask in different ways.
const char *runtime_assembly_name(struct jit_info *runtime, class_handle cls) PER_VERSION(runtime_assembly_name);
// Only of a method that has exactly one, and not in a compiler.
class_handle runtime_lone_type_argument(struct jit_info *runtime, method_handle method)
    PER_VERSION(runtime_lone_type_argument);
// Recorded like the JIT's own question. Returns the address that code would refer to.
uint64_t capture_ask_helper(struct capture *capture, uint32_t helper) PER_VERSION(capture_ask_helper);
