// Reads the culprits' contexts, and replays them for their listings.
#include <inttypes.h>

#include "bisect/bundle/bundle.h"
#include "replay/explain/explanation.h"
#include "replay/pool/pool.h"
#include "shared/format/method_name.h"
#include "shared/support/describe.h"
#include "shared/support/text.h"

struct listing_job {
    struct bundle *bundle;
    struct chosen_jit *jit;
    struct buffer *listings; // the bundle's bad ones, or its good ones
    size_t unlisted;
    struct buffer unoptimized; // the listings that are set aside
};

// A job's result is this, then the listing or else why there is none.
struct PACKED listing_header {
    bool listed;
    uint32_t code_size;
};

static void read_inlinees(const struct interface_layout *layout, const struct context *context,
                          struct string_table *inlinees)
{
    struct packet decisions = packet_named(layout, context, "reportInliningDecision");
    for (uint32_t i = 0; i < decisions.map.count; i++) {
        struct row call = packet_value(&decisions, i);
        struct method_name name;
        bool is_named =
            method_names_find(context->notes.sections[NOTE_METHOD_NAMES], row_number(&call, "inlinee"), &name);
        if (row_is(&call, "decision", "PASS"))
            string_table_add(inlinees, is_named ? name.text : "(a method whose name was not recorded)");
    }
}

// Those that were set, which may have happened inside the command.
static void read_options(const struct interface_layout *layout, const struct context *context,
                         struct string_table *options)
{
    struct buffer recorded = {0};
    describe_recorded_options(&recorded, layout, context);
    struct span rest = {recorded.bytes, recorded.size};
    for (const char *name, *value; text_take_pair(&rest, &name, &value);)
        string_table_printf(options, "DOTNET_%s=%s", name, value);
    buffer_free(&recorded);
}

static bool add_context(void *state, struct entry *entry, struct error *error)
{
    struct bundle *bundle = state;
    const struct context *context = &entry->context;
    const struct interface_layout *layout = layout_for_context(context, error);
    if (!layout)
        return false;
    struct bundled_context *added = &LIST_ADD(bundle->contexts);
    *added = (struct bundled_context){
        .number = entry->number,
        .name = must_duplicate(notes_text(&context->notes, NOTE_METHOD_NAME)),
        .assembly = must_duplicate(notes_text(&context->notes, NOTE_ASSEMBLY)),
        .tier = context->notes.header.tier,
        .ending = context->notes.header.ending,
    };
    read_inlinees(layout, context, &added->inlinees);
    read_options(layout, context, &bundle->jit_options);
    return true;
}

// The passing run also left out the methods that no run had logged before it.
static bool is_culprit(const struct bundle *bundle, const struct context *context)
{
    LIST_EACH (culprit, bundle->contexts)
        if (strcmp(culprit->name, notes_text(&context->notes, NOTE_METHOD_NAME)) == 0)
            return true;
    return false;
}

bool bundle_inlines(const struct bundle *bundle, const char *name)
{
    LIST_EACH (caller, bundle->contexts)
        if (strcmp(caller->name, name) != 0 && string_table_find(&caller->inlinees, name))
            return true;
    return false;
}

static void append_line(struct buffer *to, const struct code_line *line)
{
    const char *text = line->named;
    const char *reach = line->kind == LINE_INSTRUCTION ? strstr(text, " SHORT G_M") : NULL;
    const char *target = line->kind == LINE_OTHER ? strstr(text, "h ; case G_M") : NULL;
    if (reach)
        buffer_printf(to, "%.*s%s\n", (int)(reach - text), text, reach + strlen(" SHORT"));
    else if (target && strchr(text, '\t'))
        buffer_printf(to, "%.*s\t%s\n", (int)(strrchr(text, '\t') - text), text, target + strlen("h ; case "));
    else
        buffer_printf(to, "%s\n", text);
}

// Without offsets, padding and addresses, which would make two listings differ all over.
static void append_lines(struct buffer *to, const struct explanation *explanation)
{
    for (uint32_t i = 0; i < explanation->line_count; i++) {
        const struct code_line *line = &explanation->lines[i];
        if (line->kind != LINE_INSTRUCTION || !instruction_is(&line->code, "align"))
            append_line(to, line);
    }
    buffer_printf(to, "%s", explanation->handlers);
}

static void list_context(void *state, const struct context *context, struct buffer *result)
{
    const struct listing_job *job = state;
    if (!is_culprit(job->bundle, context))
        return;
    struct compilation compilation = {0};
    AUTO_FREE_BY(buffer_free) struct buffer packed = {0};
    struct explanation explanation;
    bool listed = explain_compile(chosen_jit_for(job->jit, context), &(struct jit_settings){0}, context, true,
                                  &compilation, &packed) &&
                  explanation_unpack(&(struct span){packed.bytes, packed.size}, &explanation);
    buffer_append(result, &(struct listing_header){listed, compilation.code_size}, sizeof(struct listing_header));
    if (listed) {
        append_lines(result, &explanation);
        explanation_free(&explanation);
    } else {
        buffer_printf(result, "%s", compilation.outcome == COMPILE_OK ? "no code" : buffer_text(&compilation.message));
    }
    compilation_free(&compilation);
}

static void carry_job(struct parcel *parcel, void *state)
{
    struct listing_job *job = state;
    chosen_jits_carry(parcel, &job->jit, 1);
    CARRY(parcel, job->bundle, 1);
    CARRY_LIST(parcel, job->bundle->contexts);
    LIST_EACH (culprit, job->bundle->contexts)
        parcel_text(parcel, &culprit->name);
}

