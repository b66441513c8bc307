// Which methods a virtual call may lead to, as far as the code says. It is asked only while calls are followed, and so
// on one thread and of a runtime that may load types.
#include "record/port/apart.h"
#include "shared/metadata/opcodes.h"

enum {
    TOKEN_KIND_CLASS = 0x01,
    TOKEN_KIND_METHOD = 0x02,
    CONTEXT_IS_CLASS = 1,
    CLASS_LIMIT = 16, // below the one that the JIT knows the receiver to have
};

struct handle_set {
    uint64_t items[CLASS_LIMIT];
    uint32_t count; // 0 when they are not all known
};

// A module, as the runtime and as its metadata have it.
struct scope {
    struct jit_info *runtime;
    module_handle handle;
    const struct metadata *metadata; // or NULL
    class_handle context;
};

// By the question. It is empty until it is filled, so also after an exception. NULL when memory ran out.
static struct handle_set *remembered(uint64_t question, bool *is_new)
{
    static struct number_table places;
    static struct region sets;
    if (sets.size == 0 && !number_table_reset(&places, 0))
        return NULL;
    struct number_slot *slot = number_table_search(&places, question);
    uint32_t place = slot->number;
    *is_new = place == 0;
    if (*is_new) {
        region_append(&sets, &(struct handle_set){0}, sizeof(struct handle_set));
        place = (uint32_t)(sets.size / sizeof(struct handle_set));
        if (sets.failed || places.memory.failed || !number_table_fill(&places, slot, question, place))
            return NULL;
    }
    return (struct handle_set *)(void *)sets.bytes + (place - 1);
}

static struct scope scope_of(struct jit_info *runtime, module_handle handle, class_handle member)
{
    const char *assembly = runtime_assembly_name(runtime, member);
    const struct module *module = assembly != NULL ? module_of_assembly(assembly) : NULL;
    return (struct scope){runtime, handle, module != NULL ? &module->metadata : NULL, member};
}

static struct resolved_token resolve(const struct scope *scope, uint32_t token)
{
    struct resolved_token resolved = {scope->context | CONTEXT_IS_CLASS, scope->handle, token,
                                      .token_kind =
                                          token >> 24 == TABLE_TYPE_DEF ? TOKEN_KIND_CLASS : TOKEN_KIND_METHOD};
    scope->runtime->vt->resolve_token(scope->runtime, &resolved);
    return resolved;
}

// 0 if the runtime cannot say.
static method_handle method_in_class(struct jit_info *runtime, method_handle called, context_handle context,
                                     class_handle cls)
{
    struct devirtualization question = {called, cls, context, .virtual_token = NULL};
    return runtime->vt->resolve_virtual_method(runtime, &question) ? runtime_method_behind(runtime, question.method)
                                                                   : 0;
}

static void log_target(struct capture *capture, struct call_targets_key key, method_handle target)
{
    if (call_log_has(&capture->log, PACKET_CALL_TARGETS, &key))
        return;
    call_log_add(&capture->log, PACKET_CALL_TARGETS, ENTRY_EXTRA_ANSWER, RECORD(&key), RECORD(&target));
    references_meet(&capture->references, REFERENCE_CALLEE, target);
    if (target != 0)
        capture->setup->note_call(target);
}

static bool is_jumped_to(struct span il, size_t offset)
{
    struct instruction it;
    for (size_t at = 0; at < il.size && il_decode(il, at, &it); at = it.end)
        for (uint32_t i = 0, target; il_branch_target(il, &it, i, &target); i++)
            if (target == offset)
                return true;
    return false;
}

// False if the method may give the field anything but a new object of the class in `made`, which starts as 0.
static bool stores_only_new(const struct scope *scope, struct span il, uint32_t field, class_handle *made)
{
    struct instruction it, before = {.name = ""};
    for (size_t at = 0; at < il.size && il_decode(il, at, &it); before = it, at = it.end) {
        if (it.operand != OPERAND_TOKEN || load_u32(it.operand_bytes) != field || strcmp(it.name, "ldfld") == 0 ||
            strcmp(it.name, "ldsfld") == 0)
            continue;
        if (it.name[0] != 's' || strcmp(before.name, "newobj") != 0 || is_jumped_to(il, at))
            return false;
        class_handle cls = resolve(scope, load_u32(before.operand_bytes)).cls;
        if (*made != 0 && *made != cls)
            return false;
        *made = cls;
    }
    return true;
}

