// What happens around each compile: the filter, the allow list, the counts, the sampler and the sink.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "record/control/allow_list.h"
#include "record/guest/sampler/sampler.h"
#include "record/guest/shim/driver.h"
#include "record/guest/shim/framework.h"
#include "record/guest/shim/shim.h"
#include "record/guest/shim/sink.h"
#include "record/guest/shim/status.h"
#include "shared/base/jit_build.h"
#include "shared/format/samples.h"

enum {
    EXIT_PATIENCE_MS = 500
};

static struct recorder_setup setup;
static struct jit_build jit_build;
static struct entry_assembly entry_assembly;
static struct jit_compiler *jit_for_the_rest; // of the methods, which the allow list leaves out
static struct filter filter;
static bool writes_contexts;
static bool is_alternate_jit;
static bool keeps_repeats;
static bool breaks_self_jumps;
static bool lists_names; // an allow list or a log goes by them
static struct jit_build build_for_the_rest;
static atomic_int unwritten; // contexts of compiles that have ended
static atomic_bool exiting;

static bool may_want(const char *short_name)
{
    return filter_may_take_method(&filter, short_name);
}

static bool screen(struct compile_facts *facts)
{
    facts->wanted = facts->wanted && writes_contexts && sink_is_open() &&
                    (facts->is_callee || ((filter.tiers == 0 || (filter.tiers & facts->possible_tiers)) &&
                                          filter_takes_assembly(&filter, facts->assembly))) &&
                    (!setup.is_pristine || driver_may_record(facts));
    return lists_names || facts->is_callee ||
           (facts->wanted && (filter_has(&filter, FILTER_METHOD) || filter_has(&filter, FILTER_EXCLUDE)));
}

static void plan(struct compile_facts *facts)
{
    // Without the flag the JIT compiles as a runtime's own does, and the context is an ordinary one.
    facts->hides_alternate = is_alternate_jit;
    if (shim_control->ended) {
        facts->wanted = false;
        sampler_stop();
        return;
    }
    if (setup.is_pristine) {
        driver_plan(facts,
                    filter_takes_assembly(&filter, facts->assembly) && filter_takes_method(&filter, facts->name.text));
        return;
    }
    facts->refused = lists_names && allow_list_refuses(&facts->name);
    if (facts->refused) {
        facts->wanted = false;
        return;
    }
    bool allowed = !lists_names || allow_list_begin_compile(&facts->name);
    if (!allowed && jit_for_the_rest != NULL) {
        facts->jit = jit_for_the_rest;
        facts->jit_version = build_for_the_rest.version;
        facts->jit_build_id = build_for_the_rest.build_id;
    } else if (!allowed) {
        facts->minimally_optimized = true;
        facts->breaks_self_jumps = breaks_self_jumps;
    }
    facts->wanted =
        facts->wanted && allow_list_wants_context(allowed) && filter_takes_method(&filter, facts->name.text);
}

static void note_debug_build(const char *assembly)
{
    static atomic_bool noted;
    if (assembly[0] != '\0' && !atomic_exchange(&noted, true))
        STATUS_TEXT(debug_assembly, assembly);
}

static bool is_failed_callee(const struct compile_facts *facts)
{
    return facts->is_callee && (facts->ending != ENDING_RETURNED || facts->result_code != 0);
}

static void ended(struct compile_facts *facts)
{
    if (shim_control->ended) {
        facts->wanted = false;
        return;
    }
    bool takes_tier = filter_takes_tier(&filter, facts->tier);
    facts->wanted = facts->wanted && (facts->is_callee ? !is_failed_callee(facts) : takes_tier);
    if (facts->is_callee && !takes_tier)
        facts->following = FOLLOWING_CALLEE;
    if (facts->wanted)
        unwritten++;
    if (facts->wanted && exiting) {
        unwritten--;
        facts->wanted = false;
    }
    shim_facts->compiled[facts->tier]++;
    if (facts->tier == TIER_DEBUG)
        note_debug_build(facts->assembly);
    if (lists_names && facts->ending != ENDING_CRASHED)
        allow_list_end_compile(&facts->name, facts->tier);
    if (allow_list_log_failure() != 0)
        shim_facts->log_error = allow_list_log_failure();
    if (facts->ending == ENDING_RETURNED && facts->result_code == 0)
        sampler_add_body(facts);
}

