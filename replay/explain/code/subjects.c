// Finds in the answers each number that may end up in the code.
#include "replay/explain/code/handles.h"
#include "replay/explain/code/type_arguments.h"
#include "shared/interface/rows.h"
#include "shared/interface/stack_guard.h"
#include "shared/metadata/opcodes.h"

enum {
    // No two things overlap, so this only keeps a far number from being named after the last of them.
    DATA_REACH = 1 << 16,
    // A smaller value of a static field is too likely to be a constant of the program as well.
    LEAST_NAMED_VALUE = 1 << 20,
    // A token's context is a method, or a class with this bit. The bit alone stands for the compiled method.
    CONTEXT_OF_CLASS = 1,
};

struct answer {
    struct row key, value;
};

struct reading;
typedef void answer_reader(struct reading *reading, const struct answer *answer);

// Where an answer gives a number. A version lacks some of these packets and fields.
struct source {
    enum subject_list list;
    const char *packet;
    const char *numbers[4];
    enum number_kind kind;
    const char *handle; // in the key or the value
    const char *role;
    answer_reader *read; // or NULL for read_plainly
};

struct reading {
    struct handles *handles;
    struct subjects *subjects;
    const struct source *source;
    const char *packet;
    bool in_runtime;
};

static uint64_t number_in(const struct answer *answer, const char *field)
{
    uint64_t number = field != NULL ? row_number(&answer->key, field) : 0;
    return number != 0 || field == NULL ? number : row_number(&answer->value, field);
}

static struct subject subject_of(const struct reading *reading, enum number_kind kind, uint64_t handle,
                                 const char *role)
{
    bool is_data = kind == NUMBER_CLASS || kind == NUMBER_FIELD || kind == NUMBER_DATA;
    return (struct subject){{0, kind, handle, handles_name(reading->handles, handle)},
                            role != NULL ? role : "",
                            .detail = "",
                            .reach = is_data && reading->in_runtime ? DATA_REACH : 0};
}

static struct subject usual_subject(const struct reading *reading, const struct answer *answer)
{
    const struct source *source = reading->source;
    return subject_of(reading, source->kind, number_in(answer, source->handle), source->role);
}

static void add(struct reading *reading, uint64_t number, struct subject subject)
{
    subject.known.number = number;
    if (number != 0 || reading->source->list > SUBJECTS_OTHER_ANSWERS)
        LIST_ADD(*reading->subjects) = subject;
}

static void add_each(struct reading *reading, const struct answer *answer, struct subject subject)
{
    const struct source *source = reading->source;
    for (size_t i = 0; i < COUNT_OF(source->numbers) && source->numbers[i] != NULL; i++)
        add(reading, row_number(&answer->value, source->numbers[i]), subject);
}

static void read_plainly(struct reading *reading, const struct answer *answer)
{
    add_each(reading, answer, usual_subject(reading, answer));
}

static const char *written_as(const struct reading *reading, const struct answer *answer, const char *scope,
                              const char *token)
{
    const char *text = handles_name(
        reading->handles, token_number(row_number(&answer->key, scope), (uint32_t)row_number(&answer->key, token)));
    return text[0] != '\0' ? text : NULL;
}

static const char *owner_of(const struct reading *reading, uint64_t context)
{
    struct method_definition compiled;
    if (context == CONTEXT_OF_CLASS && definition_of_compiled(&reading->handles->context->notes, &compiled))
        return compiled.signature;
    return handles_signature(reading->handles, context & ~(uint64_t)CONTEXT_OF_CLASS);
}

static struct subject with_token(const struct reading *reading, struct subject subject, const struct answer *answer)
{
    subject.written[0] = written_as(reading, answer, "token.scope", "token.token");
    subject.written[1] = written_as(reading, answer, "constrained.scope", "constrained.token");
    subject.type_specs[0] = row_blob(&answer->key, "token.type_spec");
    subject.type_specs[1] = row_blob(&answer->key, "token.method_spec");
    return subject;
}

