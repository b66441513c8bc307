#include "shared/collection/gunzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include "shared/collection/gzip_member.h"
#include "shared/collection/pipeline.h"
#include "shared/format/notes.h"
#include "shared/support/files.h"

#define CUT_SHORT "the gzip data is cut short"
#define CORRUPT "the gzip data is corrupt"

struct member_place {
    uint64_t stored;
    uint64_t plain;
};

struct gunzip {
    struct stream *stream;
    struct window stored;
    uint64_t position;
    struct member_place sought; // where the last seek ended, and the next one may start

    struct pipeline *pipeline; // of our own members
    size_t read_ahead;         // in members; it grows, so that a seek for one context inflates little
    size_t delivered;          // of the oldest member's bytes

    z_stream inflater; // of other members
    bool inflating;
    bool corrupt; // and that is still to be told
    bool lost;    // until a member gives bytes again, which keeps false starts quiet
    uint64_t skipped;
};

static void inflate_job(void *owner, struct job *job)
{
    (void)owner;
    job->failure = (int)member_inflate((struct span){job->input.bytes, job->input.size}, &job->output);
    // Only contexts with notes have checksums that tell the good ones from the bad.
    if (job->failure == MEMBER_CORRUPT && job->output.size > 0 &&
        memmem(job->output.bytes, job->output.size, NOTES_OPENING, NOTES_MAGIC_SIZE) == NULL)
        job->output.size = 0;
}

struct gunzip *gunzip_open(struct stream *stream, const struct window *stored, bool single_threaded)
{
    struct gunzip *gunzip = must_allocate(1, sizeof *gunzip);
    *gunzip = (struct gunzip){.stream = stream, .stored = *stored};
    gunzip->pipeline = pipeline_create(inflate_job, NULL, single_threaded ? 0 : usable_processors());
    return gunzip;
}

// The length of our member at the start of the window. One that was cut ends where the next begins.
static size_t member_length(struct window *stored, struct member_sizes sizes)
{
    if (window_need(stored, sizes.stored) &&
        load_u32(window_bytes(stored) + sizes.stored - sizeof(uint32_t)) == sizes.plain)
        return sizes.stored;
    window_need(stored, sizes.stored + MEMBER_HEADER_SIZE);
    struct member_sizes next;
    for (size_t at = MEMBER_HEADER_SIZE; at < sizes.stored && at + MEMBER_HEADER_SIZE <= window_size(stored); at++)
        if (member_parse_header(window_bytes(stored) + at, &next))
            return at;
    return window_size(stored) < sizes.stored ? window_size(stored) : sizes.stored;
}

static void submit_members(struct gunzip *gunzip)
{
    struct window *stored = &gunzip->stored;
    struct member_sizes sizes;
    while (pipeline_depth(gunzip->pipeline) <= gunzip->read_ahead && pipeline_vacant(gunzip->pipeline) != NULL &&
           window_need(stored, MEMBER_HEADER_SIZE) && member_parse_header(window_bytes(stored), &sizes)) {
        size_t length = member_length(stored, sizes);
        struct job *job = pipeline_vacant(gunzip->pipeline);
        job->input.size = 0;
        buffer_append(&job->input, window_bytes(stored), length);
        window_consume(stored, length);
        pipeline_submit(gunzip->pipeline);
        gunzip->lost = false;
    }
}

static enum flow deliver_member(struct gunzip *gunzip, struct job *job, uint8_t *to, size_t *size, struct error *error)
{
    size_t left = job->output.size - gunzip->delivered;
    *size = left < *size ? left : *size;
    if (left > 0) {
        memcpy(to, job->output.bytes + gunzip->delivered, *size);
        gunzip->delivered += *size;
        return FLOW_BYTES;
    }
    struct member_sizes sizes;
    if (member_parse_header(job->input.bytes, &sizes))
        gunzip->position += sizes.plain - gunzip->delivered;
    gunzip->delivered = 0;
    gunzip->read_ahead++;
    pipeline_release(gunzip->pipeline);
    if (job->failure == MEMBER_SOUND)
        return FLOW_BYTES;
    error_set(error, job->failure == MEMBER_CUT ? CUT_SHORT : CORRUPT);
    return FLOW_GAP;
}

static enum flow lose_track(struct gunzip *gunzip, const char *cause, struct error *error)
{
    bool already_told = gunzip->lost;
    gunzip->inflating = gunzip->corrupt = false;
    gunzip->lost = true;
    error_set(error, "%s", cause);
    return already_told ? FLOW_BYTES : FLOW_GAP;
}

// Tells once why the stored bytes stopped.
static enum flow pass_on_stop(struct gunzip *gunzip, struct error *error)
{
    enum flow stop = gunzip->stored.stop;
    *error = gunzip->stored.cause;
    gunzip->stored.stop = FLOW_END;
    gunzip->inflating = false;
    return stop;
}

