// What the runtime told a compile of the types, fields and methods that it used. No profile changes any of it.
#include "replay/compare/changes/marked_explanation.h"
#include "replay/explain/code/handles.h"
#include "shared/interface/rows.h"

struct fact {
    uint64_t subject; // a hash of the question and of a name
    uint64_t answer;
};

// With no flags, the whole number counts. Other flags tell of the process, as of a method that proved a bad inlinee.
static const struct question {
    const char *packet, *handle, *answer;
    const char *flags[4];
} questions[] = {
    {"getClassAttribs", "cls", "result", {"FINAL", "VALUE_CLASS", "CONTAINS_GC_POINTER", "BEFORE_FIELD_INIT"}},
    {"getClassSize", "cls", "result", {NULL}},
    {"getFieldInfo", "token.field", "info.offset", {NULL}},
    {"getMethodAttribs", "method", "result", {"FINAL", "VIRTUAL", "FORCE_INLINE", "SYNCHRONIZED"}},
    {"getCallInfo", NULL, "info.method_flags", {"FINAL", "VIRTUAL", "FORCE_INLINE", "SYNCHRONIZED"}},
    {"getCallInfo", NULL, "info.class_flags", {"FINAL", "VALUE_CLASS"}},
};

static uint64_t read_answer(const struct question *question, const struct row *value)
{
    uint64_t answer = question->flags[0] == NULL ? row_number(value, question->answer) : 0;
    for (size_t i = 0; i < COUNT_OF(question->flags) && question->flags[i] != NULL; i++)
        answer = 2 * answer + row_is(value, question->answer, question->flags[i]);
    return answer;
}

static int by_fact(const void *left_item, const void *right_item)
{
    const struct fact *left = left_item, *right = right_item;
    return left->subject != right->subject ? ORDER(left->subject, right->subject) : ORDER(left->answer, right->answer);
}

void declarations_append(struct buffer *packed, const struct context *context, const struct renames *renames)
{
    static struct handles handles;
    const struct interface_layout *layout = layout_for_context(context, &(struct error){0});
    handles_open(&handles, layout, context);
    LIST(struct fact) facts = {0};
    struct buffer name = {0};
    for (size_t number = 0; number < COUNT_OF(questions); number++) {
        const struct question *question = &questions[number];
        struct packet packet = packet_named(layout, context, question->packet);
        for (uint32_t i = 0; i < packet.map.count; i++) {
            struct row key = packet_key(&packet, i), value = packet_value(&packet, i);
            uint64_t handle = question->handle ? row_number(&key, question->handle) : row_number(&value, "info.method");
            // Where a static field lies depends on all the others.
            if (row_is(&value, "info.flags", "STATIC"))
                continue;
            name.size = 0;
            // The JIT spells some overloads alike, and their signatures differ.
            if (handles_named(&handles, handle).kind != NUMBER_UNKNOWN)
                renames_append(&name, renames, handles_signature(&handles, handle));
            // In another build, a numbered name may be that of something else.
            if (name.size > 0 && strpbrk(buffer_text(&name), "<$@") == NULL)
                LIST_ADD(facts) = (struct fact){hash_64(name.bytes, name.size) + number, read_answer(question, &value)};
        }
    }
    LIST_SORT(facts, by_fact);
    for (uint32_t i = 0; i < facts.count; i++) {
        if (i == 0 || facts.items[i].subject != facts.items[i - 1].subject)
            buffer_append(packed, &facts.items[i], sizeof(struct fact));
    }
    LIST_FREE(facts);
    buffer_free(&name);
}

bool declarations_differ(struct span base, struct span diff)
{
    struct fact left, right;
    bool has_both = span_take(&base, &left, sizeof left) && span_take(&diff, &right, sizeof right);
    while (has_both && (left.subject != right.subject || left.answer == right.answer))
        has_both = left.subject < right.subject ? span_take(&base, &left, sizeof left)
                                                : span_take(&diff, &right, sizeof right);
    return has_both;
}
