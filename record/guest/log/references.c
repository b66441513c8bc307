#include "record/guest/log/references.h"

enum {
    TYPICAL_COUNT = 64,
    SMALLEST_HANDLE = 8,
};

bool references_meet(struct references *references, uint64_t handle)
{
    struct number_slot *slot = number_table_search(&references->met, handle);
    return handle >= SMALLEST_HANDLE && slot->number == 0 && number_table_fill(&references->met, slot, handle, 1);
}

void references_add_fingerprint(struct references *references, uint64_t fingerprint)
{
    region_append(&references->fingerprints, &fingerprint, sizeof fingerprint);
}

// A compile has few modules.
static uint16_t place_of_module(struct region *modules, const struct description *description)
{
    static const struct stored_module in_memory;
    const struct stored_module *module = description->module != NULL ? description->module : &in_memory;
    const char *assembly = description_assembly(description);
    uint16_t place = 0;
    for (size_t at = 0; at < modules->size && !modules->failed; place++) {
        const char *name = (const char *)modules->bytes + at + sizeof *module;
        if (guid_equal((const struct guid *)(modules->bytes + at), &module->id) && strcmp(name, assembly) == 0)
            return place;
        at += sizeof *module + strlen(name) + 1;
    }
    region_append(modules, module, sizeof *module);
    region_append(modules, assembly, strlen(assembly) + 1);
    return place;
}

void references_add_method(struct references *references, method_handle method, const struct description *description,
                           bool is_stored)
{
    references_add_fingerprint(references, description->fingerprint);
    if (!is_stored)
        return;
    struct stored_method_name name = {method, description->name.parts};
    region_append(&references->method_names, &name, sizeof name);
    region_append(&references->method_names, description->name.text, name.parts.length + 1);
    struct stored_definition definition = {method, description->token,
                                           place_of_module(&references->modules, description)};
    region_append(&references->definitions, &definition, sizeof definition);
    region_append(&references->definitions, description_signature(description), description->signature_size);
}

void references_add_class(struct references *references, class_handle class, const struct description *description,
                          bool is_stored)
{
    references_add_fingerprint(references, description->fingerprint);
    if (!is_stored)
        return;
    region_append(&references->class_names, &class, sizeof class);
    region_append(&references->class_names, description->name.text, description->size);
}

bool references_begin(struct references *references, method_handle method, const struct description *description,
                      bool is_async)
{
    region_empty(&references->method_names);
    region_empty(&references->definitions);
    region_empty(&references->modules);
    region_empty(&references->class_names);
    region_empty(&references->fingerprints);
    if (!number_table_reset(&references->met, TYPICAL_COUNT))
        return false;
    references_meet(references, method);
    references_add_method(references, method, description, true);
    if (is_async && !references->definitions.failed) {
        references->definitions.size--;
        region_append(&references->definitions, ":async", sizeof ":async");
    }
    return true;
}

bool references_fill_notes(const struct references *references, struct notes *notes)
{
    notes->sections[NOTE_METHOD_NAMES] = region_contents(&references->method_names);
    notes->sections[NOTE_DEFINITIONS] = region_contents(&references->definitions);
    notes->sections[NOTE_MODULES] = region_contents(&references->modules);
    notes->sections[NOTE_CLASS_NAMES] = region_contents(&references->class_names);
    return !(references->met.memory.failed || references->method_names.failed || references->definitions.failed ||
             references->modules.failed || references->class_names.failed || references->fingerprints.failed);
}
