#include "replay/run/replayer.h"

#include <inttypes.h>

#include "replay/jit/host.h"
#include "replay/run/folding.h"
#include "shared/collection/samples.h"
#include "shared/support/text.h"

// Stage 0 is the base JIT's turn. Later stages say how it ended, which would be lost if the diff JIT crashed.
enum {
    STAGE_BASE_NOT_OK = 1,
    STAGE_BASE_OK, // plus the size of the code
};

static unsigned stage_after(const struct side_outcome *base)
{
    return base->status == STATUS_OK ? STAGE_BASE_OK + base->code_size : STAGE_BASE_NOT_OK;
}

uint64_t replayer_compile(struct replayer *replayer, enum side side, const struct context *context,
                          uint64_t (*meter)(void))
{
    const struct jit_settings *settings = &replayer->settings[side];
    struct compilation *compilation = &replayer->compilations[side];
    const struct chosen_jit *chosen = chosen_jit_for(&replayer->jits[side], context);
    struct jit *jit = chosen->jit;
    unsigned repeats = replayer->repeats;
    uint64_t start = 0;
    if (meter != NULL) {
        // Neither the pages and statics of a JIT's first compile nor reading new options are part of the cost.
        repeats += replayer->warmed[side] != jit && !(settings->print_directly && jit_settings_make_output(settings));
        replayer->warmed[side] = jit;
        jit_begin_compile(jit, settings, context);
        slabs_peak();
    }
    do {
        start = meter != NULL ? meter() : 0;
        compilation->payload.size = 0;
        if (replayer->compile != NULL)
            replayer->compile(chosen, settings, context, compilation);
        else
            compile_context(jit, settings, context, compilation);
    } while (compilation->outcome == COMPILE_OK && repeats-- > 0);
    return meter != NULL ? meter() - start : 0;
}

static void compile(struct replayer *replayer, enum side side, const struct context *context)
{
    uint64_t nanoseconds = replayer_compile(replayer, side, context, replayer->measures ? cpu_nanoseconds : NULL);
    if (replayer->measures)
        buffer_printf(&replayer->compilations[side].metrics, METRIC_CPU_TIME "%c%" PRIu64 "%c" METRIC_MEMORY "%c%zu%c",
                      0, (nanoseconds + 999) / 1000, 0, 0, slabs_peak(), 0);
}

// What the cache keeps of a compile that went well. Its metrics follow.
struct summary {
    struct identity sections;
    uint32_t code_size;
    uint32_t il_size;
    uint32_t tier;
};

struct base_result {
    struct compilation compilation;
    bool is_cached; // it then has no sections, but only their hash
    struct identity sections;
};

static struct identity hash_sections(const struct compilation *compilation)
{
    struct identity parts[SECTION_COUNT];
    for (size_t i = 0; i < SECTION_COUNT; i++)
        parts[i] = hash_128(compilation->sections[i].bytes, compilation->sections[i].size);
    return hash_128(parts, sizeof parts);
}

// Leaves it in the base's place in `compilations`. True if it is from the cache.
static bool obtain_base(struct replayer *replayer, const struct context *context, struct identity *sections)
{
    struct compilation *base = &replayer->compilations[SIDE_BASE];
    struct cache_place place = {0};
    if (replayer->cache != NULL && replayer->compile == NULL)
        place = cache_find(replayer->cache, chosen_jit_for(replayer->jits, context), &replayer->settings[SIDE_BASE],
                           context);
    struct summary summary;
    if (span_take(&place.value, &summary, sizeof summary)) {
        compilation_free(base);
        *base = (struct compilation){
            .tier = (enum tier)summary.tier, .il_size = summary.il_size, .code_size = summary.code_size};
        buffer_append(&base->metrics, place.value.bytes, place.value.size);
        *sections = summary.sections;
        return true;
    }
    compile(replayer, SIDE_BASE, context);
    if (place.shelf != NULL && base->outcome == COMPILE_OK && base->printed.size == 0) {
        struct buffer value = {0};
        summary = (struct summary){hash_sections(base), base->code_size, base->il_size, base->tier};
        buffer_append(&value, &summary, sizeof summary);
        buffer_append(&value, base->metrics.bytes, base->metrics.size);
        cache_keep(&place, (struct span){value.bytes, value.size});
        buffer_free(&value);
    }
    return false;
}