static bool is_always_optimized(const struct compile_facts *facts)
{
    return facts->is_stub || (facts->tier == TIER_FULL_OPTS && strcmp(facts->assembly, "System.Private.CoreLib") == 0);
}

static void count_context(const struct compile_facts *facts)
{
    shim_facts->recorded[facts->tier]++;
    if (facts->following == FOLLOWING_CALLEE)
        driver_note_written(facts);
    if (tier_is_optimized(facts->tier) && !is_always_optimized(facts))
        shim_facts->optimized++;
    if (facts->ending == ENDING_CRASHED)
        shim_facts->crashed++;
    else if (facts->ending == ENDING_THREW)
        shim_facts->threw++;
    else if (facts->result_code != 0)
        shim_facts->rejected++;
    else
        shim_facts->succeeded++;
}

static void write_context(const struct compile_facts *facts, struct span context)
{
    if (facts == NULL) {
        shim_facts->lost++;
        return;
    }
    if (is_failed_callee(facts))
        return;
    shim_facts->writers++;
    if (facts->ending == ENDING_CRASHED)
        STATUS_TEXT(crashed_method, facts->name.text);
    if (context.size == 0)
        shim_facts->lost++;
    else if (facts->framework_key != 0)
        shim_facts->lost += !framework_append(context);
    else if (sink_append(context, &facts->identity, keeps_repeats))
        count_context(facts);
    shim_facts->writers--;
    if (facts->ending != ENDING_CRASHED)
        unwritten--;
}

static void write_overdue(const struct compile_facts *facts, struct span context)
{
    shim_facts->writers++;
    if (context.size > 0 && !facts->is_callee && filter_takes_tier(&filter, facts->tier))
        sink_set_unfinished(facts->compile_number, context);
    shim_facts->writers--;
}

static void withdraw_overdue(const struct compile_facts *facts)
{
    shim_facts->writers++;
    sink_set_unfinished(facts->compile_number, (struct span){0});
    shim_facts->writers--;
}

// Tiering compiles in the background until the last moment, and an exit would cut its context short.
void compiles_finish(void)
{
    exiting = true;
    for (int waited = 0; unwritten > 0 && waited < EXIT_PATIENCE_MS; waited++)
        thread_sleep(1000);
    shim_facts->writers++;
    sink_finish();
    shim_facts->writers--;
}

// It names the file, so it must differ among processes that have one id, as replicas in containers do. Files are
// merged in sorted order, so its top counts the processes: contexts then keep their numbers in the next recording.
static uint64_t new_run_id(void)
{
    return (uint64_t)shim_control->process_count << 48 | process_random() >> 16;
}

static void restart_in_child(void)
{
    unwritten = 0;
    setup.run_id = new_run_id();
    setup.origin.process_id = (uint32_t)process_id();
    recorder_restart();
    sink_restart(setup.run_id);
}

// 0 when the variable is not set.
static bool read_number(const char *variable, const char *unit, uint64_t *number, struct error *error)
{
    const char *text = process_variable(variable);
    char *end = "";
    *number = text != NULL ? strtoull(text, &end, 10) : 0;
    return *end == '\0' || error_set(error, "%s must be a number of %s, not '%s'", variable, unit, text);
}

static bool read_filter(struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(filter_variables); i++) {
        for (unsigned number = 1;; number++) {
            char name[32];
            snprintf(name, sizeof name, "%s%u", filter_variables[i].prefix, number);
            const char *value = process_variable(name);
            if (value == NULL)
                break;
            if (!filter_add(&filter, filter_variables[i].kind, value, error))
                return error_prefix(error, "%s", name);
        }
    }
    return true;
}

static void start_sampler(const char *directory, const struct jit_host *host)
{
    const char *mode = process_variable(VARIABLE_SAMPLE);
    if (mode == NULL)
        return;
    // Every body needs its own context, to take its samples.
    keeps_repeats = true;
    setup.keeps_functions = true;
    struct sampler_settings settings = {.is_manual = strcmp(mode, "manual") == 0,
                                        .jit_code = (uintptr_t)setup.jit->vt->compile_method,
                                        .runtime_code = (uintptr_t)host->vt->allocate_memory};
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%016" PRIx64 SIDE_FILE_SUFFIX, directory, setup.run_id);
    struct error error;
    if (!read_number(VARIABLE_SAMPLE_AFTER, "milliseconds", &settings.delay_milliseconds, &error) ||
        !sampler_start(&settings, path, setup.run_id, &error))
        status_warning(error.text);
}

