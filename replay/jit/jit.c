#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "replay/jit/host.h"
#include "shared/base/jit_build.h"
#include "shared/base/system.h"
#include "shared/format/origin.h"
#include "shared/interface/jit.h"
#include "shared/support/describe.h"
#include "shared/support/memory.h"

enum {
    // Earlier JITs cannot start without their runtime, and have getVersionIdentifier in another slot.
    FIRST_LOADABLE_MAJOR = 5,
};

struct host {
    struct jit_host interface;
    struct jit *jit;
};

struct jit {
    void *library;
    const char *path; // of the instance
    void (*startup)(struct jit_host *host);
    struct jit_compiler *compiler;
    struct guid guid;
    const struct interface_layout *layout; // NULL for a version that is not known
    struct buffer name;
    uint32_t target_systems[SYSTEM_COUNT]; // as the JIT numbers them
    // The JIT reads its options again only when it is given another host, so two take turns.
    struct host hosts[2];
    size_t startups;
    struct config config;
    struct known_options *known_options;
};

// The one that is in jitStartup.
static struct jit *starting;
static uint64_t context_number;

static struct jit *owner(struct jit_host *host)
{
    return ((struct host *)host)->jit;
}

static void *allocate_memory(struct jit_host *host, size_t size)
{
    (void)host;
    return malloc(size);
}

static void free_memory(struct jit_host *host, void *block)
{
    (void)host;
    free(block);
}

// How a JIT spells a name depends on its version, which it tells only once it is started. Until then it gets defaults.
static const char *read_option(struct jit *jit, const char *spelled, bool is_integer)
{
    if (jit->layout == NULL)
        return NULL;
    jit->name.size = 0;
    size_t size = option_text_size(spelled, layout_has_utf16_options(jit->layout));
    option_text_decode(&jit->name, jit->layout, (struct span){(const uint8_t *)spelled, size});
    const char *name = buffer_text(&jit->name);
    const char *value = config_value(&jit->config, name);
    if (value != NULL || jit->startups == 1)
        known_options_add(jit->known_options, name, is_integer);
    return value;
}

static int32_t get_int_config_value(struct jit_host *host, const char *name, int32_t fallback)
{
    const char *text = read_option(owner(host), name, true);
    if (text == NULL) {
        bool asks_number =
            context_number > 0 && strcmp(buffer_text(&owner(host)->name), "SuperPMIMethodContextNumber") == 0;
        return asks_number ? (int32_t)context_number : fallback;
    }
    char *end;
    uint32_t value = (uint32_t)strtoull(text, &end, 16);
    return end != text ? (int32_t)value : fallback;
}

static const char *get_string_config_value(struct jit_host *host, const char *name)
{
    const char *text = read_option(owner(host), name, false);
    struct buffer value = {0};
    if (text != NULL)
        option_text_encode(&value, owner(host)->layout, text);
    return (const char *)value.bytes;
}

static void free_string_config_value(struct jit_host *host, const char *value)
{
    // Starting one JIT has made another drop its options. They are one underneath, as two wrappers of a library are.
    if (starting != NULL && starting != owner(host))
        config_invalidate(&owner(host)->config);
    free((void *)value);
}

static void *allocate_slab(struct jit_host *host, size_t size, size_t *actual_size)
{
    (void)host;
    *actual_size = size;
    return slab_take(size);
}

static void free_slab(struct jit_host *host, void *slab, size_t size)
{
    (void)host, (void)slab, (void)size;
    slab_give_back();
}

static const struct jit_host_vtable host_vtable = {
    .allocate_memory = allocate_memory,
    .free_memory = free_memory,
    .get_int_config_value = get_int_config_value,
    .get_string_config_value = get_string_config_value,
    .free_string_config_value = free_string_config_value,
    .allocate_slab = allocate_slab,
    .free_slab = free_slab,
};

static void start(struct jit *jit)
{
    starting = jit;
    jit->startup(&jit->hosts[jit->startups % COUNT_OF(jit->hosts)].interface);
    jit->startups++;
    starting = NULL;
}

static void *open_library(struct jit *jit, const char *path, struct error *error)
{
    char *real_path = path_whole(path);
    struct jit_build build;
    void *library = NULL;
    if (real_path == NULL || !jit_build_read(&build, real_path))
        error_errno(error, "it is not a readable library for this machine");
    else if (!jit_build_is_local(&build) && strtol(build.version, NULL, 10) < FIRST_LOADABLE_MAJOR)
        error_set(error, "it is of .NET Core 3.1 or earlier, which cannot run without its runtime");
    else
        library = library_load_instance(real_path, &jit->path, error);
    free(real_path);
    return library;
}