void replayer_run_ahead(void *state, const struct context *context)
{
    struct replayer *replayer = state;
    struct base_result result = {0};
    result.is_cached = obtain_base(replayer, context, &result.sections);
    result.compilation = replayer->compilations[SIDE_BASE];
    replayer->compilations[SIDE_BASE] = (struct compilation){0};
    LIST_ADD(replayer->ahead) = result;
}

// As obtain_base.
static bool take_base(struct replayer *replayer, const struct context *context, struct identity *sections)
{
    if (replayer->ahead.count == 0)
        return obtain_base(replayer, context, sections);
    struct base_result result = replayer->ahead.items[replayer->ahead_taken++];
    if (replayer->ahead_taken == replayer->ahead.count)
        replayer->ahead_taken = replayer->ahead.count = 0;
    compilation_free(&replayer->compilations[SIDE_BASE]);
    replayer->compilations[SIDE_BASE] = result.compilation;
    *sections = result.sections;
    return result.is_cached;
}

static struct side_outcome outcome_of(struct compilation *compilation)
{
    struct side_outcome outcome = {.metrics = {compilation->metrics.bytes, compilation->metrics.size}};
    if (compilation->outcome == COMPILE_OK) {
        outcome.code_size = compilation->code_size;
        return outcome;
    }
    outcome.status = compilation->outcome == COMPILE_MISSING ? STATUS_MISSING : STATUS_FAILED;
    outcome.query = compilation->missing_query;
    outcome.message = buffer_text(&compilation->message);
    return outcome;
}

static struct side_outcome load_stored(struct compilation *stored, const struct context *context, struct error *error)
{
    if (compilation_load_stored(stored, context, error))
        return (struct side_outcome){.code_size = stored->code_size};
    return (struct side_outcome){.status = STATUS_FAILED, .message = error->text};
}

static unsigned differing_sections(struct replayer *replayer, const struct context *context)
{
    struct compilation *base = &replayer->compilations[SIDE_BASE];
    struct compilation *diff = &replayer->compilations[SIDE_DIFF];
    unsigned sections = compilation_differences(base, diff);
    // Against stored results, even the addresses must be the same.
    if (sections == 0 || replayer->jit_count < SIDE_COUNT)
        return sections;
    compilation_unify_dispatch_cells(base, context);
    compilation_unify_dispatch_cells(diff, context);
    return compilation_differences(base, diff);
}

// It sends the packed comparison and the size of the IL, and then what else each side made.
void replayer_run(void *state, const struct context *context, struct buffer *result)
{
    struct replayer *replayer = state;
    struct compilation *compilations = replayer->compilations;
    struct identity cached_sections;
    bool is_cached = take_base(replayer, context, &cached_sections);
    if (replayer->cache != NULL)
        cache_write(replayer->cache);
    struct comparison comparison = {.sides = {outcome_of(&compilations[SIDE_BASE]), {.status = STATUS_UNKNOWN}}};
    struct side_outcome *sides = comparison.sides;
    struct error error;
    if (replayer->jit_count == SIDE_COUNT) {
        pool_mark_stage(stage_after(&sides[SIDE_BASE]));
        compile(replayer, SIDE_DIFF, context);
        sides[SIDE_DIFF] = outcome_of(&compilations[SIDE_DIFF]);
    } else if (replayer->verifies && sides[SIDE_BASE].status == STATUS_OK) {
        sides[SIDE_DIFF] = load_stored(&compilations[SIDE_DIFF], context, &error);
    }
    if (is_cached && sides[SIDE_DIFF].status == STATUS_OK) {
        struct identity sections = hash_sections(&compilations[SIDE_DIFF]);
        is_cached = memcmp(&sections, &cached_sections, sizeof sections) == 0;
        if (!is_cached) {
            pool_mark_stage(0);
            compile(replayer, SIDE_BASE, context);
            sides[SIDE_BASE] = outcome_of(&compilations[SIDE_BASE]);
        }
    }
    comparison.tier = compilations[SIDE_BASE].tier;
    if (!is_cached && sides[SIDE_BASE].status == STATUS_OK && sides[SIDE_DIFF].status == STATUS_OK)
        comparison.sections = differing_sections(replayer, context);
    if (replayer->jit_count < SIDE_COUNT &&
        folding_explains(&compilations[SIDE_BASE], &compilations[SIDE_DIFF], comparison.sections, context))
        sides[SIDE_BASE].message = FOLDING_CAUSE;
    comparison_pack(&comparison, result);
    buffer_append(result, &compilations[SIDE_BASE].il_size, sizeof compilations->il_size);
    for (const struct compilation *made = compilations; made < compilations + SIDE_COUNT; made++) {
        buffer_append(result, &made->asserted, sizeof made->asserted);
        span_pack((struct span){made->printed.bytes, made->printed.size}, result);
        span_pack((struct span){made->payload.bytes, made->payload.size}, result);
    }
}

