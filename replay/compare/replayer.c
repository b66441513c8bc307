#include "replay/compare/replayer.h"

#include "shared/collection/samples.h"
#include "shared/support/text.h"

// A worker sends the packed comparison, then this, then what each JIT printed.
struct trailer {
    size_t printed_sizes[SIDE_COUNT];
    bool asserted[SIDE_COUNT];
    uint32_t il_size;
};

// Stage 0 is the base JIT's turn. Later stages say how it ended, which would be lost if the diff JIT crashed.
enum {
    STAGE_BASE_NOT_OK = 1,
    STAGE_BASE_OK, // plus the size of the code
};

static unsigned stage_after(const struct side_outcome *base)
{
    return base->status == STATUS_OK ? STAGE_BASE_OK + base->code_size : STAGE_BASE_NOT_OK;
}

static void compile(const struct replayer *replayer, enum side side, const struct context *context,
                    struct compilation *compilation)
{
    unsigned repeats = replayer->repeats;
    do {
        compile_context(replayer->jits[side].jit, &replayer->settings[side], context, compilation);
    } while (compilation->outcome == COMPILE_OK && repeats-- > 0);
}

void replayer_run_ahead(void *state, const struct context *context)
{
    struct replayer *replayer = state;
    struct compilation compilation = {0};
    compile(replayer, SIDE_BASE, context, &compilation);
    buffer_append(&replayer->ahead, &compilation, sizeof compilation);
}

static void take_ahead(struct replayer *replayer, struct compilation *compilation)
{
    compilation_free(compilation);
    memcpy(compilation, replayer->ahead.bytes + replayer->ahead_taken, sizeof *compilation);
    replayer->ahead_taken += sizeof *compilation;
    if (replayer->ahead_taken == replayer->ahead.size)
        replayer->ahead_taken = replayer->ahead.size = 0;
}

static struct side_outcome compile_side(struct replayer *replayer, enum side side, const struct context *context)
{
    struct compilation *compilation = &replayer->compilations[side];
    if (side == SIDE_BASE && replayer->ahead.size > 0)
        take_ahead(replayer, compilation);
    else
        compile(replayer, side, context, compilation);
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

void replayer_run(void *state, const struct context *context, struct buffer *result)
{
    struct replayer *replayer = state;
    struct compilation *compilations = replayer->compilations;
    struct comparison comparison = {.sides = {compile_side(replayer, SIDE_BASE, context), {.status = STATUS_UNKNOWN}}};
    struct side_outcome *sides = comparison.sides;
    struct error error;
    if (replayer->jit_count == SIDE_COUNT) {
        pool_mark_stage(stage_after(&sides[SIDE_BASE]));
        sides[SIDE_DIFF] = compile_side(replayer, SIDE_DIFF, context);
    } else if (replayer->verifies && sides[SIDE_BASE].status == STATUS_OK) {
        sides[SIDE_DIFF] = load_stored(&compilations[SIDE_DIFF], context, &error);
    }
    comparison.tier = compilations[SIDE_BASE].tier;
    if (sides[SIDE_BASE].status == STATUS_OK && sides[SIDE_DIFF].status == STATUS_OK)
        comparison.sections = differing_sections(replayer, context);
    comparison_pack(&comparison, result);

    struct trailer trailer = {.il_size = compilations[SIDE_BASE].il_size};
    for (size_t side = 0; side < replayer->jit_count; side++) {
        trailer.printed_sizes[side] = compilations[side].printed.size;
        trailer.asserted[side] = compilations[side].asserted;
    }
    buffer_append(result, &trailer, sizeof trailer);
    for (size_t side = 0; side < replayer->jit_count; side++)
        buffer_append(result, compilations[side].printed.bytes, compilations[side].printed.size);
}

static bool unpack(struct span bytes, struct replayed *replayed)
{
    struct trailer trailer;
    if (!comparison_unpack(&bytes, &replayed->comparison) || bytes.size < sizeof trailer)
        return false;
    memcpy(&trailer, bytes.bytes, sizeof trailer);
    replayed->il_size = trailer.il_size;
    size_t at = sizeof trailer;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (trailer.printed_sizes[side] > bytes.size - at)
            return false;
        replayed->printed[side] = (struct span){bytes.bytes + at, trailer.printed_sizes[side]};
        replayed->asserted[side] = trailer.asserted[side];
        at += trailer.printed_sizes[side];
    }
    return true;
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
        replayed = replayed_death(0, "the JIT overwrote the worker's memory");
    struct comparison *comparison = &replayed.comparison;
    comparison->context = work->number;
    comparison->context_size = (uint32_t)work->context->size;
    comparison->name = work->name;
    comparison->samples = samples_section(work->context);
    if (work->tier != TIER_UNKNOWN)
        comparison->tier = work->tier;
    return replayed;
}

void replayer_free(struct replayer *replayer)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        compilation_free(&replayer->compilations[side]);
}

FILE *jit_output_open(const struct jit_settings *settings, struct error *error)
{
    const char *path = jit_settings_find(settings, "JitStdOutFile");
    if (path == NULL && settings->use_environment)
        path = jit_environment_value("JitStdOutFile");
    FILE *stream = path != NULL ? fopen(path, "ae") : stdout;
    if (stream == NULL)
        error_errno(error, "cannot open JitStdOutFile %s", path);
    return stream;
}

void jit_output_write(FILE *stream, struct span printed)
{
    if (printed.size > 0)
        text_print_safe_lines(stream, (const char *)printed.bytes, printed.size);
}

bool jit_output_close(FILE *stream, struct error *error)
{
    if (stream == NULL || stream == stdout)
        return true;
    bool failed_before = ferror(stream);
    return (fclose(stream) == 0 && !failed_before) || error_errno(error, "cannot write JitStdOutFile");
}