static bool attach(struct jit *jit, void *library, struct error *error)
{
    struct jit_compiler *(*get_jit)(void) = (struct jit_compiler * (*)(void)) library_symbol(library, "getJit");
    jit->startup = (void (*)(struct jit_host *))library_symbol(library, "jitStartup");
    if (get_jit == NULL || jit->startup == NULL)
        return error_set(error, "it is not a JIT: it does not export jitStartup and getJit");
    jit->library = library;
    if (jit->known_options == NULL && (jit->known_options = known_options_create(error)) == NULL)
        return false;
    for (size_t i = 0; i < COUNT_OF(jit->hosts); i++)
        jit->hosts[i] = (struct host){{&host_vtable}, jit};
    start(jit);
    jit->compiler = get_jit();
    if (jit->compiler == NULL)
        return error_set(error, "it did not start: getJit returned null");
    jit->compiler->vt->get_version_identifier(jit->compiler, &jit->guid);
    jit->layout = layout_for_guid(&jit->guid);
    if (jit->layout == NULL)
        return true;
    if (jit->layout->replay == NULL)
        return error_set(error, "this build of jitrr cannot replay %s", jit->layout->name);
    start(jit);
    static const char *const systems[SYSTEM_COUNT] = {
        [SYSTEM_LINUX] = "UNIX", [SYSTEM_WINDOWS] = "WINDOWS", [SYSTEM_APPLE] = "APPLE"};
    for (size_t i = 0; i < SYSTEM_COUNT; i++)
        jit->target_systems[i] = (uint32_t)layout_constant(jit->layout, "target_os", systems[i]);
    return true;
}

struct jit *jit_load(const char *path, struct error *error)
{
    struct jit *jit = must_allocate(1, sizeof *jit);
    void *library = open_library(jit, path, error);
    if (library != NULL && attach(jit, library, error))
        return jit;
    free(jit);
    error_prefix(error, "cannot load the JIT %s", path);
    return NULL;
}

void jit_carry(struct parcel *parcel, struct jit **jit)
{
    if (!CARRY(parcel, *jit, 1))
        return;
    parcel_text(parcel, &(*jit)->path);
    if (!parcel->is_arriving)
        return;
    **jit = (struct jit){.path = (*jit)->path, .known_options = (*jit)->known_options};
    struct error error;
    void *library = library_load(&(*jit)->path, &error);
    if (library == NULL || !attach(*jit, library, &error)) {
        process_complain(program_invocation_short_name, ": a worker cannot load the JIT: ", error.text);
        exit(EXIT_FAILURE);
    }
}

void jit_target(const struct jit *jit, char text[TARGET_TEXT_SIZE])
{
    const char *about = library_symbol(jit->library, "jitBuildString");
    const char *found = about != NULL ? strstr(about, " targeting ") : NULL;
    _Static_assert(TARGET_TEXT_SIZE == 16, "the width in the format");
    if (found == NULL || sscanf(found, " targeting %15s", text) != 1)
        text[0] = '\0';
}

const struct guid *jit_guid(const struct jit *jit)
{
    return &jit->guid;
}

bool jit_option_is_suspect(const struct jit *jit, const struct jit_option *option, struct buffer *why)
{
    return known_options_doubt(jit->known_options, option, why);
}

void jit_set_context_number(uint64_t number)
{
    context_number = number;
}

static uint32_t target_system(const struct jit *jit, const struct context *context)
{
    if (context->has_notes)
        return jit->target_systems[notes_origin(&context->notes).system % SYSTEM_COUNT];
    struct packet requests = packet_named(jit->layout, context, "compileMethod");
    struct row request = packet_value(&requests, 0);
    return (uint32_t)row_number(&request, "os");
}

struct jit_compiler *jit_begin_compile(struct jit *jit, const struct jit_settings *settings,
                                       const struct context *context)
{
    if (config_update(&jit->config, jit->layout, settings, context))
        start(jit);
    jit->compiler->vt->set_target_os(jit->compiler, target_system(jit, context));
    return jit->compiler;
}

bool jit_end_compile(struct buffer *printed)
{
    slabs_take_back_all();
    return printed_text_take(printed);
}