static enum flow inflate_more(struct gunzip *gunzip, uint8_t *to, size_t *size, struct error *error)
{
    struct window *stored = &gunzip->stored;
    z_stream *inflater = &gunzip->inflater;
    window_need(stored, 1);
    inflater->next_in = window_bytes(stored);
    inflater->avail_in = (uInt)window_size(stored);
    inflater->next_out = to;
    inflater->avail_out = (uInt)*size;
    int status = inflate(inflater, Z_NO_FLUSH);
    window_consume(stored, window_size(stored) - inflater->avail_in);
    *size -= inflater->avail_out;
    gunzip->lost &= *size == 0;
    if (status == Z_BUF_ERROR)
        return stored->stop == FLOW_END ? lose_track(gunzip, CUT_SHORT, error) : pass_on_stop(gunzip, error);
    gunzip->inflating = status == Z_OK;
    gunzip->corrupt = status != Z_OK && status != Z_STREAM_END;
    return FLOW_BYTES;
}

// Starts on a member that is not ours, or skips towards one.
static enum flow find_member(struct gunzip *gunzip, struct error *error)
{
    struct window *stored = &gunzip->stored;
    if (window_need(stored, GZIP_OPENING_SIZE) && memcmp(window_bytes(stored), GZIP_OPENING, GZIP_OPENING_SIZE) == 0) {
        z_stream *inflater = &gunzip->inflater;
        gunzip->inflating = (inflater->state ? inflateReset(inflater) : inflateInit2(inflater, MAX_WBITS + 16)) == Z_OK;
        error_set(error, "out of memory");
        return gunzip->inflating ? FLOW_BYTES : FLOW_FAILED;
    }
    if (window_size(stored) == 0)
        return pass_on_stop(gunzip, error);
    // Like gunzip, take zeros after a member for padding.
    bool is_padding = true;
    do {
        is_padding &= window_bytes(stored)[0] == 0;
        window_consume(stored, 1);
    } while (window_size(stored) > 0 && window_bytes(stored)[0] != (uint8_t)GZIP_OPENING[0]);
    return is_padding ? FLOW_BYTES : lose_track(gunzip, CORRUPT, error);
}

// May give no bytes.
static enum flow take_step(struct gunzip *gunzip, uint8_t *to, size_t *size, struct error *error)
{
    if (gunzip->inflating)
        return inflate_more(gunzip, to, size, error);
    if (!gunzip->corrupt)
        submit_members(gunzip);
    struct job *job = pipeline_oldest(gunzip->pipeline);
    if (job != NULL)
        return deliver_member(gunzip, job, to, size, error);
    *size = 0;
    return gunzip->corrupt ? lose_track(gunzip, CORRUPT, error) : find_member(gunzip, error);
}

enum flow gunzip_read(void *source, uint8_t *to, size_t *size, struct error *error)
{
    struct gunzip *gunzip = source;
    size_t room = *size;
    enum flow flow;
    do {
        *size = room;
        uint64_t before = gunzip->stored.offset;
        flow = take_step(gunzip, to, size, error);
        gunzip->skipped += gunzip->lost ? gunzip->stored.offset - before : 0;
    } while (flow == FLOW_BYTES && *size == 0);
    gunzip->position += *size;
    return flow;
}

uint64_t gunzip_position(const struct gunzip *gunzip)
{
    return gunzip->position;
}

uint64_t gunzip_skipped(const struct gunzip *gunzip)
{
    return gunzip->skipped;
}

// Hops from header to header as far as the member that holds `position`.
static struct member_place hop(const struct gunzip *gunzip, struct member_place place, uint64_t position)
{
    uint8_t header[MEMBER_HEADER_SIZE];
    struct member_sizes sizes;
    while (place.stored < gunzip->stream->size &&
           file_read_at(gunzip->stream->file, header, sizeof header, place.stored) &&
           member_parse_header(header, &sizes) && place.plain + sizes.plain <= position)
        place = (struct member_place){place.stored + sizes.stored, place.plain + sizes.plain};
    return place;
}

bool gunzip_measure(struct gunzip *gunzip, uint64_t *size)
{
    if (gunzip->stream->input->kind != INPUT_FILE)
        return false;
    struct member_place end = hop(gunzip, gunzip->sought, UINT64_MAX);
    *size = end.plain;
    return end.stored == gunzip->stream->size;
}

void gunzip_seek(struct gunzip *gunzip, uint64_t position)
{
    while (pipeline_oldest(gunzip->pipeline) != NULL)
        pipeline_release(gunzip->pipeline);
    gunzip->sought =
        hop(gunzip, gunzip->sought.plain <= position ? gunzip->sought : (struct member_place){0}, position);
    stream_seek(gunzip->stream, gunzip->sought.stored);
    window_restart(&gunzip->stored, gunzip->sought.stored);
    gunzip->position = gunzip->sought.plain;
    gunzip->read_ahead = gunzip->delivered = 0;
    gunzip->inflating = gunzip->corrupt = gunzip->lost = false;
}

void gunzip_close(struct gunzip *gunzip)
{
    if (gunzip == NULL)
        return;
    pipeline_destroy(gunzip->pipeline);
    inflateEnd(&gunzip->inflater);
    buffer_free(&gunzip->stored.storage);
    free(gunzip);
}
