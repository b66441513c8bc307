// Questions of our own, asked after a compile. None of them may load an assembly, run the program's code, or change
// what a later compile is told. In crossgen2 and ilc most questions add to the output, so few are asked there.
#include <stdlib.h>

#include "record/port/port.h"

struct walk {
    struct capture *capture;
    answer_visitor *visit;
    size_t maps_begun;
    uint32_t next; // in the chain of the map that was begun last
    size_t visits;
};

static void walk_on(void *argument)
{
    struct walk *walk = argument;
    const struct call_log *log = &walk->capture->log;
    while (log->active && (walk->next != 0 || walk->maps_begun < log->asked_count)) {
        if (walk->next == 0)
            walk->next = log->tallies[log->asked[walk->maps_begun++]].newest;
        const struct log_entry *entry = call_log_follow(log, &walk->next);
        const uint8_t *key = log_entry_bytes(entry);
        walk->visits++;
        if (!entry->threw &&
            !walk->visit(walk->capture, entry->map_id, key, key + log->tallies[entry->map_id].key_size))
            walk->next = 0;
    }
}

void capture_visit_answers(struct capture *capture, answer_visitor *visit)
{
    struct walk walk = {.capture = capture, .visit = visit};
    size_t before;
    do
        before = walk.visits;
    while (!capture->runtime->vt->run_with_error_trap(capture->runtime, walk_on, &walk) && walk.visits > before);
}

static void ask_constant_questions(void *argument)
{
    struct capture *capture = argument;
    // Upstream's tools expect these in every context.
    for (size_t i = 0; i < COUNT_OF(classes_upstream_expects); i++)
        record_get_builtin_class(&capture->info, classes_upstream_expects[i]);
    if (capture_may_foresee_constants(capture))
        capture_foresee_constants(capture);
}

// A runtime is asked them once, and the entries that they made are then added to each log. They hold no blobs.
static void add_constant_answers(struct capture *capture)
{
    struct kept_entries {
        size_t size;
        uint32_t count;
        uint8_t bytes[];
    };
    static struct kept_entries *_Atomic kept[2];
    struct kept_entries *_Atomic *ours = &kept[capture_may_foresee_constants(capture)];
    struct call_log *log = &capture->log;
    struct kept_entries *entries = *ours;
    if (entries != NULL) {
        call_log_add_entries(log, (struct span){entries->bytes, entries->size}, entries->count);
        return;
    }
    call_log_settle(log);
    uint32_t count_before = log->pending_count;
    bool is_whole = capture->runtime->vt->run_with_error_trap(capture->runtime, ask_constant_questions, capture);
    size_t size = log->entries.size - log->settled_size;
    if (is_whole && log->active && capture->setup->origin.host == HOST_RUNTIME &&
        (entries = malloc(sizeof *entries + size)) != NULL) {
        *entries = (struct kept_entries){size, log->pending_count - count_before};
        memcpy(entries->bytes, call_log_entry(log, log->settled_size), size);
        *ours = entries;
    }
}

// As if the runtime had printed it, which takes it long.
static void add_printed(struct capture *capture, unsigned map_id, uint64_t handle, const char *text, uint32_t length)
{
    struct print_class_name_value value = {length + 1, capture_encode_blob(capture, map_id, text, length), length};
    call_log_add(&capture->log, map_id, ENTRY_EXTRA_ANSWER, RECORD(&handle), RECORD(&value));
}

static void print_class(struct capture *capture, class_handle class)
{
    struct description known;
    if (class != 0 && names_describe(capture, (struct reference){REFERENCE_CLASS, class}, &known))
        add_printed(capture, PACKET_PRINT_CLASS_NAME, class, known.name.text, known.name.parts.class_end);
}

// Upstream's tools do not read the notes, and name the method from these.
static void ask_what_upstream_expects(void *argument)
{
    struct capture *capture = argument;
    struct jit_info *self = &capture->info;
    const struct method_info *method = capture->method;
    const struct method_name *name = &capture->own.name;
    uint32_t start = name->parts.class_arguments_end + 1;
    add_printed(capture, PACKET_PRINT_METHOD_NAME, method->method, name->text + start, name->parts.method_end - start);
    class_handle owner = record_get_method_class(self, method->method);
    add_printed(capture, PACKET_PRINT_CLASS_NAME, owner, name->text, name->parts.class_end);
    record_get_class_attribs(self, owner);
    record_is_value_class(self, owner);
    record_as_cor_info_type(self, owner);
    record_get_array_rank(self, owner);
    // A compile that failed may not have come as far as loading the parameters' types.
    if (capture->facts.result_code != RESULT_CODE_OK || capture->setup->origin.host != HOST_RUNTIME)
        return;
    const struct sig_info *signature = &method->arguments;
    struct get_method_sig_value value;
    encode_sig_info(capture, PACKET_GET_METHOD_SIG, &value.sig, signature);
    call_log_add(&capture->log, PACKET_GET_METHOD_SIG, ENTRY_EXTRA_ANSWER,
                 RECORD(&(struct get_method_sig_key){method->method, 0}), RECORD(&value));
    print_class(capture, signature->result_class);
    // The JIT has asked the same, so nothing is logged.
    arg_list_handle parameter = signature->arguments;
    for (uint32_t i = 0; i < signature->argument_count; i++) {
        class_handle class;
        ask_parameter(capture->runtime, signature, parameter, &class);
        print_class(capture, class);
        parameter = record_get_arg_next(self, parameter);
    }
}

static bool ask_for_readers(struct capture *capture, unsigned map_id, const void *key, const void *value)
{
    (void)value;
    // Upstream's packet has one answer for a type: the complete one, or else the longest that the JIT asks for.
    if (map_id == PACKET_PARTIAL_TYPE_LAYOUT)
        capture_ask_longest_layout(capture, load_u64(key));
    // So that a user can see whose value a context gives away. The runtime would overrun a buffer that is too short.
    else if (map_id == PACKET_GET_STATIC_FIELD_CONTENT)
        record_print_field_name(&capture->info, load_u64(key), NULL, 0, NULL);
    else
        return false;
    return true;
}

void capture_ask_extra_questions(struct capture *capture)
{
    if (!capture->log.active)
        return;
    capture->asking_extra = true;
    if (capture->facts.following != FOLLOWING_NONE && !capture->setup->origin.is_lean) {
        capture_visit_answers(capture, capture_name_call);
        capture_visit_answers(capture, capture_find_targets);
    }
    capture_find_references(capture);
    if (capture->setup->origin.is_lean || capture->setup->is_only_explained)
        return;
    add_constant_answers(capture);
    capture->runtime->vt->run_with_error_trap(capture->runtime, ask_what_upstream_expects, capture);
    capture_visit_answers(capture, ask_for_readers);
    capture_visit_answers(capture, capture_answer_checked_jit);
    capture_visit_answers(capture, capture_foresee);
    capture->runtime->vt->run_with_error_trap(capture->runtime, capture_ask_last_questions, capture);
}
