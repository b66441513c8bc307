#include "record/guest/log/references.h"

enum {
    TYPICAL_COUNT = 64,
    KIND_SHIFT = 60,
};

static uint64_t key_of(enum reference_kind kind, uint64_t handle)
{
    return handle ^ (uint64_t)kind << KIND_SHIFT;
}

static bool is_new(struct references *references, uint64_t key)
{
    struct number_slot *slot = number_table_search(&references->met, key);
    return slot->number == 0 && number_table_fill(&references->met, slot, key, 1);
}

bool references_have_met(struct references *references, enum reference_kind kind, uint64_t handle)
{
    return number_table_search(&references->met, key_of(kind, handle))->number != 0;
}

void references_meet(struct references *references, enum reference_kind kind, uint64_t handle)
{
    if (handle == 0 || !is_new(references, key_of(kind, handle)))
        return;
    name_cache_prefetch_slot(handle);
    region_append(&references->queue, &(struct reference){kind, handle}, sizeof(struct reference));
}

void references_prefetch(const struct references *references)
{
    const struct reference *queue = (const void *)references->queue.bytes;
    for (size_t i = references->taken / sizeof *queue; i < references->queue.size / sizeof *queue; i++)
        name_cache_prefetch(queue[i].handle);
}

bool references_next(struct references *references, struct reference *reference)
{
    if (references->taken == references->queue.size)
        return false;
    memcpy(reference, references->queue.bytes + references->taken, sizeof *reference);
    references->taken += sizeof *reference;
    return true;
}

static void add_fingerprint(struct references *references, uint64_t fingerprint)
{
    region_append(&references->fingerprints, &fingerprint, sizeof fingerprint);
}

bool references_meet_token(struct references *references, uint64_t owner, uint32_t token)
{
    return is_new(references, token_number(owner, token));
}

void references_add_content(struct references *references, uint64_t owner, uint32_t token, struct span bytes)
{
    struct stored_content content = {owner, token, (uint32_t)bytes.size, hash_64(bytes.bytes, bytes.size)};
    add_fingerprint(references, content.hash);
    if (references->is_lean)
        return;
    region_append(&references->contents, &content, sizeof content);
    region_append(&references->contents, bytes.bytes,
                  bytes.size < CONTENT_HEAD_LIMIT ? bytes.size : CONTENT_HEAD_LIMIT);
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

static void store_method(struct references *references, method_handle method, const struct description *description)
{
    struct stored_method_name name = {method, description->name.parts};
    region_append(&references->method_names, &name, sizeof name);
    region_append(&references->method_names, description->name.text, name.parts.length + 1);
    struct stored_definition definition = {method, description->token,
                                           place_of_module(&references->modules, description)};
    region_append(&references->definitions, &definition, sizeof definition);
    region_append(&references->definitions, description_signature(description), description->signature_size);
}

void references_add(struct references *references, struct reference reference, const struct description *description)
{
    add_fingerprint(references, description->fingerprint);
    if (reference.kind == REFERENCE_CALLEE && references->is_lean) {
        references->lacks_module |= description->module == NULL;
        if (description->module != NULL)
            region_append(&references->fingerprints, &description->module->id, sizeof description->module->id);
    } else if (reference.kind == REFERENCE_CALLEE) {
        store_method(references, reference.handle, description);
    } else if (!references->is_lean) {
        struct region *names = reference.kind == REFERENCE_CLASS ? &references->class_names : &references->member_names;
        // Of a method, the signature: the JIT's name is the same for some instantiations.
        const char *name =
            description->signature_size > 0 ? description_signature(description) : description->name.text;
        region_append(names, &reference.handle, sizeof reference.handle);
        region_append(names, name, strlen(name) + 1);
    }
}

bool references_begin(struct references *references, method_handle method, const struct description *description,
                      bool is_async, bool is_lean)
{
    region_empty(&references->queue);
    region_empty(&references->method_names);
    region_empty(&references->definitions);
    region_empty(&references->modules);
    region_empty(&references->class_names);
    region_empty(&references->member_names);
    region_empty(&references->contents);
    region_empty(&references->fingerprints);
    references->is_lean = is_lean;
    references->lacks_module = false;
    if (!number_table_reset(&references->met, TYPICAL_COUNT))
        return false;
    references_meet(references, REFERENCE_CALLEE, method);
    references->taken = references->queue.size;
    references_add(references, (struct reference){REFERENCE_CALLEE, method}, description);
    if (is_lean)
        store_method(references, method, description);
    if (is_async)
        references_mark_async(references);
    return true;
}

void references_mark_async(struct references *references)
{
    if (references->definitions.failed)
        return;
    references->definitions.size--;
    region_append(&references->definitions, ":async", sizeof ":async");
}

bool references_fill_notes(const struct references *references, struct notes *notes)
{
    notes->sections[NOTE_METHOD_NAMES] = region_contents(&references->method_names);
    notes->sections[NOTE_DEFINITIONS] = region_contents(&references->definitions);
    notes->sections[NOTE_MODULES] = region_contents(&references->modules);
    notes->sections[NOTE_CLASS_NAMES] = region_contents(&references->class_names);
    notes->sections[NOTE_MEMBER_NAMES] = region_contents(&references->member_names);
    notes->sections[NOTE_CONTENTS] = region_contents(&references->contents);
    return !(references->member_names.failed || references->contents.failed || references->met.memory.failed ||
             references->queue.failed || references->method_names.failed || references->definitions.failed ||
             references->modules.failed || references->class_names.failed || references->fingerprints.failed);
}
