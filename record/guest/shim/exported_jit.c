// The JIT that the runtime sees: jitStartup, getJit and the compiler, which hands its work to a real one.

#include "record/guest/shim/driver.h"
#include "record/guest/shim/shim.h"
#include "record/guest/shim/status.h"
#include "shared/base/path.h"

static struct real_jit own_jit; // stays empty in a single-file app, but for the GUID
static struct real_jit main_jit;
static struct real_jit good_jit;
static const struct recorder_setup *setup; // NULL while the process is not recorded

static bool real_jit_load(struct real_jit *jit, const char *path, struct error *error)
{
    void *library = library_load(&path, error);
    if (library == NULL)
        return error_prefix(error, "cannot load the JIT");
    jit->library = library;
    jit->path = path;
    jit->startup = (void (*)(struct jit_host *))library_symbol(library, "jitStartup");
    jit->get_compiler = (struct jit_compiler * (*)(void)) library_symbol(library, "getJit");
    if (jit->startup == NULL || jit->get_compiler == NULL)
        return error_set(error, "%s is not a JIT: it lacks jitStartup or getJit", path);
    return true;
}

// A JIT tells its GUID only once it is started. Started again with another host, it reads its options anew.
static void real_jit_start(struct real_jit *jit, struct jit_host *host)
{
    jit->startup(host);
    jit->compiler = jit->get_compiler();
    if (jit->compiler != NULL)
        jit->compiler->vt->get_version_identifier(jit->compiler, &jit->guid);
}

bool pose_as_library(const char *path)
{
    STATUS_TEXT(runtime_jit, path);
    struct error error;
    if (real_jit_load(&own_jit, path, &error))
        return true;
    status_not_recorded(error.text);
    return false;
}

void pose_as_linked_jit(const struct guid *guid)
{
    own_jit.guid = *guid;
}

static bool check_runtime(struct error *error)
{
    const struct interface_layout *layout = layout_for_guid(&own_jit.guid);
    if (layout != NULL)
        return layout->record != NULL || error_set(error, "this build of jitrr cannot record %s", layout->name);
    char found[GUID_TEXT_SIZE];
    return error_set(error, "its .NET is not supported: jitrr knows %s, but the JIT-EE GUID is %s in %s", layout_names,
                     guid_format(&own_jit.guid, found), own_jit.path);
}

static bool find_architecture(enum architecture *architecture, struct error *error)
{
    const char *name = own_jit.path != NULL ? path_file_name(own_jit.path) : "";
#ifdef __aarch64__
    *architecture = ARCHITECTURE_ARM64;
#else
    *architecture = ARCHITECTURE_X64;
#endif
    if (strncmp(name, CROSS_JIT_PREFIX, strlen(CROSS_JIT_PREFIX)) != 0)
        return true;
    *architecture = strstr(name, "_arm64_") != NULL ? ARCHITECTURE_ARM64 : ARCHITECTURE_X64;
    return *architecture == ARCHITECTURE_ARM64 || strstr(name, "_x64_") != NULL ||
           error_set(error, "it compiles with %s, and jitrr records only for x64 and arm64", name);
}

// Does nothing when the variable is not set.
static bool load_named_jit(struct real_jit *jit, const char *variable, struct jit_host *host, struct error *error)
{
    const char *path = process_variable(variable);
    if (path == NULL)
        return true;
    if (!real_jit_load(jit, path, error))
        return false;
    real_jit_start(jit, host);
    if (guid_equal(&jit->guid, &own_jit.guid))
        return true;
    char found[GUID_TEXT_SIZE];
    char needed[GUID_TEXT_SIZE];
    return error_set(error,
                     "its runtime needs a JIT with the JIT-EE GUID %s, but the GUID is %s in %s. To compare major "
                     "versions, use jitrr diff",
                     guid_format(&own_jit.guid, needed), guid_format(&jit->guid, found), path);
}

