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
        call_graph_ask_about(graph, &explanation);
        method->summary = call_graph_method(graph, explanation.key);
        explanation_free(&explanation);
    }
    return true;
}

enum pool_ending catalog_fingerprint(struct catalog *catalog, const struct catalog *other, struct pipeline *pipeline,
                                     enum side side, struct error *error)
{
    struct fingerprinting it = {{pipeline, side, "Comparing", run, .take = take}, &catalog->graph};
    for (size_t i = 0; i < catalog->methods.count; i++) {
        struct method_entry *method = catalog->methods.rows[i]->value;
        if (!method->is_callee && (method->is_rebuilt || string_table_find(&other->families, method->family) != NULL))
            LIST_ADD(it.pass.wanted) = (struct numbered){method->number, method};
    }
    const struct side_source *source = &pipeline->sources[side];
    struct pool_options pool = *pipeline->limits;
    pool.inputs = source->inputs;
    enum pool_ending ending = side_pass_run(&it.pass, error);
    return ending == POOL_FINISHED
               ? call_graph_complete(&catalog->graph,
                                     &(struct explain_job){.pool = &pool, source->jit, &source->settings}, error)
               : ending;
}
