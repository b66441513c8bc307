#include "record/guest/names/modules.h"

#include <stdlib.h>

#include "shared/base/system.h"

enum {
    BUCKET_COUNT = 251,
    // Enough of the root to cover the offsets and sizes of the streams.
    ROOT_SAMPLE_SIZE = 96,
};

// An assembly can be unloaded and another put in its place, so an entry keeps copies by which to recognise it.
struct known_module {
    struct known_module *next;
    const char *name_address;
    bool has_metadata;
    struct module module;
    uint8_t root[ROOT_SAMPLE_SIZE];
    const uint8_t *version_id_address;
    char name[];
};

// Never held across a call to the runtime, which may start another compile.
static struct lock lock;
static struct known_module *buckets[BUCKET_COUNT];

// The root comes before the name, so the search stays inside the image, which the caller keeps loaded.
static bool find_root(struct known_module *known, const struct mapping *mapping)
{
    const uint8_t *name = (const uint8_t *)known->name_address;
    struct metadata *metadata = &known->module.metadata;
    for (size_t back = (uintptr_t)name % 4 + ROOT_SAMPLE_SIZE; back <= (uintptr_t)name - mapping->start; back += 4) {
        const uint8_t *root = name - back;
        if (memcmp(root, METADATA_OPENING, METADATA_OPENING_SIZE) == 0 &&
            metadata_open(metadata, (struct span){root, mapping->end - (uintptr_t)root}) &&
            metadata_assembly_name(metadata) == known->name_address)
            return true;
    }
    return false;
}

void module_take_ids(struct module *module, const struct image *image)
{
    const uint8_t *id = metadata_version_id(&module->metadata);
    if (id == NULL)
        return;
    memcpy(&module->ids.id, id, sizeof module->ids.id);
    // The file may have been replaced since it was loaded.
    const uint8_t *images_id = image != NULL ? metadata_version_id(&image->metadata) : NULL;
    if (images_id != NULL && memcmp(images_id, id, sizeof module->ids.id) == 0 && image->has_portable_pdb)
        memcpy(module->ids.pdb_id, image->pdb_id, sizeof module->ids.pdb_id);
}

// An image is mapped whole, or section by section from a file.
static void find_ids(struct known_module *known, const struct mapping *mapping)
{
    struct assembly_file file;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (image_open(&file.image, (struct span){(const uint8_t *)mapping->start, mapping->end - mapping->start})) {
        module_take_ids(&known->module, &file.image);
    } else if (assembly_file_open(&file, mapping->path, known->name)) {
        module_take_ids(&known->module, &file.image);
        assembly_file_close(&file);
    } else {
        module_take_ids(&known->module, NULL);
    }
}

static bool inspect_mapping(const struct mapping *mapping, void *state)
{
    struct known_module *known = state;
    // Reflection.Emit keeps its metadata in pieces on the heap.
    bool is_heap = mapping->writable && !mapping->shared && !mapping->is_file;
    if (mapping->start > (uintptr_t)known->name_address || !mapping->readable || is_heap)
        return false;
    known->has_metadata = find_root(known, mapping);
    if (known->has_metadata)
        find_ids(known, mapping);
    if (known->has_metadata && mapping->is_file)
        known->module.folder = strndup(mapping->path, (size_t)(strrchr(mapping->path, '/') - mapping->path));
    return false;
}

static struct known_module *discover(const char *assembly_name)
{
    size_t name_size = strlen(assembly_name) + 1;
    struct known_module *known = calloc(1, sizeof *known + name_size);
    if (known == NULL)
        return NULL;
    memcpy(known->name, assembly_name, name_size);
    known->name_address = assembly_name;
    if (!mappings_visit((uintptr_t)assembly_name, inspect_mapping, known)) {
        free(known); // out of descriptors, perhaps only for now
        return NULL;
    }
    if (known->has_metadata) {
        memcpy(known->root, known->module.metadata.root, sizeof known->root);
        known->version_id_address = metadata_version_id(&known->module.metadata);
        enums_learn(&known->module);
    }
    return known;
}

// Each comparison vouches for the memory that the next one reads.
static bool is_current(const struct known_module *known)
{
    if (strcmp(known->name, known->name_address) != 0)
        return false;
    return !known->has_metadata ||
           (memcmp(known->root, known->module.metadata.root, sizeof known->root) == 0 &&
            (known->version_id_address == NULL ||
             memcmp(&known->module.ids.id, known->version_id_address, sizeof known->module.ids.id) == 0));
}

static struct known_module *find_or_discover(const char *assembly_name)
{
    struct known_module **link = &buckets[(uintptr_t)assembly_name % BUCKET_COUNT];
    while (*link != NULL && (*link)->name_address != assembly_name)
        link = &(*link)->next;
    struct known_module *old = *link;
    if (old != NULL && is_current(old))
        return old;
    struct known_module *known = discover(assembly_name);
    if (known == NULL)
        return NULL;
    *link = known;
    if (old != NULL) {
        known->next = old->next;
        free(old->module.folder);
        free(old);
    }
    return known;
}

const struct module *module_of_assembly(const char *assembly_name)
{
    lock_take(&lock);
    const struct known_module *known = find_or_discover(assembly_name);
    lock_release(&lock);
    return known != NULL && known->has_metadata ? &known->module : NULL;
}

void modules_restart(void)
{
    lock = (struct lock){0};
    memset((void *)buckets, 0, sizeof buckets);
    enums_restart();
}