static struct subject helper_subject(const struct reading *reading, uint64_t helper, uint64_t cls)
{
    const struct meaning *meaning = helper != 0 ? meaning_of(reading->handles->helpers, helper) : NULL;
    return (struct subject){{0, NUMBER_HELPER, cls, meaning != NULL ? meaning->name : ""},
                            "",
                            .detail = handles_name(reading->handles, cls)};
}

static void read_helper(struct reading *reading, const struct answer *answer)
{
    add_each(reading, answer, helper_subject(reading, row_number(&answer->key, "helper"), 0));
}

// The system or ilc supplies these, and the JIT has no number for them.
static void read_other_helper(struct reading *reading, const struct answer *answer)
{
    add_each(reading, answer, (struct subject){{0, NUMBER_HELPER, .name = reading->source->role}, "", .detail = ""});
}

// A compiler makes a helper for each class, or for each member that is looked up.
static void read_made_helper(struct reading *reading, const struct answer *answer)
{
    struct subject subject =
        helper_subject(reading, row_number(&answer->key, "helper"), row_number(&answer->key, "token.cls"));
    uint64_t member = row_number(&answer->key, "target.method");
    if (strstr(subject.known.name, "GENERIC_HANDLE") != NULL || strstr(subject.known.name, "FUNC_PTR") != NULL)
        member = row_number(&answer->key, "token.method") | row_number(&answer->key, "token.field");
    if (strstr(subject.known.name, "GENERIC_") != NULL)
        subject = with_token(reading, subject, answer);
    if (member != 0)
        subject.detail = handles_signature(reading->handles, member);
    add_each(reading, answer, subject);
}

static struct subject field_subject(const struct reading *reading, const struct answer *answer)
{
    struct subject subject = usual_subject(reading, answer);
    subject.exact = row_number(&answer->key, "token.cls");
    subject.content = handles_content(reading->handles, subject.known.handle, 0);
    if (subject.content != NULL && subject.content->whole.size > subject.reach)
        subject.reach = subject.content->whole.size;
    return subject;
}

// A static field's lookup is its own address, unless a compiler's helper finds it.
static void read_field(struct reading *reading, const struct answer *answer)
{
    uint64_t helper = reading->in_runtime ? 0 : row_number(&answer->value, "info.helper");
    if (row_number(&answer->value, reading->source->numbers[0]) != 0)
        add_each(reading, answer,
                 helper != 0 ? helper_subject(reading, helper, row_number(&answer->key, "token.cls"))
                             : field_subject(reading, answer));
}

static void read_static_offset(struct reading *reading, const struct answer *answer)
{
    uint64_t helper = row_number(&answer->value, "info.helper");
    if (helper == 0 || !row_is(&answer->value, "info.flags", "STATIC"))
        return;
    struct subject subject = field_subject(reading, answer);
    subject.scope = strstr(helper_subject(reading, helper, 0).known.name, "NONGC") != NULL;
    add_each(reading, answer, subject);
}

static void read_call(struct reading *reading, const struct answer *answer)
{
    enum number_kind kind = row_is(&answer->value, "info.kind", "DIRECT") ? NUMBER_ENTRY : NUMBER_STUB;
    uint64_t address = row_number(&answer->value, "info.stub_lookup.constant.target");
    if (address != 0) {
        struct subject callee = subject_of(reading, kind, row_number(&answer->value, "info.method"), NULL);
        callee.exact = kind == NUMBER_STUB ? row_number(&answer->key, "token.cls") : 0;
        add(reading, address, callee);
    }
    for (const char *const *field = reading->source->numbers; *field != NULL; field++) {
        if ((address = row_number(&answer->value, *field)) == 0)
            continue;
        struct subject subject = with_token(reading, usual_subject(reading, answer), answer);
        subject.exact = row_number(&answer->key, "token.cls");
        add(reading, address, subject);
    }
}

