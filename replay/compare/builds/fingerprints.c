// Replays a catalog's methods, to learn which have the same code as another recording's.
#include "replay/compare/builds/catalog.h"
#include "replay/explain/code/stable.h"

struct fingerprinting {
    struct side_pass pass;
    struct call_graph *graph;
};

static uint32_t count_class_checks(const struct explanation *explanation)
{
    uint32_t count = 0;
    for (const struct code_line *line = explanation->lines; line < explanation->lines + explanation->line_count; line++)
        count += line_calls_helper(line, "STATIC_BASE") || line_calls_helper(line, "INITCLASS");
    return count;
}

// It sends the fingerprint, the query and the message, each terminated, and any explanation without its lines.
static void run(void *state, const struct context *context, struct buffer *result)
{
    static const enum side_status statuses[] = {
        [COMPILE_OK] = STATUS_OK, [COMPILE_MISSING] = STATUS_MISSING, [COMPILE_FAILED] = STATUS_FAILED};
    struct side_pass *pass = state;
    const struct side_source *source = &pass->pipeline->sources[pass->side];
    struct compilation *compilation = &pass->compilation;
    struct buffer packed = {0};
    bool has_code =
        explain_compile(chosen_jit_for(source->jit, context), &source->settings, context, true, compilation, &packed);
    struct fingerprint fingerprint = {.status = statuses[compilation->outcome],
                                      .lacks_code = compilation->outcome == COMPILE_OK && !has_code};
    struct explanation explanation = {0};
    if (has_code && explanation_unpack(&(struct span){packed.bytes, packed.size}, &explanation)) {
        fingerprint.code_size = explanation.code_size;
        fingerprint.il_size = explanation.frames[0].il_size;
        fingerprint.il_hash = explanation.frames[0].il_hash;
        fingerprint.class_checks = count_class_checks(&explanation);
        fingerprint.code_hash =
            stable_code_hash(chosen_jit_for(source->jit, context), &source->settings, context, &explanation);
        fingerprint.padding = explanation_padding(&explanation);
    } else if (has_code) {
        fingerprint.status = STATUS_FAILED;
        buffer_printf(&compilation->message, "its listing could not be read");
    }
    buffer_append(result, &fingerprint, sizeof fingerprint);
    buffer_printf(result, "%s%c%s%c", compilation->missing_query != NULL ? compilation->missing_query : "", '\0',
                  buffer_text(&compilation->message), '\0');
    explanation.line_count = 0;
    if (explanation.frame_count > 0)
        explanation_pack(&explanation, result);
    explanation_free(&explanation);
    buffer_free(&packed);
}

static bool take(void *state, void *item, const struct work_result *work, struct error *error)
{
    (void)error;
    struct call_graph *graph = ((struct fingerprinting *)state)->graph;
    struct method_entry *method = item;
    const char *query = "";
    const char *message = work->status == WORK_DIED ? work->cause : GARBLED_CAUSE;
    struct span bytes = work->bytes;
    if (!span_take(&bytes, &method->fingerprint, sizeof method->fingerprint) ||
        !text_take_pair(&bytes, &query, &message))
        method->fingerprint = (struct fingerprint){.status = STATUS_FAILED};
    if (method->fingerprint.status != STATUS_OK) {
        method->query = must_duplicate(query);
        method->message = must_duplicate(message);
    }
    struct explanation explanation;
    if (explanation_unpack(&bytes, &explanation)) {
        call_graph_add(graph, &explanation, work);
        method->summary = call_graph_method(graph, explanation.key);
        explanation_free(&explanation);
    }
    return true;
}

static bool may_be_paired(const struct method_entry *method, const struct catalog *other)
{
    return !method->is_callee && (method->is_rebuilt || string_table_find(&other->families, method->family) != NULL);
}

static bool has_twin(const struct method_entry *method, const struct catalog *other)
{
    const struct string_row *row = string_table_find(&other->methods, method->key);
    const struct method_entry *twin = row != NULL ? row->value : NULL;
    return twin != NULL && !twin->is_callee && method->likeness.code_size > 0 &&
           memcmp(&method->likeness, &twin->likeness, sizeof method->likeness) == 0;
}

