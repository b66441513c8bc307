#include "record/guest/names/modules.h"

#include <stdlib.h>
#include <strings.h>

#include "shared/base/system.h"

enum {
    BUCKET_COUNT = 256,
    FORWARDING_LIMIT = 8,
};

// An enum, or an outermost type that has moved to another assembly.
struct listed_type {
    uint64_t name_hash; // 0 in a free slot
    struct assembly *moved_to;
    enum element_type underlying;
};

// It holds no pointer into metadata, so the assembly may be unloaded at any time.
struct assembly {
    struct assembly *next;
    struct listed_type *types; // NULL until they are read
    size_t slot_count;
    unsigned last_search; // `modules_learnt` when its file was last looked for
    char name[];
};

static struct lock lock;
static struct assembly *buckets[BUCKET_COUNT]; // by the length of the name, since its letter case does not count
static unsigned modules_learnt;

void enums_restart(void)
{
    lock = (struct lock){0};
    memset((void *)buckets, 0, sizeof buckets);
}

static struct assembly *assembly_named(const char *name)
{
    size_t length = strlen(name);
    struct assembly **link = &buckets[length % BUCKET_COUNT];
    while (*link != NULL && strcasecmp((*link)->name, name) != 0)
        link = &(*link)->next;
    if (*link == NULL && (*link = calloc(1, sizeof **link + length + 1)) != NULL)
        memcpy((*link)->name, name, length + 1);
    return *link;
}

struct type_key {
    uint64_t whole;
    uint64_t outermost;
    struct token scope;
};

static struct type_key key_of(const struct metadata *metadata, struct token type)
{
    struct type_key key = {.scope = type};
    for (int depth = 0; depth < METADATA_DEPTH_LIMIT && key.scope.table == type.table; depth++) {
        struct type_name name = metadata_type_name(metadata, key.scope);
        key.outermost = (3 * hash_64(name.space, strlen(name.space)) + hash_64(name.name, strlen(name.name))) | 1;
        key.whole = 6 * key.whole + key.outermost;
        key.scope = name.outer;
    }
    return key;
}

static struct listed_type *slot_of(const struct assembly *assembly, uint64_t name_hash)
{
    for (size_t i = name_hash % assembly->slot_count;; i = (i + 1) % assembly->slot_count)
        if (assembly->types[i].name_hash == name_hash || assembly->types[i].name_hash == 0)
            return &assembly->types[i];
}

static size_t count_enums(const struct metadata *metadata)
{
    size_t count = 0;
    for (uint32_t row = 1; row <= metadata->tables[TABLE_TYPE_DEF].count; row++)
        count += metadata_enum_type(metadata, row) != ELEMENT_NONE;
    return count;
}

static void list_types(const struct metadata *metadata, struct assembly *assembly)
{
    free(assembly->types);
    assembly->slot_count = 2 * (count_enums(metadata) + metadata->tables[TABLE_EXPORTED_TYPE].count) + 1;
    assembly->types = calloc(assembly->slot_count, sizeof *assembly->types);
    if (assembly->types == NULL)
        return;
    for (uint32_t row = 1; row <= metadata->tables[TABLE_TYPE_DEF].count; row++) {
        struct listed_type type = {.underlying = metadata_enum_type(metadata, row)};
        if (type.underlying != ELEMENT_NONE) {
            type.name_hash = key_of(metadata, (struct token){TABLE_TYPE_DEF, row}).whole;
            *slot_of(assembly, type.name_hash) = type;
        }
    }
    for (uint32_t row = 1; row <= metadata->tables[TABLE_EXPORTED_TYPE].count; row++) {
        struct type_key key = key_of(metadata, (struct token){TABLE_EXPORTED_TYPE, row});
        if (key.whole == key.outermost && key.scope.table == TABLE_ASSEMBLY_REF)
            *slot_of(assembly, key.whole) = (struct listed_type){
                .name_hash = key.whole, .moved_to = assembly_named(metadata_reference_name(metadata, key.scope.row))};
    }
}

void enums_learn(const struct module *module)
{
    lock_take(&lock);
    modules_learnt++;
    struct assembly *assembly = assembly_named(metadata_assembly_name(&module->metadata));
    if (assembly != NULL)
        list_types(&module->metadata, assembly);
    lock_release(&lock);
}

static bool has_types(struct assembly *assembly, const char *likely_folder)
{
    if (assembly->types == NULL && assembly->last_search != modules_learnt) {
        assembly->last_search = modules_learnt;
        struct assembly_file file;
        if (assembly_file_find(&file, assembly->name, likely_folder)) {
            list_types(&file.image.metadata, assembly);
            assembly_file_close(&file);
        }
    }
    return assembly->types != NULL;
}

enum element_type enums_underlying_type(const struct module *module, struct token type)
{
    const struct metadata *metadata = &module->metadata;
    if (type.table == TABLE_TYPE_DEF)
        return metadata_enum_type(metadata, type.row);
    struct type_key key = key_of(metadata, type);
    enum element_type underlying = ELEMENT_NONE;

    lock_take(&lock);
    struct assembly *assembly =
        assembly_named(key.scope.table == TABLE_ASSEMBLY_REF ? metadata_reference_name(metadata, key.scope.row)
                                                             : metadata_assembly_name(metadata));
    for (int hops = 0; hops < FORWARDING_LIMIT && assembly != NULL && has_types(assembly, module->folder); hops++) {
        underlying = slot_of(assembly, key.whole)->underlying;
        assembly = slot_of(assembly, key.outermost)->moved_to;
    }
    lock_release(&lock);
    return underlying;
}
