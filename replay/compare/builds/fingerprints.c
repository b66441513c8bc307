// Replays a catalog's methods, to learn which have the same code as another recording's.
#include <stdlib.h>

#include "replay/compare/builds/catalog.h"
#include "replay/explain/code/stable.h"
#include "shared/support/memory.h"
#include "shared/support/text.h"

struct pass {
    const struct pair_source *source;
    struct method_entry **methods; // in the order of their numbers
    size_t received;
    bool has_changed; // the input
    struct compilation compilation;
    struct buffer packed;
    struct buffer listing;
};

static void hash_listing(struct fingerprint *fingerprint, struct buffer *listing)
{
    char *kept = (char *)buffer_text(listing);
    for (char *line = kept, *end; (end = strchr(line, '\n')) != NULL; line = end + 1) {
        if (line[0] != ';' && line < end)
            kept = (char *)memmove(kept, line, (size_t)(end + 1 - line)) + (end + 1 - line);
    }
    listing->size = (size_t)(kept - (char *)listing->bytes);
    fingerprint->code_hash = hash_64(listing->bytes, listing->size);
    for (const char *helper = buffer_text(listing); (helper = strstr(helper, "CORINFO_HELP_")) != NULL; helper++) {
        size_t length = strcspn(helper, "\n");
        fingerprint->class_checks += memmem(helper, length, "STATIC_BASE", strlen("STATIC_BASE")) != NULL ||
                                     memmem(helper, length, "INITCLASS", strlen("INITCLASS")) != NULL;
    }
}

// It sends the fingerprint, and then the query and the message, each terminated.
static void run(void *state, const struct context *context, struct buffer *result)
{
    static const enum side_status statuses[] = {
        [COMPILE_OK] = STATUS_OK, [COMPILE_MISSING] = STATUS_MISSING, [COMPILE_FAILED] = STATUS_FAILED};
    struct pass *pass = state;
    struct compilation *compilation = &pass->compilation;
    pass->packed.size = pass->listing.size = 0;
    bool has_code = explain_compile(chosen_jit_for(pass->source->jit, context), &pass->source->settings, context, true,
                                    compilation, &pass->packed);
    struct fingerprint fingerprint = {.status = statuses[compilation->outcome]};
    struct explanation explanation;
    if (has_code && explanation_unpack(&(struct span){pass->packed.bytes, pass->packed.size}, &explanation)) {
        fingerprint.code_size = explanation.code_size;
        fingerprint.il_size = explanation.frames[0].il_size;
        fingerprint.il_hash = explanation.frames[0].il_hash;
        stable_listing_append(&pass->listing, &explanation, context);
        hash_listing(&fingerprint, &pass->listing);
        explanation_free(&explanation);
    } else if (has_code) {
        fingerprint.status = STATUS_FAILED;
        buffer_printf(&compilation->message, "its listing could not be read");
    }
    buffer_append(result, &fingerprint, sizeof fingerprint);
    buffer_printf(result, "%s%c%s%c", compilation->missing_query != NULL ? compilation->missing_query : "", '\0',
                  buffer_text(&compilation->message), '\0');
}

static bool receive(void *state, const struct work_result *work)
{
    struct pass *pass = state;
    struct method_entry *method = pass->methods[pass->received++];
    pass->has_changed = work->status == WORK_DAMAGED || work->number != method->number;
    const char *query = "";
    const char *message = work->status == WORK_DIED ? work->cause : GARBLED_CAUSE;
    size_t size = sizeof method->fingerprint;
    method->fingerprint.status = STATUS_FAILED;
    if (work->status == WORK_DONE && work->bytes.size > size &&
        text_take_pair(&(struct span){work->bytes.bytes + size, work->bytes.size - size}, &query, &message))
        memcpy(&method->fingerprint, work->bytes.bytes, size);
    if (method->fingerprint.status != STATUS_OK) {
        method->query = must_duplicate(query);
        method->message = must_duplicate(message);
    }
    return !pass->has_changed;
}

static int by_number(const void *left, const void *right)
{
    return (*(struct method_entry *const *)left)->number < (*(struct method_entry *const *)right)->number ? -1 : 1;
}

enum pool_ending catalog_fingerprint(struct catalog *catalog, const struct catalog *other,
                                     const struct pipeline *pipeline, enum side side, struct error *error)
{
    struct pass pass = {&pipeline->sources[side],
                        .methods = must_allocate(catalog->methods.count + 1, sizeof(struct method_entry *))};
    size_t count = 0;
    for (size_t i = 0; i < catalog->methods.count; i++) {
        struct method_entry *method = catalog->methods.rows[i]->value;
        if (string_table_find(&other->families, method->family) != NULL)
            pass.methods[count++] = method;
    }
    qsort(pass.methods, count, sizeof(struct method_entry *), by_number);
    struct pool_options options = pipeline_pool_options(pipeline, side);
    for (size_t i = 0; i < count; i++)
        ranges_add(&options.selection.numbers, pass.methods[i]->number, pass.methods[i]->number);
    struct pool_job job = {.activity = "Comparing",
                           .notify = pipeline->notify,
                           .jits = pass.source->jit,
                           .jit_count = 1,
                           .state = &pass,
                           .run = run,
                           .receive = receive};
    enum pool_ending ending = count > 0 ? pool_run(&options, &job, error) : POOL_FINISHED;
    if (ending == POOL_FINISHED && (pass.has_changed || pass.received < count)) {
        error_set(error, INPUT_CHANGED);
        ending = POOL_FAILED;
    }
    selection_free(&options.selection);
    compilation_free(&pass.compilation);
    buffer_free(&pass.packed);
    buffer_free(&pass.listing);
    free(pass.methods);
    return ending;
}