static uint64_t outermost_class(const struct method_entry *method)
{
    return hash_64(method->signature, strcspn(method->signature, "+[:"));
}

static bool has_siblings(const struct catalog *catalog, const struct method_entry *method)
{
    return string_table_find(&catalog->families, method->family)->count > 1;
}

// Lambdas and the like are told apart by their code, so theirs must be known wherever their class has changed.
static void find_plainly_equal(struct catalog catalogs[SIDE_COUNT])
{
    struct digest_table changed_classes = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < catalogs[side].methods.count; i++) {
            struct method_entry *method = catalogs[side].methods.rows[i]->value;
            method->is_plainly_equal = !method->is_callee && has_twin(method, &catalogs[SIDE_DIFF - side]);
            if (!method->is_plainly_equal && !method->is_callee)
                *(bool *)digest_table_at_number(&changed_classes, outermost_class(method), sizeof(uint64_t)) = true;
        }
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < catalogs[side].methods.count; i++) {
            struct method_entry *method = catalogs[side].methods.rows[i]->value;
            if (method->is_plainly_equal &&
                (has_siblings(&catalogs[SIDE_BASE], method) || has_siblings(&catalogs[SIDE_DIFF], method)))
                method->is_plainly_equal =
                    !*(bool *)digest_table_at_number(&changed_classes, outermost_class(method), sizeof(uint64_t));
        }
    }
    free(changed_classes.slots);
}

// The first is replayed in any case, which shows whether the JIT is the one that made the recording.
static enum pool_ending replay_methods(struct catalog catalogs[SIDE_COUNT], struct pipeline *pipeline, enum side side,
                                       bool spares_equal, struct error *error)
{
    struct catalog *catalog = &catalogs[side], *other = &catalogs[SIDE_DIFF - side];
    struct fingerprinting it = {{pipeline, side, "Comparing", run, .take = take}, &catalog->graph};
    for (size_t i = 0; i < catalog->methods.count; i++) {
        struct method_entry *method = catalog->methods.rows[i]->value;
        if (method->has_fingerprint || !may_be_paired(method, other))
            continue;
        string_table_add(&catalog->graph.own_assemblies, method->assembly);
        method->has_fingerprint = !spares_equal || it.pass.wanted.count == 0 || !method->is_plainly_equal;
        if (method->has_fingerprint)
            LIST_ADD(it.pass.wanted) = (struct numbered){method->number, method};
        if (method->has_fingerprint && method->is_rebuilt && method->way_in != NULL && tier_is_osr(method->tier))
            LIST_ADD(it.pass.wanted) = (struct numbered){method->way_in->number, method->way_in};
    }
    return side_pass_run(&it.pass, sizeof it, error);
}

static void take_likenesses(struct catalog *catalog)
{
    for (size_t i = 0; i < catalog->methods.count; i++) {
        struct method_entry *method = catalog->methods.rows[i]->value;
        if (!method->is_plainly_equal)
            continue;
        method->fingerprint = (struct fingerprint){STATUS_OK, .code_size = method->likeness.code_size,
                                                   .code_hash = load_u64(method->likeness.hash.bytes)};
        method->summary = call_graph_method(&catalog->graph, method->summary_key);
    }
}

enum pool_ending catalogs_fingerprint(struct catalog catalogs[SIDE_COUNT], struct pipeline *pipeline,
                                      struct error *error)
{
    enum pool_ending ending = POOL_FINISHED;
    bool spares_equal = !pipeline->takes_no_shortcuts;
    find_plainly_equal(catalogs);
    for (enum side side = 0; side < SIDE_COUNT && ending == POOL_FINISHED; side++) {
        ending = replay_methods(catalogs, pipeline, side, spares_equal, error);
        for (const struct chosen_jit *jit = pipeline->sources[side].jit; jit != NULL; jit = jit->next)
            spares_equal &= catalog_was_made_by(&catalogs[side], jit);
    }
    for (enum side side = 0; side < SIDE_COUNT && ending == POOL_FINISHED; side++) {
        if (spares_equal)
            take_likenesses(&catalogs[side]);
        else
            ending = replay_methods(catalogs, pipeline, side, false, error);
    }
    return ending;
}