static void read_generic_handle(struct reading *reading, const struct answer *answer)
{
    uint64_t handle = row_number(&answer->value, "handle.compile_time_handle");
    enum number_kind kind = handles_named(reading->handles, handle).kind;
    struct subject constant = subject_of(reading, kind != NUMBER_UNKNOWN ? kind : NUMBER_MEMBER, handle, NULL);
    constant.written[0] = kind == NUMBER_MEMBER ? written_as(reading, answer, "token.scope", "token.token") : NULL;
    constant.owner = constant.written[0] != NULL ? owner_of(reading, row_number(&answer->key, "token.context")) : NULL;
    add(reading, row_number(&answer->value, "handle.lookup.constant.target"), constant);
    add(reading, row_number(&answer->value, "handle.lookup.runtime.signature"),
        with_token(reading, subject_of(reading, NUMBER_OTHER, handle, "lookup of"), answer));
}

// The least signature among the inlinees whose IL has the token, or "".
static const char *inlinee_with(const struct reading *reading, uint64_t scope, uint32_t token)
{
    const char *least = "";
    struct packet packet = packet_named(reading->handles->layout, reading->handles->context, "getMethodInfo");
    for (uint32_t i = 0; i < packet.map.count; i++) {
        struct row key = packet_key(&packet, i), value = packet_value(&packet, i);
        struct span il = row_number(&value, "info.scope") == scope ? row_blob(&value, "info.il") : (struct span){0};
        if (il.size == 0 || memmem(il.bytes, il.size, &token, sizeof token) == NULL)
            continue;
        const char *signature = handles_signature(reading->handles, row_number(&key, "method"));
        least = least[0] == '\0' || strcmp(signature, least) < 0 ? signature : least;
    }
    return least;
}

static bool has_array_of_value_type(struct span spec)
{
    bool is_in_array = false;
    for (uint32_t variable; spec.size > 0 && spec.bytes != NULL;) {
        enum element_type element = type_spec_take(&spec, &variable);
        if (is_in_array && element == ELEMENT_VALUE_TYPE)
            return true;
        is_in_array =
            element == ELEMENT_VECTOR || element == ELEMENT_ARRAY || (is_in_array && element == ELEMENT_INSTANTIATION);
    }
    return false;
}

static void read_array_token(struct reading *reading, const struct answer *answer)
{
    uint32_t token = (uint32_t)row_number(&answer->key, "token.token");
    bool is_call = token >> 24 == TABLE_METHOD_SPEC;
    uint64_t handle = row_number(&answer->value, is_call ? "token.method" : "token.cls");
    if (!is_call && ((token >> 24 != TABLE_TYPE_SPEC && token >> 24 != TABLE_MEMBER_REF) ||
                     !may_hide_enum(reading->handles, handle)))
        return;
    struct subject subject = subject_of(reading, is_call ? NUMBER_METHOD : NUMBER_CLASS, handle, NULL);
    subject.type_specs[0] = row_blob(&answer->value, "token.type_spec");
    subject.type_specs[1] = row_blob(&answer->value, "token.method_spec");
    uint64_t context = row_number(&answer->key, "token.context");
    subject.owner = owner_of(reading, context);
    subject.exact = context & ~(uint64_t)CONTEXT_OF_CLASS;
    // The owner's name may hide an enum as well.
    subject.written[0] = handles_name(reading->handles, token_number(subject.exact, 0));
    if (reading->in_runtime && subject.type_specs[is_call].size == 0)
        return;
    if (!is_call && has_array_of_value_type(subject.type_specs[0]))
        subject.detail = inlinee_with(reading, row_number(&answer->key, "token.scope"), token);
    add(reading, handle, subject);
}

static void read_literal(struct reading *reading, const struct answer *answer)
{
    struct subject subject = usual_subject(reading, answer);
    subject.content = handles_content(reading->handles, row_number(&answer->key, "module"),
                                      (uint32_t)row_number(&answer->key, "token"));
    add_each(reading, answer, subject);
}

static void read_class_flag(struct reading *reading, const struct answer *answer)
{
    uint64_t address = row_number(&answer->value, "address.target");
    uint64_t offset = reading->in_runtime ? (uint64_t)(int32_t)row_number(&answer->value, "offset") : 0;
    add(reading, address != 0 ? address + offset : 0, usual_subject(reading, answer));
}

