#include "diff/build_cache.h"

#include "replay/run/cache.h"
#include "shared/base/system.h"
#include "shared/collection/output.h"
#include "shared/dotnet/dotnet_install.h"
#include "shared/support/files.h"
#include "shared/support/machine.h"
#include "shared/support/program.h"

#define FOLDER "builds"

static void add_folder(struct buffer *parts, const char *folder)
{
    AUTO_FREE_BY(text_list_free) struct text_list names = {0};
    folder_list(folder, &names);
    LIST_EACH (name, names) {
        AUTO_FREE char *path = must_format("%s/%s", folder, *name);
        buffer_printf(parts, "%s/", *name);
        cache_key_add_file(parts, path);
    }
}

static void add_variables(struct buffer *parts, const struct launch_settings *settings)
{
    static const char *const starts[] = {"DOTNET_", "COMPlus_", "CORECLR_", "LD_"};
    AUTO_FREE_BY(string_table_free) struct string_table inherited = {0};
    AUTO_FREE_BY(text_list_free) struct text_list environment = environment_inherit();
    LIST_EACH (variable, environment)
        for (size_t i = 0; i < COUNT_OF(starts); i++)
            if (variable_has_prefix(*variable, starts[i]))
                string_table_add(&inherited, *variable);
    string_table_sort_by_text(&inherited);
    for (size_t i = 0; i < inherited.count; i++)
        buffer_printf(parts, "%s%c", inherited.rows[i]->text, '\0');
    for (char *const *variable = settings->variables; variable != NULL && *variable != NULL; variable++)
        buffer_printf(parts, "%s%c", *variable, '\0');
}

struct identity build_cache_runtime_key(const struct launch_settings *settings)
{
    AUTO_FREE_BY(buffer_free) struct buffer parts = {0};
    AUTO_FREE char *installed = launch_find_installed(".", &(struct error){0});
    cache_key_add_file(&parts, program_file());
    add_folder(&parts, installed != NULL ? installed : "");
    add_folder(&parts, settings->runtime->framework);
    machine_append_processor_facts(&parts);
    buffer_printf(&parts, "%d", settings->all_methods);
    add_variables(&parts, settings);
    return hash_128(parts.bytes, parts.size);
}

struct identity build_cache_job_key(const struct compile_job *job, struct identity runtime_key)
{
    AUTO_FREE_BY(buffer_free) struct buffer parts = {0};
    const struct filter *filter = job->collect->settings->filter;
    buffer_append(&parts, &runtime_key, sizeof runtime_key);
    buffer_printf(&parts, "%zu", filter->size);
    buffer_append(&parts, filter->terms, filter->size);
    for (const struct compile_input *input = job->inputs; input < job->inputs + job->input_count; input++) {
        buffer_printf(&parts, "%u dependencies", input->references.count);
        cache_key_add_file(&parts, input->path);
        LIST_EACH (path, input->references)
            cache_key_add_file(&parts, *path);
    }
    return hash_128(parts.bytes, parts.size);
}

char *build_cache_path(struct identity key, const char *kind)
{
    char name[IDENTITY_TEXT_SIZE];
    identity_format(&key, name);
    AUTO_FREE char *inside = must_format(FOLDER "/%s.%s" CACHE_FILE_ENDING, name, kind);
    return cache_path(inside);
}

// Such a file ends with this.
struct PACKED ending {
    uint64_t first_size;
    uint64_t checksum;
};

static uint64_t checksum_of(struct span first, struct span second)
{
    return hash_pair(hash_64(first.bytes, first.size), hash_64(second.bytes, second.size));
}

struct span build_cache_read(struct identity key, const char *kind, size_t *mapped_size)
{
    AUTO_FREE char *path = build_cache_path(key, kind);
    struct span file;
    *mapped_size = 0;
    if (path == NULL || !file_map(path, &file))
        return (struct span){0};
    if (file.size >= sizeof(struct ending)) {
        size_t size = file.size - sizeof(struct ending);
        const struct ending *ending = (const void *)(file.bytes + size);
        if (ending->first_size <= size && ending->checksum == checksum_of((struct span){file.bytes, ending->first_size},
                                                                          (struct span){file.bytes + ending->first_size,
                                                                                        size - ending->first_size})) {
            file_touch(path);
            *mapped_size = file.size;
            return (struct span){file.bytes, size};
        }
    }
    file_unmap(file);
    return (struct span){0};
}

static void save(struct identity key, const char *kind, const struct span *parts, size_t count)
{
    AUTO_FREE char *folder = cache_path(FOLDER);
    AUTO_FREE char *path = build_cache_path(key, kind);
    struct error error;
    struct output *output = path != NULL && folder_make_all(folder, &error) ? output_open(path, &error) : NULL;
    if (output == NULL)
        return;
    for (size_t i = 0; i < count; i++)
        if (parts[i].size > 0)
            output_write(output, parts[i].bytes, parts[i].size);
    output_commit(output, &error);
}

void build_cache_write(struct identity key, const char *kind, struct span first, struct span second)
{
    struct ending ending = {first.size, checksum_of(first, second)};
    const struct span parts[] = {first, second, {(const uint8_t *)&ending, sizeof ending}};
    save(key, kind, parts, COUNT_OF(parts));
}

void build_cache_copy(struct identity key, const char *kind, const char *path)
{
    AUTO_FREE char *kept = build_cache_path(key, kind);
    struct span file;
    // A link spares the copy, but only within one file system.
    if (kept == NULL || file_link(path, kept) || !file_map(path, &file))
        return;
    save(key, kind, &file, 1);
    file_unmap(file);
}

void build_cache_trim(void)
{
    AUTO_FREE char *folder = cache_path(FOLDER);
    if (folder != NULL)
        cache_trim(&(struct cache){folder, .mebibytes = DEFAULT_CACHE_MEBIBYTES});
}