// Only constructors and `init` accessors may write a readonly field.
static class_handle class_in_field(const struct scope *scope, uint32_t field)
{
    const struct metadata *metadata = scope->metadata;
    uint32_t owner = metadata_owner(metadata, field & TOKEN_ROW_MASK, TYPE_FIELDS_COLUMN).row;
    uint32_t end = owner < metadata->tables[TABLE_TYPE_DEF].count
                       ? metadata_cell(metadata, TABLE_TYPE_DEF, owner + 1, TYPE_METHODS_COLUMN)
                       : metadata->tables[TABLE_METHOD_DEF].count + 1;
    class_handle made = 0;
    for (uint32_t row = metadata_cell(metadata, TABLE_TYPE_DEF, owner, TYPE_METHODS_COLUMN); row < end; row++) {
        const char *name = metadata_string(metadata, TABLE_METHOD_DEF, row, METHOD_NAME_COLUMN);
        struct method_info writer = {0};
        if ((name[0] == '.' || strstr(name, "set_") != NULL) &&
            scope->runtime->vt->get_method_info(scope->runtime, resolve(scope, TABLE_METHOD_DEF << 24 | row).method,
                                                &writer, 0) &&
            !stores_only_new(scope, (struct span){writer.il, writer.il_size}, field, &made))
            return 0;
    }
    return made;
}

// The virtual call for which the fields are visited.
static struct {
    method_handle method;
    context_handle context;
    bool is_of_interface;
} call;

static bool try_field_as_receiver(struct capture *capture, unsigned map_id, const void *key, const void *value)
{
    if (map_id != PACKET_GET_FIELD_INFO)
        return false;
    struct jit_info *runtime = capture->runtime;
    struct wire_resolved_token token = ((const struct get_field_info_key *)key)->token;
    const struct get_field_info_value *answer = value;
    if (!(answer->info.flags & FIELD_FLAG_FINAL) || answer->info.type != JIT_TYPE_CLASS ||
        token.token >> 24 != TABLE_FIELD)
        return true;
    bool is_new;
    struct handle_set *made = remembered(token.field, &is_new);
    if (made != NULL && is_new) {
        struct scope scope = scope_of(runtime, token.scope, token.cls);
        made->items[0] = scope.metadata != NULL ? class_in_field(&scope, token.token) : 0;
    }
    class_handle cls = made != NULL ? made->items[0] : 0;
    if (cls == 0 || (!call.is_of_interface &&
                     !runtime->vt->can_cast(runtime, cls, runtime->vt->get_method_class(runtime, call.method))))
        return true;
    method_handle target = method_in_class(runtime, call.method, call.context, cls);
    if (target != 0)
        log_target(capture, (struct call_targets_key){call.method, token.field, cls, 0}, target);
    return true;
}

static bool is_below(const struct metadata *metadata, uint32_t type_def, uint32_t ancestor)
{
    struct token type = {TABLE_TYPE_DEF, type_def};
    for (unsigned depth = 0; type.table == TABLE_TYPE_DEF && type.row != 0 && depth < METADATA_DEPTH_LIMIT; depth++)
        if ((type = metadata_base_type(metadata, type.row)).table == TABLE_TYPE_DEF && type.row == ancestor)
            return true;
    return false;
}

// What stands behind Type, Assembly and the other abstract classes of reflection.
static bool is_runtimes_own(const struct scope *scope, uint32_t type_def, class_handle declared)
{
    static const char start[] = "Runtime";
    const char *name = metadata_type_name(scope->metadata, (struct token){TABLE_TYPE_DEF, type_def}).name;
    return strncmp(name, start, strlen(start)) == 0 &&
           runtime_class_is_named(scope->runtime, declared, NULL, name + strlen(start));
}

static bool is_abstract(struct jit_info *runtime, class_handle cls)
{
    return runtime->vt->get_class_attribs(runtime, cls) & CLASS_FLAG_ABSTRACT;
}