// The code has a half as a signed or an unsigned number. The whole may be the address of a frozen object.
static void add_value(struct reading *reading, uint64_t value, struct subject subject)
{
    const uint64_t parts[] = {value, (uint32_t)value, (uint64_t)(int32_t)value, value >> 32,
                              (uint64_t)(int32_t)(value >> 32)};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        subject.reach = i == 0 && value > UINT32_MAX && reading->in_runtime ? DATA_REACH : 0;
        subject.detail = parts[i] == value ? "" : i < 3 ? "its lower half" : "its upper half";
        if (parts[i] > LEAST_NAMED_VALUE && -parts[i] > LEAST_NAMED_VALUE)
            add(reading, parts[i], subject);
    }
}

static void read_value(struct reading *reading, const struct answer *answer)
{
    struct span content = row_number(&answer->value, "result") ? row_blob(&answer->value, "content") : (struct span){0};
    if (content.size != sizeof(uint32_t) && content.size != sizeof(uint64_t))
        return;
    struct subject subject = usual_subject(reading, answer);
    // What lies in the assembly's image is the same in every run.
    if (handles_content(reading->handles, subject.known.handle, 0) != NULL)
        return;
    add_value(reading,
              content.size == sizeof(uint32_t) ? (uint64_t)(int32_t)load_u32(content.bytes) : load_u64(content.bytes),
              subject);
}

static void read_object(struct reading *reading, const struct answer *answer)
{
    add(reading, reading->in_runtime ? row_number(&answer->key, "object") : 0, usual_subject(reading, answer));
}

static void read_guard(struct reading *reading, const struct answer *answer)
{
    uint64_t guard = row_number(&answer->value, "cookie");
    read_plainly(reading, answer);
    add(reading, reading->handles->has_steady_guard ? steady_stack_guard(guard) : guard,
        usual_subject(reading, answer));
}

static void read_scoped(struct reading *reading, const struct answer *answer)
{
    struct subject subject = usual_subject(reading, answer);
    subject.scope = subject.known.handle;
    add_each(reading, answer, subject);
}

static bool compiles_stub(const struct handles *handles)
{
    struct packet packet = packet_named(handles->layout, handles->context, "getJitFlags");
    struct row answer = packet_value(&packet, 0), flags = row_element(&answer, "flags", 0);
    return row_is(&flags, "flags", "IL_STUB");
}

// The runtime writes addresses into the IL of its stubs, and reflection writes pointers into that of dynamic methods.
static void read_made_il(struct reading *reading, const struct answer *answer)
{
    struct method_definition definition;
    bool is_stub = compiles_stub(reading->handles);
    if (!is_stub && !(definition_of_compiled(&reading->handles->context->notes, &definition) && definition.token == 0))
        return;
    struct span il = row_blob(&answer->value, "info.il");
    struct instruction load, next;
    for (size_t at = 0; at < il.size && il_decode(il, at, &load); at = load.end) {
        if (load.operand == OPERAND_INT64 &&
            (is_stub || (il_decode(il, load.end, &next) && strcmp(next.name, "conv.i") == 0)))
            add(reading, load_u64(load.operand_bytes), usual_subject(reading, answer));
    }
}

// Its subject is the first class, method or field of the question.
static void read_any(struct reading *reading, const struct answer *answer)
{
    const char *about = "";
    const struct record_layout *key = answer->key.layout, *value = answer->value.layout;
    for (uint32_t i = 0; about[0] == '\0' && i < key->varying_count; i++)
        if (key->varying[i].kind <= FIELD_CLASS)
            about = handles_signature(reading->handles, load_u64(answer->key.bytes + key->varying[i].offset));
    for (uint32_t i = 0; i < value->varying_count; i++) {
        struct varying_field field = value->varying[i];
        if (field.kind <= FIELD_CLASS)
            add(reading, load_u64(answer->value.bytes + field.offset),
                (struct subject){
                    {0, NUMBER_OTHER, .name = value->fields[field.index].name}, reading->packet, .detail = about});
    }
}

