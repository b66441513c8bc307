#include <inttypes.h>

#include "mcs/verb.h"
#include "shared/collection/output.h"
#include "shared/support/files.h"

enum {
    SPARE_DESCRIPTORS = 32
};

// The pieces wait without names until all are written, so a failure or a kill leaves none. Each that waits holds a
// file descriptor, so more than the system allows appear in batches.
struct fracture {
    const struct inputs *inputs;
    const char *prefix;
    uint64_t piece_size;
    bool thin;
    uint64_t piece_count;
    uint64_t room; // for contexts in the last piece
    LIST(struct output *) waiting;
    size_t waiting_limit;
};

static size_t claim_descriptors(void)
{
    size_t limit = files_raise_limit();
    return limit > SPARE_DESCRIPTORS ? limit - SPARE_DESCRIPTORS : 1;
}

static char *next_path(const struct fracture *fracture)
{
    return must_format("%s-%05" PRIu64 ".mch", fracture->prefix, fracture->piece_count);
}

// Commits the waiting pieces while `ok` holds, and discards the rest.
static bool release_pieces(struct fracture *fracture, bool ok, struct error *error)
{
    LIST_EACH (piece, fracture->waiting) {
        if (ok)
            ok = output_commit(*piece, error);
        else
            output_discard(*piece);
    }
    fracture->waiting.count = 0;
    return ok;
}

static bool start_piece(struct fracture *fracture, struct error *error)
{
    if (fracture->waiting.count == fracture->waiting_limit && !release_pieces(fracture, true, error))
        return false;
    char *path = next_path(fracture);
    struct output *piece = inputs_spare(fracture->inputs, path, error) ? output_open_collection(path, error) : NULL;
    free(path);
    if (piece == NULL)
        return false;
    LIST_ADD(fracture->waiting) = piece;
    fracture->piece_count++;
    fracture->room = fracture->piece_size;
    return true;
}

static bool add_context(struct visitor *visitor, const struct entry *entry, struct error *error)
{
    struct fracture *fracture = visitor->state;
    visitor->failed = fracture->room == 0 && !start_piece(fracture, error);
    if (visitor->failed)
        return false;
    struct output *piece = fracture->waiting.items[fracture->waiting.count - 1];
    if (!output_write_context(piece, &entry->context, fracture->thin) || --fracture->room == 0)
        visitor->failed = !output_finish(piece, error);
    return true;
}

static bool finish_last_piece(struct fracture *fracture, struct error *error)
{
    // An empty input gives one empty piece.
    if (fracture->piece_count == 0 && !start_piece(fracture, error))
        return false;
    return fracture->room == 0 || output_finish(fracture->waiting.items[fracture->waiting.count - 1], error);
}

static void report(const struct fracture *fracture, uint64_t contexts)
{
    char *path = next_path(fracture);
    if (system_file_exists(path))
        log_warning("%s was there before and is not one of these pieces", path);
    free(path);
    log_summary("Loaded %" PRIu64 ", Saved %" PRIu64 " in %" PRIu64 " file%s", contexts, contexts,
                fracture->piece_count, fracture->piece_count == 1 ? "" : "s");
}

static bool run(struct request *request, struct error *error)
{
    // Upstream parses N as a range, so it may stand wherever one may.
    const struct ranges *size = &request->selection.numbers;
    if (size->count != 1 || size->items[0].first != size->items[0].last)
        return error_set(error, "fracture needs one number, the contexts in each piece. Usage: mcs fracture %s",
                         request->verb->usage);

    struct fracture fracture = {
        .inputs = &request->inputs,
        .prefix = request->operands.items[1],
        .piece_size = size->items[0].first,
        .thin = request->options & OPTION_THIN,
        .waiting_limit = claim_descriptors(),
    };
    struct visitor visitor = {.visit = add_context, .state = &fracture};
    selection_free(&request->selection);
    bool ok = visit_inputs(request, &visitor, error) && finish_last_piece(&fracture, error);
    ok = release_pieces(&fracture, ok, error);
    if (ok)
        report(&fracture, visitor.visited);
    LIST_FREE(fracture.waiting);
    return ok;
}

const struct verb fracture_verb = {
    .name = "fracture",
    .usage = "N INPUT PREFIX [-thin]",
    .summary = "Cut a collection into files of N contexts",
    .details = "The files are PREFIX-00000.mch, PREFIX-00001.mch and so on.",
    .example = "1000 app.mch part",
    .options = OPTION_RANGE | OPTION_THIN,
    .operands = OPERANDS_INPUT_OUTPUT,
    .run = run,
};