static bool start_recording(struct jit_host *host, struct error *error)
{
    main_jit = own_jit;
    enum architecture architecture;
    if (!check_runtime(error) || !find_architecture(&architecture, error) ||
        !load_named_jit(&main_jit, VARIABLE_JIT, host, error) ||
        !load_named_jit(&good_jit, VARIABLE_GOOD_JIT, host, error))
        return false;
    setup = compiles_start(&main_jit, &good_jit, host, architecture, error);
    if (setup == NULL)
        return false;
    real_jit_start(&main_jit, recorder_wrap_host(host, setup->layout));
    crash_install_handlers(&main_jit);
    shim_facts->state = PROCESS_RECORDED;
    return true;
}

static uint32_t compile_method(struct jit_compiler *self, struct jit_info *runtime, struct method_info *method,
                               uint32_t flags, uint8_t **entry, uint32_t *code_size)
{
    (void)self;
    if (setup != NULL && setup->is_pristine)
        driver_offer_compile(runtime, method);
    if (setup != NULL)
        return recorder_compile(setup, runtime, method, flags, entry, code_size);
    // This makes the runtime turn from its alternate JIT to its own.
    return (uint32_t)layout_constant(layout_for_guid(&own_jit.guid), "result_code", "SKIPPED");
}

static void process_shutdown_work(struct jit_compiler *self, struct jit_info *runtime)
{
    (void)self;
    if (setup == NULL)
        return;
    main_jit.compiler->vt->process_shutdown_work(main_jit.compiler, runtime);
    if (good_jit.compiler != NULL && good_jit.compiler != main_jit.compiler)
        good_jit.compiler->vt->process_shutdown_work(good_jit.compiler, runtime);
}

static void get_version_identifier(struct jit_compiler *self, struct guid *guid)
{
    (void)self;
    *guid = own_jit.guid;
}

static void set_target_os(struct jit_compiler *self, uint32_t os)
{
    (void)self;
    if (setup == NULL)
        return;
    compiles_set_target_os(os);
    main_jit.compiler->vt->set_target_os(main_jit.compiler, os);
    if (good_jit.compiler != NULL)
        good_jit.compiler->vt->set_target_os(good_jit.compiler, os);
}

EXPORTED void jitStartup(struct jit_host *host) // NOLINT(readability-identifier-naming)
{
    bool is_recorded = own_jit.startup != NULL || single_file_detect() || pose_as_chosen_jit();
    if (own_jit.startup != NULL)
        real_jit_start(&own_jit, host);
    struct error error;
    if (is_recorded && !start_recording(host, &error))
        status_not_recorded(error.text);
}

EXPORTED struct jit_compiler *getJit(void) // NOLINT(readability-identifier-naming)
{
    static const struct jit_compiler_vtable vtable = {
        .compile_method = compile_method,
        .process_shutdown_work = process_shutdown_work,
        .get_version_identifier = get_version_identifier,
        .set_target_os = set_target_os,
    };
    static struct jit_compiler compiler = {&vtable};
    return setup == NULL && !single_file_detect() ? own_jit.compiler : &compiler;
}

// crossgen2 and ilc import these two to read a profile.
typedef uint32_t likely_getter(void *records, uint32_t capacity, void *schema, uint32_t schema_count, void *data,
                               int32_t il_offset);
EXPORTED likely_getter getLikelyClasses, getLikelyMethods; // NOLINT(readability-identifier-naming)

uint32_t getLikelyClasses(void *records, uint32_t capacity, void *schema, uint32_t schema_count, void *data,
                          int32_t il_offset)
{
    likely_getter *real = (likely_getter *)library_symbol(own_jit.library, __func__);
    return real(records, capacity, schema, schema_count, data, il_offset);
}

uint32_t getLikelyMethods(void *records, uint32_t capacity, void *schema, uint32_t schema_count, void *data,
                          int32_t il_offset)
{
    likely_getter *real = (likely_getter *)library_symbol(own_jit.library, __func__);
    return real(records, capacity, schema, schema_count, data, il_offset);
}
