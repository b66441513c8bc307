// Describes methods and classes, without making the runtime load anything that the program would not.
#include "record/port/port.h"

struct request {
    struct speller speller; // first, so that its callbacks find the rest
    const struct capture *capture;
    struct description *description;
    bool wants_definition;
    bool is_located; // then the next three are known
    const char *assembly;
    const struct module *module; // NULL when the method has no row in metadata that can be read
    uint32_t row;                // 0 for dynamic methods, stubs and the methods of arrays
    struct sig_info signature;   // always its type arguments, and the rest unless that is spelled from `module`
    class_handle lone_argument;
    uint32_t token; // in the method's IL
};

static bool in_runtime(const struct capture *capture)
{
    return capture->setup->origin.host == HOST_RUNTIME;
}

const char *names_assembly(const struct capture *capture, method_handle method)
{
    struct jit_info *runtime = capture->runtime;
    class_handle owner = runtime->vt->get_method_class(runtime, method);
    if (runtime->vt->get_array_rank(runtime, owner) > 0)
        return "";
    if (in_runtime(capture) || COMPILERS_NAME_ASSEMBLIES) {
        const char *name = runtime_assembly_name(runtime, owner);
        return name != NULL ? name : "";
    }
    uint32_t row = runtime->vt->get_method_def_from_method(runtime, method) & TOKEN_ROW_MASK;
    char class_name[1024];
    char method_name[1024];
    runtime->vt->print_class_name(runtime, owner, class_name, sizeof class_name, NULL);
    runtime->vt->print_method_name(runtime, method, method_name, sizeof method_name, NULL);
    const struct module *module = row != 0 ? input_with_method(row, class_name, method_name) : NULL;
    return module != NULL ? metadata_assembly_name(&module->metadata) : "";
}

static void locate_method(struct request *request)
{
    struct speller *speller = &request->speller;
    struct jit_info *runtime = speller->runtime;
    if (request->is_located)
        return;
    request->is_located = true;
    speller->owner = runtime->vt->get_method_class(runtime, speller->method);
    uint32_t token = runtime->vt->get_method_def_from_method(runtime, speller->method);
    request->row = token & TOKEN_ROW_MASK;
    request->description->token = request->row != 0 ? token : 0;
    const struct capture *capture = request->capture;
    request->assembly =
        speller->method == capture->method->method ? capture->facts.assembly : names_assembly(capture, speller->method);
    const struct module *module = NULL;
    if (request->row != 0 && request->assembly[0] != '\0')
        module = (in_runtime(request->capture) ? module_of_assembly : input_named)(request->assembly);
    // Hot reload adds rows that the image lacks.
    request->module = module != NULL && request->row <= module->metadata.tables[TABLE_METHOD_DEF].count ? module : NULL;
}

static bool spell_type_variable(struct speller *speller, enum element_type element, uint32_t index)
{
    struct jit_info *runtime = speller->runtime;
    const struct sig_info *signature = &((struct request *)speller)->signature;
    if (element == ELEMENT_CLASS_VARIABLE)
        return spell_variable(speller, runtime->vt->get_type_instantiation_argument(runtime, speller->owner, index));
    return spell_variable(speller, index < signature->method_inst_count ? signature->method_inst[index] : 0);
}

uint32_t ask_parameter(struct jit_info *runtime, const struct sig_info *signature, arg_list_handle argument,
                       class_handle *class)
{
    *class = 0;
    uint32_t jit_type = runtime->vt->get_arg_type(runtime, signature, argument, class) &
                        ~(TYPE_MODIFIER_PINNED | TYPE_MODIFIER_COPY_WITH_HELPER);
    if (jit_type == JIT_TYPE_CLASS)
        *class = runtime->vt->get_arg_class(runtime, signature, argument);
    return jit_type;
}

static void spell_signature_from_runtime(struct speller *speller, const struct sig_info *signature)
{
    struct jit_info *runtime = speller->runtime;
    spell_text(speller, "(");
    arg_list_handle argument = signature->arguments;
    for (uint32_t i = 0; i < signature->argument_count; i++) {
        if (i > 0)
            spell_text(speller, ",");
        class_handle class;
        uint32_t jit_type = ask_parameter(runtime, signature, argument, &class);
        spell_jit_type_or_class(speller, jit_type, class);
        argument = runtime->vt->get_arg_next(runtime, argument);
    }
    spell_text(speller, ")");
    speller->parts.parameters_end = spelled_length(speller);
    if (signature->result_type != JIT_TYPE_VOID) {
        spell_text(speller, ":");
        spell_jit_type_or_class(speller, signature->result_type, signature->result_class);
    }
    spell_this(speller, signature->call_conv);
}