#define ADDRESS SUBJECTS_ADDRESSES
#define OTHER_HELPER(name) .role = (name), .read = read_other_helper
static const struct source sources[] = {
    {ADDRESS, "getHelperFtn", {"entry.target", "result", "indirection"}, .read = read_helper},
    {ADDRESS, "getReadyToRunHelper", {"lookup.target"}, .read = read_made_helper},
    {ADDRESS, "getReadyToRunDelegateCtorHelper", {"lookup.constant.target"}, .read = read_made_helper},
    {ADDRESS, "getFunctionEntryPoint", {"entry.target"}, NUMBER_ENTRY, .handle = "method"},
    {ADDRESS, "getFunctionFixedEntryPoint", {"entry.target"}, NUMBER_ENTRY, .handle = "method"},
    {ADDRESS, "getAddressOfPInvokeTarget", {"entry.target"}, NUMBER_ENTRY, .handle = "method"},
    {ADDRESS,
     "getCallInfo",
     {"info.inst_param_lookup.target", "info.stub_lookup.runtime.signature"},
     NUMBER_OTHER,
     "token.method",
     "lookup of",
     read_call},
    {ADDRESS, "embedGenericHandle", .read = read_generic_handle},
    {ADDRESS, "embedClassHandle", {"result", "indirection"}, NUMBER_CLASS, .handle = "cls"},
    {ADDRESS, "embedMethodHandle", {"result", "indirection"}, NUMBER_MEMBER, .handle = "method"},
    {ADDRESS, "embedModuleHandle", {"result", "indirection"}, NUMBER_OTHER, .role = "a module"},
    {ADDRESS, "getFieldInfo", {"info.lookup.target"}, NUMBER_FIELD, "token.field", "static", read_field},
    {ADDRESS, "getArrayInitializationData", {"result"}, NUMBER_FIELD, "field", "static", read_field},
    {ADDRESS, "constructStringLiteral", {"literal"}, NUMBER_DATA, NULL, "a literal", read_literal},
    {ADDRESS, "emptyStringLiteral", {"literal"}, NUMBER_DATA, .role = "\"\""},
    {ADDRESS, "getRuntimeTypePointer", {"result"}, NUMBER_DATA, "cls", .role = "typeof"},
    {ADDRESS, "getStaticFieldContent", {0}, NUMBER_VALUE, "field", "value of", read_value},
    {ADDRESS, "getObjectType", {0}, NUMBER_OTHER, "result", "a frozen", read_object},
    {ADDRESS, "getIsClassInitedFlagAddress", {0}, NUMBER_OTHER, "cls", "initialised flag of", read_class_flag},
    {ADDRESS, "getStaticBaseAddress", {"address.target"}, NUMBER_OTHER, "cls", .role = "statics of"},
    {ADDRESS, "getClassStaticDynamicInfo", {"result"}, NUMBER_OTHER, "cls", .role = "statics of"},
    {ADDRESS, "getClassThreadStaticDynamicInfo", {"result"}, NUMBER_OTHER, "cls", .role = "thread statics of"},
    {ADDRESS, "getClassModuleIdForStatics", {"result", "indirection"}, NUMBER_OTHER, .role = "a module's statics"},
    {ADDRESS,
     "getThreadLocalStaticBlocksInfo",
     {"info.tls_index_object", "info.thread_vars_section"},
     NUMBER_OTHER,
     .role = "thread statics"},
    {ADDRESS, "getThreadLocalStaticBlocksInfo", {"info.tls_get_addr"}, OTHER_HELPER("__tls_get_addr")},
    {ADDRESS, "getThreadLocalStaticInfo_NativeAOT", {"info.tls_get_addr.target"}, OTHER_HELPER("__tls_get_addr")},
    {ADDRESS, "getThreadLocalStaticInfo_NativeAOT", {"info.root_object.target"}, OTHER_HELPER("thread statics")},
    {ADDRESS, "getThreadLocalStaticInfo_NativeAOT", {"info.slow_base.target"}, OTHER_HELPER("making thread statics")},
    {ADDRESS,
     "getAddrOfCaptureThreadGlobal",
     {"result", "indirection"},
     NUMBER_OTHER,
     .role = "flag to stop for the GC"},
    {ADDRESS, "getGSCookie", {"cookie_address"}, NUMBER_OTHER, NULL, "stack guard", read_guard},
    {ADDRESS, "getAsyncResumptionStub", {"result", "entry"}, NUMBER_OTHER, .role = "resumption stub"},
    {ADDRESS, "allocPgoInstrumentationBySchema", {"data"}, NUMBER_DATA, "method", .role = "profile of"},
    {SUBJECTS_OTHER_ANSWERS, "compileMethod", {0}, NUMBER_OTHER, NULL, "an address in the IL", read_made_il},
    {SUBJECTS_STATIC_OFFSETS,
     "getFieldInfo",
     {"info.offset"},
     NUMBER_FIELD,
     "token.field",
     "static",
     read_static_offset},
    {SUBJECTS_CLASS_IDS, "getClassDomainID", {"result"}, NUMBER_OTHER, "cls", .role = "id of"},
    {SUBJECTS_THREAD_INDEXES, "getThreadLocalFieldInfo", {"result"}, NUMBER_OTHER, "field", .role = "thread index of"},
    {SUBJECTS_SLOT_GROUPS, "getMethodVTableOffset", {"indirection"}, NUMBER_OTHER, "method", "slots", read_scoped},
    {SUBJECTS_SLOTS, "getMethodVTableOffset", {"after_indirection"}, NUMBER_OTHER, "method", "slot", read_scoped},
    {SUBJECTS_ARRAY_TOKENS, "resolveToken", .read = read_array_token},
};