// The declared class, and those below it in the assembly that has the method. The framework's abstract classes are
// there to be implemented elsewhere, so the classes beside them say nothing.
static struct handle_set find_classes(const struct capture *capture, class_handle declared, method_handle method)
{
    struct jit_info *runtime = capture->runtime;
    struct handle_set found = {{declared}, !is_abstract(runtime, declared)};
    class_handle owner = runtime->vt->get_method_class(runtime, method);
    struct sig_info signature = {0};
    runtime->vt->get_method_sig(runtime, method, &signature, 0);
    struct scope scope = scope_of(runtime, signature.scope, owner);
    if (scope.metadata == NULL)
        return (struct handle_set){0};
    bool is_framework = capture->setup->is_framework(runtime_assembly_name(runtime, owner));
    if (is_framework && found.count > 0)
        return found;
    if (runtime->vt->get_type_instantiation_argument(runtime, owner, 0) != 0)
        return (struct handle_set){0};
    uint32_t method_row = runtime->vt->get_method_def_from_method(runtime, method) & TOKEN_ROW_MASK;
    uint32_t owner_row = metadata_owner(scope.metadata, method_row, TYPE_METHODS_COLUMN).row;
    for (uint32_t row = 1; row <= scope.metadata->tables[TABLE_TYPE_DEF].count; row++) {
        if (!is_below(scope.metadata, row, owner_row) || (is_framework && !is_runtimes_own(&scope, row, declared)))
            continue;
        class_handle cls = resolve(&scope, TABLE_TYPE_DEF << 24 | row).cls;
        if (cls == declared || !runtime->vt->can_cast(runtime, cls, declared))
            continue;
        // A generic class has no code until it is instantiated.
        if (found.count == CLASS_LIMIT || runtime->vt->get_type_instantiation_argument(runtime, cls, 0) != 0)
            return (struct handle_set){0};
        if (!is_abstract(runtime, cls))
            found.items[found.count++] = cls;
    }
    return found;
}

// Those that only throw are left out.
static struct handle_set find_targets(const struct capture *capture, struct resolve_virtual_method_key question,
                                      method_handle inherited)
{
    struct jit_info *runtime = capture->runtime;
    struct handle_set classes = find_classes(capture, question.object_class, inherited), targets = {0};
    for (uint32_t i = 0; i < classes.count; i++) {
        method_handle target = method_in_class(runtime, question.virtual_method, question.context, classes.items[i]);
        struct method_info info = {0};
        if (target == 0 || !runtime->vt->get_method_info(runtime, target, &info, 0))
            return (struct handle_set){0};
        uint32_t at = 0;
        while (at < targets.count && targets.items[at] != target)
            at++;
        if (at == targets.count && il_may_return((struct span){info.il, info.il_size}))
            targets.items[targets.count++] = target;
    }
    return targets;
}

static bool has_stayed_virtual(struct capture *capture, method_handle method)
{
    return call_log_has(&capture->log, PACKET_GET_METHOD_VTABLE_OFFSET, &method);
}

// Within the framework, other calls than those of a class's own methods lead to a thousand more, mostly on side paths.
static bool is_worth_presuming(struct capture *capture, struct resolve_virtual_method_key question)
{
    return has_stayed_virtual(capture, question.virtual_method) &&
           (!capture->setup->is_framework(capture->facts.assembly) ||
            question.object_class == capture->runtime->vt->get_method_class(capture->runtime, capture->method->method));
}

// The JIT has asked which method the receiver's declared class has. Anything may override those of Object.
static void presume_targets(struct capture *capture, struct resolve_virtual_method_key question,
                            method_handle inherited)
{
    struct jit_info *runtime = capture->runtime;
    if (!is_worth_presuming(capture, question) ||
        runtime->vt->get_parent_type(runtime, runtime->vt->get_method_class(runtime, inherited)) == 0)
        return;
    bool is_new;
    struct handle_set *targets = remembered(hash_pair(question.virtual_method, question.object_class), &is_new);
    if (targets != NULL && is_new)
        *targets = find_targets(capture, question, inherited);
    for (uint32_t i = 0; targets != NULL && (i == 0 || i < targets->count); i++)
        log_target(capture, (struct call_targets_key){inherited, 0, question.object_class, i}, targets->items[i]);
}

bool capture_find_targets(struct capture *capture, unsigned map_id, const void *key, const void *value)
{
    if (map_id == PACKET_RESOLVE_VIRTUAL_METHOD) {
        const struct resolve_virtual_method_value *answer = value;
        if (answer->result)
            presume_targets(capture, *(const struct resolve_virtual_method_key *)key, answer->answer.method);
        return true;
    }
    if (map_id != PACKET_GET_CALL_INFO)
        return false;
    const struct get_call_info_value *answer = value;
    call.method = answer->info.method;
    call.context = answer->info.context;
    call.is_of_interface = answer->info.class_flags & CLASS_FLAG_INTERFACE;
    if (answer->info.kind == CALL_KIND_STUB ||
        (answer->info.kind == CALL_KIND_VTABLE && has_stayed_virtual(capture, call.method)))
        capture_visit_answers(capture, try_field_as_receiver);
    return true;
}