void replayer_carry(struct parcel *parcel, void *state)
{
    struct replayer *replayer = state;
    chosen_jits_carry(parcel, &replayer->jits, replayer->jit_count);
    for (size_t side = 0; side < replayer->jit_count; side++)
        jit_settings_carry(parcel, &replayer->settings[side]);
    if (CARRY(parcel, replayer->cache, 1))
        cache_carry(parcel, replayer->cache);
    LEAVE_BEHIND(parcel, replayer->compilations);
    LEAVE_BEHIND(parcel, replayer->warmed);
    LEAVE_BEHIND(parcel, replayer->ahead);
}

static bool unpack(struct span bytes, struct replayed *replayed)
{
    bool is_whole = comparison_unpack(&bytes, &replayed->comparison) &&
                    span_take(&bytes, &replayed->il_size, sizeof replayed->il_size);
    for (enum side side = 0; is_whole && side < SIDE_COUNT; side++)
        is_whole = span_take(&bytes, &replayed->asserted[side], sizeof(bool)) &&
                   span_unpack(&bytes, &replayed->printed[side]) && span_unpack(&bytes, &replayed->payloads[side]);
    return is_whole;
}

static struct replayed replayed_death(unsigned stage, const char *cause)
{
    struct side_outcome died = {.status = STATUS_FAILED, .query = "", .message = cause};
    struct side_outcome other = {.status = STATUS_UNKNOWN, .query = "", .message = ""};
    if (stage == 0)
        return (struct replayed){.comparison.sides = {died, other}};
    if (stage >= STAGE_BASE_OK) {
        other.status = STATUS_OK;
        other.code_size = stage - STAGE_BASE_OK;
    }
    return (struct replayed){.comparison.sides = {other, died}};
}

struct replayed replayer_read(const struct work_result *work)
{
    struct replayed replayed = {0};
    if (work->status == WORK_DIED)
        replayed = replayed_death(work->stage, work->cause);
    else if (!unpack(work->bytes, &replayed))
        replayed = replayed_death(0, GARBLED_CAUSE);
    struct comparison *comparison = &replayed.comparison;
    comparison->context = work->number;
    comparison->context_size = (uint32_t)work->context->size;
    comparison->name = work->name;
    comparison->samples = samples_section(work->context);
    if (work->tier != TIER_UNKNOWN)
        comparison->tier = work->tier < TIER_COUNT ? work->tier : TIER_UNKNOWN;
    return replayed;
}

void replayer_free(struct replayer *replayer)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        compilation_free(&replayer->compilations[side]);
    LIST_FREE(replayer->ahead);
}

const char *metric_value(struct span metrics, const char *wanted)
{
    const char *last = "";
    for (const char *name, *value; text_take_pair(&metrics, &name, &value);) {
        if (strcmp(name, wanted) == 0)
            last = value;
    }
    return last;
}

uint64_t metric_count(struct span metrics, const char *wanted)
{
    return strtoull(metric_value(metrics, wanted), NULL, 10);
}
