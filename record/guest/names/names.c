#include "record/guest/names/names.h"

#include "record/guest/names/name_cache.h"
#include "record/guest/names/signature.h"

enum {
    TOKEN_ROW_MASK = 0xffffff,
    JIT_FLAG_FROZEN_ALLOCATION = 1 << 9, // the runtime allows it only in code that it cannot unload
};

struct request {
    struct speller speller;
    const struct sig_info *signature;
};

// 0 for dynamic methods, stubs and the methods of arrays.
static uint32_t row_of(struct jit_info *runtime, method_handle method)
{
    return runtime->vt->get_method_def_from_method(runtime, method) & TOKEN_ROW_MASK;
}

// NULL when the method has no row in metadata that can be read.
static const struct module *module_of_method(const struct speller *speller, uint32_t *row)
{
    struct jit_info *runtime = speller->runtime;
    *row = row_of(runtime, speller->method);
    const char *assembly = *row != 0 ? runtime->vt->get_class_assembly_name(runtime, speller->owner) : NULL;
    const struct module *module = assembly != NULL ? module_of_assembly(assembly) : NULL;
    // Hot reload adds rows that the image lacks.
    return module != NULL && *row <= module->metadata.tables[TABLE_METHOD_DEF].count ? module : NULL;
}

static void spell_everything(void *argument)
{
    struct request *request = argument;
    struct speller *speller = &request->speller;
    speller->owner = speller->runtime->vt->get_method_class(speller->runtime, speller->method);
    speller->parts.class_end = spell_class(speller, speller->owner);
    speller->parts.class_arguments_end = spelled_length(speller);
    spell_text(speller, ":");
    spell_method_name(speller);
    speller->parts.method_end = spelled_length(speller);
    spell_method_arguments(speller);
    speller->parts.method_arguments_end = spelled_length(speller);

    uint32_t row;
    const struct module *module = module_of_method(speller, &row);
    if (module != NULL)
        spell_signature_from_blob(speller, module, metadata_method_signature(&module->metadata, row));
    else
        spell_signature_from_runtime(speller, request->signature);
    speller->parts.length = spelled_length(speller);
}

bool names_spell_method(struct jit_info *runtime, method_handle method, const struct sig_info *signature,
                        struct name_buffer *buffer, struct method_name *name)
{
    if (name_cache_find(method, name))
        return true;
    struct request request = {{.runtime = runtime, .buffer = buffer, .method = method}, signature};
    buffer->length = 0;
    if (!runtime->vt->run_with_error_trap(runtime, spell_everything, &request) || request.speller.out_of_memory)
        return false;
    buffer->text[buffer->length] = '\0';
    *name = (struct method_name){buffer->text, request.speller.parts};
    return true;
}

// Handles are reused once a dynamic method or a collectible assembly is gone. But code that stays keeps its callees.
static bool stays_for_good(struct jit_info *runtime, method_handle compiled, method_handle callee)
{
    struct jit_flags flags = {0};
    runtime->vt->get_jit_flags(runtime, &flags, sizeof flags);
    return (flags.flags & JIT_FLAG_FROZEN_ALLOCATION) != 0 && row_of(runtime, compiled) != 0 &&
           row_of(runtime, callee) != 0;
}

bool names_spell_callee(struct jit_info *runtime, method_handle compiled, method_handle callee,
                        struct name_buffer *buffer, struct method_name *name)
{
    if (!names_spell_method(runtime, callee, NULL, buffer, name))
        return false;
    if (name->text == buffer->text && stays_for_good(runtime, compiled, callee))
        name_cache_add(callee, name);
    return true;
}