static void read_build(struct jit_build *build, const struct real_jit *jit)
{
    if (jit->compiler == NULL || !jit_build_read(build, jit->path))
        *build = (struct jit_build){.version = JIT_VERSION_LOCAL};
}

void compiles_set_target_os(uint32_t os)
{
    setup.target_os = os;
    setup.origin.system = os == layout_constant(setup.layout, "target_os", "WINDOWS") ? SYSTEM_WINDOWS
                          : os == layout_constant(setup.layout, "target_os", "APPLE") ? SYSTEM_APPLE
                                                                                      : SYSTEM_LINUX;
}

const struct recorder_setup *compiles_start(const struct real_jit *jit, const struct real_jit *good_jit,
                                            const struct jit_host *host, enum architecture architecture,
                                            struct error *error)
{
    read_build(&jit_build, jit);
    read_build(&build_for_the_rest, good_jit);
    STATUS_TEXT(jit_version, jit_build.version);
    STATUS_TEXT(jit_path, jit->path);
    // The facts may be shared with other processes, so the name is not taken from there.
    entry_assembly_find(&entry_assembly);
    setup = (struct recorder_setup){
        .layout = layout_for_guid(&jit->guid),
        .jit = jit->compiler,
        .run_id = new_run_id(),
        .entry_assembly = entry_assembly.name,
        .jit_version = jit_build.version,
        .jit_build_id = jit_build.build_id,
        .origin = {.architecture = (uint8_t)architecture,
                   .host = (uint8_t)(process_variable(VARIABLE_AOT) != NULL ? entry_assembly.host : HOST_RUNTIME),
                   .is_lean = process_variable(VARIABLE_LEAN) != NULL,
                   .process_id = (uint32_t)process_id()},
        .is_pristine = process_variable(VARIABLE_PRISTINE) != NULL,
        .thin = process_variable(VARIABLE_THIN) != NULL,
        .thorough = process_variable(TRIAL_RECORDS_VARIABLE) != NULL,
        .screen = screen,
        .plan = plan,
        .ended = ended,
        .write = write_context,
        .write_overdue = write_overdue,
        .withdraw_overdue = withdraw_overdue,
    };
    compiles_set_target_os((uint32_t)layout_constant(setup.layout, "target_os", TARGET_OS_NAME));
    jit_for_the_rest = good_jit->compiler;
    keeps_repeats = process_variable(VARIABLE_KEEP_DUPLICATES) != NULL;
    lists_names = process_variable(VARIABLE_ALLOW) != NULL || process_variable(VARIABLE_LOG_COMPILED) != NULL ||
                  process_variable(TRIAL_EVENTS_VARIABLE) != NULL;
    breaks_self_jumps = process_variable(TRIAL_BREAKS_JUMPS_VARIABLE) != NULL;
    writes_contexts = process_variable(VARIABLE_NO_CONTEXTS) == NULL;
    is_alternate_jit = single_file_detect();

    const char *directory = process_variable(VARIABLE_DIRECTORY);
    uint64_t max_size;
    if (!read_number(VARIABLE_MAX_SIZE, "bytes", &max_size, error) || !read_filter(error) ||
        !sink_start(directory, setup.run_id, max_size, process_variable(VARIABLE_ATTENDED) != NULL, error) ||
        !allow_list_start(process_variable(VARIABLE_ALLOW), process_variable(VARIABLE_LOG_COMPILED), error))
        return NULL;
    setup.is_selective = !writes_contexts || !filter_is_empty(&filter);
    // Globs that begin with a wildcard turn nothing down.
    setup.may_want = may_want("") ? NULL : may_want;
    if (setup.is_pristine)
        driver_start(&setup, &filter);
    start_sampler(directory, host);
    process_after_fork(restart_in_child);
    return &setup;
}