// Its type arguments, its parameters and its result.
static void spell_after_name(struct request *request)
{
    struct speller *speller = &request->speller;
    const struct module *module = request->module;
    const struct sig_info *signature = &request->signature;
    struct span blob = module != NULL ? metadata_method_signature(&module->metadata, request->row)
                                      : (struct span){signature->signature, signature->signature_size};
    for (uint32_t i = 0; i < signature->method_inst_count; i++) {
        spell_text(speller, i == 0 ? "[" : ",");
        spell_type(speller, signature->method_inst[i]);
    }
    spell_text(speller, signature->method_inst_count > 0 ? "]" : "");
    speller->parts.method_arguments_end = spelled_length(speller);
    // The signatures of stubs, of dynamic methods and of arrays' methods are made of loaded types. Those that come from
    // a TypeBuilder are not, and only the method that is being compiled has had its types loaded.
    bool could_load = request->row != 0 && speller->method != request->capture->method->method;
    if (in_runtime(request->capture) ? module != NULL || could_load : module != NULL && speller->exact)
        spell_signature_from_blob(speller, module, blob);
    else
        spell_signature_from_runtime(speller, signature);
}

static void end_text(struct speller *speller)
{
    spell_bytes(speller, "", 1);
}

static void spell_definition(struct request *request, struct name_parts name)
{
    struct speller *speller = &request->speller;
    speller->exact = true;
    spell_class(speller, speller->owner);
    spell_again(speller, name.class_arguments_end, name.method_end);
    spell_after_name(request);
    end_text(speller);
    request->description->signature_size = spelled_length(speller) - (name.length + 1);
    spell_text(speller, request->assembly);
    end_text(speller);
}

static void learn_signature(struct request *request)
{
    struct jit_info *runtime = request->speller.runtime;
    method_handle method = request->speller.method;
    if (method == request->capture->method->method) {
        request->signature = request->capture->method->arguments;
        return;
    }
    const struct module *module = in_runtime(request->capture) ? request->module : NULL;
    uint32_t arity = module != NULL ? signature_arity(metadata_method_signature(&module->metadata, request->row)) : 0;
    if (module == NULL || arity > 1) {
        // This loads the type of the result, as the JIT's question about the call has.
        runtime->vt->get_method_sig(runtime, method, &request->signature, 0);
    } else if (arity == 1) {
        request->lone_argument = runtime_lone_type_argument(runtime, method);
        request->signature = (struct sig_info){.method_inst_count = 1, .method_inst = &request->lone_argument};
    }
}

static void spell_method(void *argument)
{
    struct request *request = argument;
    struct speller *speller = &request->speller;
    struct jit_info *runtime = speller->runtime;
    locate_method(request);
    learn_signature(request);
    speller->parts.class_end = spell_class(speller, speller->owner);
    speller->parts.class_arguments_end = spelled_length(speller);
    spell_text(speller, ":");
    spell_printed(speller, runtime->vt->print_method_name, speller->method);
    speller->parts.method_end = spelled_length(speller);
    spell_after_name(request);
    speller->parts.length = spelled_length(speller);
    end_text(speller);
    request->description->name.parts = speller->parts;
    request->description->module = request->module != NULL ? &request->module->ids : NULL;
    if (request->wants_definition)
        spell_definition(request, speller->parts);
}

static void spell_lone_class(void *argument)
{
    struct request *request = argument;
    struct speller *speller = &request->speller;
    speller->exact = true;
    request->description->name.parts.class_end = spell_class(speller, speller->owner);
    request->description->name.parts.length = spelled_length(speller);
    end_text(speller);
}

// The runtime copies the whole of a field's name, whatever room it is told of.
static size_t print_field_name(struct jit_info *runtime, field_handle field, char *buffer, size_t capacity,
                               size_t *required)
{
    runtime->vt->print_field_name(runtime, field, NULL, 0, required);
    return *required <= capacity ? runtime->vt->print_field_name(runtime, field, buffer, capacity, required) : 0;
}

static void spell_member(struct speller *speller, class_handle owner, name_printer *print)
{
    speller->exact = true;
    spell_class(speller, owner);
    spell_text(speller, ":");
    spell_printed(speller, print, speller->method);
}

static void spell_field_name(void *argument)
{
    struct speller *speller = argument;
    spell_member(speller, speller->runtime->vt->get_field_class(speller->runtime, speller->method), print_field_name);
    end_text(speller);
}

static void spell_method_name(void *argument)
{
    struct request *request = argument;
    struct speller *speller = &request->speller;
    locate_method(request);
    spell_member(speller, speller->owner, speller->runtime->vt->print_method_name);
    if (request->module != NULL)
        spell_after_name(request);
    end_text(speller);
}

static void spell_token(void *argument)
{
    struct request *request = argument;
    locate_method(request);
    request->speller.exact = true;
    if (request->module != NULL)
        spell_instantiation_of_token(&request->speller, request->module, request->token);
    end_text(&request->speller);
}

