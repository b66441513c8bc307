#include "shared/collection/output.h"

#include <errno.h>
#include <stdlib.h>

#include "shared/collection/context_copy.h"
#include "shared/collection/destination.h"
#include "shared/collection/gzip_member.h"
#include "shared/collection/pipeline.h"
#include "shared/support/files.h"
#include "shared/support/funnel.h"
#include "shared/support/memory.h"

enum {
    // Plain blocks are cut to whole multiples of this, which lets the kernel fill large pages and never half of one.
    PLAIN_BLOCK_SIZE = 512 << 10,
    // These end with a whole context instead, so that a damaged member costs no context of another.
    GZIP_BLOCK_SIZE = 1 << 20,
};

struct output {
    struct destination destination;
    bool compressed;
    struct pipeline *pipeline; // NULL once it is finished
    struct buffer *block;      // that is being filled
    uint64_t submitted;        // the bytes before it
    int failure;               // the errno of the first
    struct funnel funnel;
};

static void write_job(void *owner, struct job *job)
{
    struct output *output = owner;
    job->failure = destination_write(&output->destination, job->input.bytes, job->input.size) ? 0 : errno;
}

static void deflate_job(void *owner, struct job *job)
{
    (void)owner;
    job->output.size = 0;
    job->failure = members_deflate((struct span){job->input.bytes, job->input.size}, &job->output) ? 0 : ENOMEM;
}

static void retire_oldest(struct output *output)
{
    const struct job *job = pipeline_oldest(output->pipeline);
    if (output->failure == 0)
        output->failure = job->failure;
    if (output->failure == 0 && output->compressed &&
        !destination_write(&output->destination, job->output.bytes, job->output.size))
        output->failure = errno;
    pipeline_release(output->pipeline);
}

static void begin_block(struct output *output)
{
    if (pipeline_vacant(output->pipeline) == NULL)
        retire_oldest(output);
    output->block = &pipeline_vacant(output->pipeline)->input;
    output->block->size = 0;
}

// The last `kept` bytes go to the next block.
static void submit_block(struct output *output, size_t kept)
{
    // What the program has printed comes first.
    if (output->submitted == 0 && output->destination.draft_path == NULL)
        fflush(stdout);
    struct buffer *full = output->block;
    full->size -= kept;
    output->submitted += full->size;
    if (output->failure != 0) {
        full->size = 0;
        return;
    }
    pipeline_submit(output->pipeline);
    begin_block(output);
    if (kept > 0)
        buffer_append(output->block, full->bytes + full->size, kept);
}

static bool end_write(struct output *output)
{
    size_t size = output->block->size;
    if (size >= (output->compressed ? GZIP_BLOCK_SIZE : PLAIN_BLOCK_SIZE))
        submit_block(output, output->compressed ? 0 : size % PLAIN_BLOCK_SIZE);
    return output->failure == 0;
}

static struct output *create(const struct destination *destination, bool compressed)
{
    struct output *output = must_allocate(1, sizeof *output);
    *output = (struct output){.destination = *destination, .compressed = compressed};
    output->pipeline =
        compressed ? pipeline_create(deflate_job, output, usable_processors()) : pipeline_create(write_job, output, 1);
    begin_block(output);
    return output;
}

struct output *output_open_collection(const char *path, struct error *error)
{
    if (path_ends_with(path, ".zip")) {
        error_set(error, "cannot write %s: a zip is only read; a name that ends in .gz is compressed", path);
        return NULL;
    }
    struct destination destination;
    return destination_open(&destination, path, error) ? create(&destination, path_ends_with(path, ".gz")) : NULL;
}

// `--json *.mch`, with the report's own name forgotten, must not cost the first collection.
struct output *output_open(const char *path, struct error *error)
{
    if (!path_names_collection(path))
        return output_open_collection(path, error);
    error_set(error, "cannot write a report to %s, which is the name of a collection", path);
    return NULL;
}

struct output *output_open_scratch(struct error *error)
{
    struct destination destination;
    return destination_open_scratch(&destination, error) ? create(&destination, false) : NULL;
}

static bool append(void *owner, const char *bytes, size_t size)
{
    struct output *output = owner;
    for (size_t done = 0, step; done < size; done += step) {
        step = size - done < PLAIN_BLOCK_SIZE ? size - done : PLAIN_BLOCK_SIZE;
        buffer_append(output->block, bytes + done, step);
        end_write(output);
    }
    return output->failure == 0;
}

static void drain_stream(struct output *output)
{
    if (output->funnel.stream != NULL && !funnel_drain(&output->funnel) && output->failure == 0)
        output->failure = errno;
}

bool output_write(struct output *output, const void *bytes, size_t size)
{
    drain_stream(output);
    return append(output, bytes, size);
}

bool output_write_context(struct output *output, const struct context *context, bool thin)
{
    drain_stream(output);
    if (thin && context->has_results)
        context_copy_thin(context, output->block);
    else
        buffer_append(output->block, context->bytes, context->size);
    return end_write(output);
}

FILE *output_stream(struct output *output)
{
    if (output->funnel.stream == NULL) {
        output->funnel = (struct funnel){append, output, .keeps_order = true};
        if (!funnel_open(&output->funnel)) {
            fprintf(stderr, "%s: cannot make a temporary file in %s: %s\n", program_invocation_short_name,
                    temporary_files_folder(), strerror(errno));
            exit(255);
        }
    }
    return output->funnel.stream;
}

uint64_t output_size(struct output *output)
{
    drain_stream(output);
    return output->submitted + (output->pipeline ? output->block->size : 0);
}

static void stop_writing(struct output *output)
{
    if (output->funnel.stream != NULL)
        funnel_close(&output->funnel);
    pipeline_destroy(output->pipeline);
    output->pipeline = NULL;
}

bool output_finish(struct output *output, struct error *error)
{
    if (output->pipeline != NULL) {
        drain_stream(output);
        // An empty file is not valid gzip.
        if (output->block->size > 0 || output->submitted == 0)
            submit_block(output, 0);
        while (pipeline_depth(output->pipeline) > 0)
            retire_oldest(output);
        stop_writing(output);
    }
    errno = output->failure;
    return output->failure == 0 || error_errno(error, "cannot write %s", output->destination.name);
}

bool output_amend(struct output *output, uint64_t offset, const void *bytes, size_t size, struct error *error)
{
    return file_write_at(output->destination.file, bytes, size, offset) ||
           error_errno(error, "cannot write %s", output->destination.name);
}

void output_make_durable(struct output *output)
{
    output->destination.durable = true;
}

const char *output_draft_path(const struct output *output)
{
    return output->destination.draft_path;
}

bool output_commit(struct output *output, struct error *error)
{
    bool committed = output_finish(output, error) && destination_commit(&output->destination, error);
    output_discard(output);
    return committed;
}

void output_discard(struct output *output)
{
    if (output == NULL)
        return;
    stop_writing(output);
    destination_discard(&output->destination);
    free(output);
}

bool output_save(const char *path, const void *bytes, size_t size, struct error *error)
{
    struct output *output = output_open_collection(path, error);
    if (output == NULL)
        return false;
    output_write(output, bytes, size);
    return output_commit(output, error);
}