static bool receive_listing(void *state, const struct work_result *result)
{
    struct listing_job *job = state;
    if (result->status == WORK_DAMAGED || !is_culprit(job->bundle, result->context))
        return true;
    struct listing_header header = {0};
    const char *text = result->cause;
    size_t size = result->status == WORK_DIED ? strlen(text) : result->bytes.size - sizeof header;
    if (result->status == WORK_DONE) {
        memcpy(&header, result->bytes.bytes, sizeof header);
        text = (const char *)result->bytes.bytes + sizeof header;
    }
    struct buffer listing = {0};
    if (!header.listed) {
        job->unlisted++;
        buffer_printf(&listing, "; No listing for ");
        text_append_safe(&listing, result->name, strlen(result->name));
        buffer_printf(&listing, ": ");
    }
    text_append_safe_lines(&listing, text, size);
    buffer_append(&listing, "\n", size > 0 && text[size - 1] != '\n');
    // The last compile is the one that ran in the end, so it comes first. An inlinee's own code matters least.
    struct buffer *earlier = header.listed && !tier_is_optimized(result->tier) ? &job->unoptimized : job->listings;
    if (bundle_inlines(job->bundle, result->name)) {
        buffer_append(earlier, listing.bytes, listing.size);
        buffer_free(&listing);
    } else {
        buffer_append(&listing, earlier->bytes, earlier->size);
        buffer_free(earlier);
        *earlier = listing;
    }

    if (job->listings == &job->bundle->bad_listings && result->number <= job->bundle->contexts.count) {
        struct bundled_context *context = &job->bundle->contexts.items[result->number - 1];
        context->bad_result = header.listed ? must_format("%" PRIu32 " bytes of code", header.code_size)
                                            : must_format("%.*s", (int)size, text);
    }
    return true;
}

static bool list_collection(struct listing_job *job, const char *path, struct error *error)
{
    bool is_endless =
        job->bundle->bisection->confirming.fault == FAULT_ENDLESS && job->listings == &job->bundle->bad_listings;
    struct pool_options options = {INPUTS_OF_FILE(path), .workers = 1, .timeout_seconds = DEFAULT_TIMEOUT_SECONDS};
    if (is_endless && !pool_set_timeout(&options, ENDLESS_SECONDS, error))
        return false;
    struct pool_job work = {
        .activity = "Listing",
        .notify = job->bundle->options->notify,
        .jits = job->jit,
        .jit_count = 1,
        .state = job,
        .state_size = sizeof *job,
        .carry = carry_job,
        .run = list_context,
        .receive = receive_listing,
    };
    bool listed = pool_run(&options, &work, error) == POOL_FINISHED;
    // Two JITs can differ at any tier. Otherwise code that was not optimised is not to blame.
    bool takes_all = job->listings->size == 0 || job->bundle->options->good_jit.name;
    if (takes_all)
        buffer_append(job->listings, job->unoptimized.bytes, job->unoptimized.size);
    if (job->listings == &job->bundle->bad_listings)
        job->bundle->bad_are_optimized = !takes_all && job->bundle->bisection->verdict == VERDICT_FOUND;
    buffer_free(&job->unoptimized);
    return listed;
}

// The good JIT's code for the very same contexts is the closest comparison. It may ask what the bad one did not, and
// an unoptimised compile always does, so the passing run's contexts stand in.
static bool list_good_code(struct bundle *bundle, const struct kept_evidence *evidence, struct chosen_jit *good_jit,
                           struct error *error)
{
    struct listing_job job = {bundle, good_jit->name ? good_jit : &bundle->jit, &bundle->good_listings, .unlisted = 0};
    if (good_jit->name) {
        if (!list_collection(&job, evidence->allowed, error))
            return false;
        bundle->good_is_replay = job.unlisted == 0 || !evidence->refused;
    }
    if (!bundle->good_is_replay && evidence->refused) {
        bundle->good_listings.size = 0;
        if (!list_collection(&job, evidence->refused, error))
            return false;
    }
    if (good_jit->name)
        bundle_align_labels(&bundle->good_listings, &bundle->bad_listings);
    return true;
}

bool bundle_gather(struct bundle *bundle, struct error *error)
{
    const struct kept_evidence *evidence = &bundle->bisection->trials.target->evidence;
    bundle->jit.name = evidence->jit;
    if (evidence->jit)
        jit_build_read(&bundle->jit.build, evidence->jit);
    if (bundle->inquiry->code == CODE_PRECOMPILED)
        return true;
    if (!evidence->allowed)
        return error_set(error, "the failing run ended before the JIT had finished any compile of a culprit");
    struct listing_job job = {bundle, &bundle->jit, &bundle->bad_listings, .unlisted = 0};
    struct reader_options reading = {.check = CHECK_EVERYTHING};
    return reader_visit(&INPUTS_OF_FILE(evidence->allowed), reading, add_context, bundle, NULL, error) &&
           list_collection(&job, evidence->allowed, error) &&
           (bundle->inquiry->code == CODE_SELF_JUMPS ||
            list_good_code(bundle, evidence, &bundle->options->good_jit, error));
}

void bundle_free(struct bundle *bundle)
{
    LIST_EACH (context, bundle->contexts) {
        free(context->name);
        free(context->assembly);
        free(context->bad_result);
        string_table_free(&context->inlinees);
    }
    LIST_FREE(bundle->contexts);
    chosen_jit_free(&bundle->jit);
    string_table_free(&bundle->jit_options);
    buffer_free(&bundle->bad_listings);
    buffer_free(&bundle->good_listings);
}
