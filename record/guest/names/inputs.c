// The assemblies that crossgen2 or ilc has mapped, under whatever file names.
#include <stdlib.h>

#include "record/guest/names/modules.h"
#include "shared/base/system.h"

struct input {
    struct input *next;
    bool is_assembly; // then its file stays mapped
    struct module module;
    char path[];
};

struct wanted {
    const char *assembly; // or NULL, and then the rest says which method it must have
    uint32_t row;
    const char *class_name;
    const char *method_name;
};

static struct lock lock;
static struct input *inputs;

static bool add_input(const struct mapping *mapping, void *unused)
{
    (void)unused;
    struct input **link = &inputs;
    while (*link != NULL && strcmp((*link)->path, mapping->path) != 0)
        link = &(*link)->next;
    if (*link != NULL || !mapping->is_file || (*link = calloc(1, sizeof **link + strlen(mapping->path) + 1)) == NULL)
        return true;
    struct input *input = *link;
    memcpy(input->path, mapping->path, strlen(mapping->path));
    struct assembly_file file;
    input->is_assembly = assembly_file_open(&file, input->path, NULL);
    if (input->is_assembly) {
        input->module.metadata = file.image.metadata;
        module_take_ids(&input->module, &file.image);
    }
    return true;
}

static bool has_method(const struct metadata *metadata, const struct wanted *wanted)
{
    uint32_t name = metadata_cell(metadata, TABLE_METHOD_DEF, wanted->row, METHOD_NAME_COLUMN);
    if (name >= metadata->strings.size ||
        strcmp((const char *)metadata->strings.bytes + name, wanted->method_name) != 0)
        return false;
    uint32_t owner = metadata->tables[TABLE_TYPE_DEF].count;
    while (owner > 0 && metadata_cell(metadata, TABLE_TYPE_DEF, owner, TYPE_METHODS_COLUMN) > wanted->row)
        owner--;
    struct type_name type = metadata_type_name(metadata, (struct token){TABLE_TYPE_DEF, owner});
    return strncmp(wanted->class_name, type.space, strlen(type.space)) == 0 && strstr(wanted->class_name, type.name);
}

static const struct module *search(const struct wanted *wanted)
{
    for (const struct input *input = inputs; input != NULL; input = input->next) {
        const struct metadata *metadata = &input->module.metadata;
        if (input->is_assembly &&
            (wanted->assembly != NULL ? strcmp(metadata_assembly_name(metadata), wanted->assembly) == 0
                                      : has_method(metadata, wanted)))
            return &input->module;
    }
    return NULL;
}

// A compiler maps an assembly when it first needs it.
static const struct module *find(const struct wanted *wanted)
{
    lock_take(&lock);
    const struct module *module = search(wanted);
    if (module == NULL && mappings_visit(0, add_input, NULL))
        module = search(wanted);
    lock_release(&lock);
    return module;
}

const struct module *input_named(const char *assembly_name)
{
    return find(&(struct wanted){.assembly = assembly_name});
}

const struct module *input_with_method(uint32_t row, const char *class_name, const char *method_name)
{
    return find(&(struct wanted){NULL, row, class_name, method_name});
}