static struct request new_request(const struct capture *capture, struct name_buffer *buffer,
                                  struct description *description)
{
    buffer->length = 0;
    *description = (struct description){0};
    return (struct request){.speller = {.runtime = capture->runtime,
                                        .buffer = buffer,
                                        .handle_structs_are_integers = HANDLE_STRUCT_IS_INTEGER,
                                        .spell_primitive = names_spell_primitive,
                                        .spell_variable = spell_type_variable},
                            .capture = capture,
                            .description = description,
                            .wants_definition = true};
}

static bool carry_out(struct request *request, trapped_function spell)
{
    struct speller *speller = &request->speller;
    if (!speller->runtime->vt->run_with_error_trap(speller->runtime, spell, request) || speller->out_of_memory)
        return false;
    struct description *description = request->description;
    description->name.text = speller->buffer->text;
    description->size = spelled_length(speller);
    description->fingerprint = hash_64(description->name.text, description->size);
    return true;
}

// Handles are reused once a dynamic method or a collectible assembly is gone, and by each thread of a compiler. But
// code that stays keeps all that it refers to, and the runtime allows frozen allocations only in such code.
static bool stays_for_good(const struct capture *capture)
{
    return in_runtime(capture) && (capture->jit_flags & JIT_FLAG_FROZEN_ALLOC_ALLOWED) != 0 && capture->own.token != 0;
}

// The JIT begins with these very questions. They are asked outside a trap, so that a type which fails to load ends the
// compile as it would have, and is not looked for a second time.
static void load_parameters_as_the_jit_will(struct request *request)
{
    struct jit_info *runtime = request->speller.runtime;
    const struct sig_info *signature = &request->capture->method->arguments;
    if (signature->argument_count == 0 || !in_runtime(request->capture))
        return;
    locate_method(request);
    arg_list_handle argument = signature->arguments;
    for (uint32_t i = 0; request->module == NULL && i < signature->argument_count; i++) {
        ask_parameter(runtime, signature, argument, &(class_handle){0});
        argument = runtime->vt->get_arg_next(runtime, argument);
    }
}

static void spell_short_name(void *argument)
{
    struct speller *speller = argument;
    struct jit_info *runtime = speller->runtime;
    spell_printed(speller, runtime->vt->print_class_name, runtime->vt->get_method_class(runtime, speller->method));
    spell_text(speller, ":");
    spell_printed(speller, runtime->vt->print_method_name, speller->method);
    end_text(speller);
}

const char *names_short_name(struct capture *capture)
{
    struct request request = new_request(capture, &capture->own_name, &capture->own);
    request.speller.method = capture->method->method;
    // The class of an array's method is not spelled as it is printed.
    return capture->facts.assembly[0] != '\0' && carry_out(&request, spell_short_name) ? capture->own.name.text : NULL;
}

void names_describe_compiled(struct capture *capture, bool wants_definition)
{
    static const char unknown[] = "?:?\0?:?\0";
    method_handle method = capture->method->method;
    if (!name_cache_find(method, &capture->own)) {
        struct request request = new_request(capture, &capture->own_name, &capture->own);
        request.wants_definition = wants_definition;
        request.speller.method = method;
        load_parameters_as_the_jit_will(&request);
        if (!carry_out(&request, spell_method))
            capture->own = (struct description){{unknown, {1, 1, 3, 3, 3, 3, 3}}, 4, sizeof unknown, .token = 0};
        else if (wants_definition && request.module != NULL && stays_for_good(capture))
            name_cache_add(method, &capture->own);
    }
    capture->facts.name = capture->own.name;
}

bool names_describe(struct capture *capture, struct reference reference, struct description *description)
{
    static const trapped_function spellers[] = {
        [REFERENCE_CALLEE] = spell_method,           [REFERENCE_CLASS] = spell_lone_class,
        [REFERENCE_INSTANTIATION] = spell_method,    [REFERENCE_FIELD] = spell_field_name,
        [REFERENCE_METHOD_NAME] = spell_method_name,
    };
    // The cache has a method's whole description or nothing.
    bool is_cacheable = reference.kind != REFERENCE_METHOD_NAME;
    if (is_cacheable && name_cache_find(reference.handle, description))
        return true;
    struct request request = new_request(capture, &capture->other_name, description);
    request.speller.method = request.speller.owner = reference.handle;
    if (!carry_out(&request, spellers[reference.kind]))
        return false;
    // A name without metadata is a poorer one, which must not become the method's own.
    if (is_cacheable && (spellers[reference.kind] != spell_method || request.module != NULL) && stays_for_good(capture))
        name_cache_add(reference.handle, description);
    return true;
}

bool names_describe_token(struct capture *capture, method_handle method, uint32_t token, bool needs_value_array,
                          struct description *description)
{
    struct request request = new_request(capture, &capture->other_name, description);
    request.speller.method = method;
    request.token = token;
    request.speller.seeks_value_array = needs_value_array;
    return carry_out(&request, spell_token) && description->name.text[0] != '\0' && !request.speller.seeks_value_array;
}