static void read_packet(struct reading *reading, unsigned id)
{
    const struct handles *handles = reading->handles;
    answer_reader *read = reading->source->read != NULL ? reading->source->read : read_plainly;
    struct packet packet = packet_numbered(handles->layout, handles->context, id);
    reading->packet = packet.layout->name;
    for (uint32_t i = 0; i < packet.map.count; i++)
        read(reading, &(struct answer){packet_key(&packet, i), packet_value(&packet, i)});
    struct later_answer later;
    struct answer answer = {{&packet.layout->key, .pool = packet.pool}, {&packet.layout->value, .pool = packet.pool}};
    for (struct span rest = handles->context->notes.sections[NOTE_LATER_ANSWERS];
         packet.map.count > 0 &&
         layout_next_later_answer(handles->layout, &rest, &later, &answer.key.bytes, &answer.value.bytes);)
        if (later.map_id == id && !later.threw)
            read(reading, &answer);
}

// 0 for a packet that the version lacks.
static unsigned packet_id_of(const struct interface_layout *layout, size_t source)
{
    static const struct interface_layout *known_layout;
    static unsigned ids[COUNT_OF(sources)];
    for (size_t i = 0; known_layout != layout && i < COUNT_OF(sources); i++) {
        struct packet packet = packet_named(layout, &(struct context){0}, sources[i].packet);
        ids[i] = packet.layout != NULL ? (unsigned)(packet.layout - layout->packets) : 0;
    }
    known_layout = layout;
    return ids[source];
}

void subjects_read(struct handles *handles, enum subject_list list, struct subjects *subjects)
{
    static const struct source any = {SUBJECTS_OTHER_ANSWERS, .read = read_any};
    const struct interface_layout *layout = handles->layout;
    struct reading reading = {handles, subjects, &any, .in_runtime = handles->in_runtime};
    for (unsigned id = 0; list == SUBJECTS_OTHER_ANSWERS && id < MAP_ID_COUNT; id++)
        if (layout->packets[id].name != NULL && !packet_is_result(id))
            read_packet(&reading, id);
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        reading.source = &sources[i];
        if (sources[i].list == list && packet_id_of(layout, i) != 0)
            read_packet(&reading, packet_id_of(layout, i));
    }
}
