#include "shared/collection/scanner.h"

#include <inttypes.h>
#include <sys/param.h>

#include "shared/collection/gzip_member.h"
#include "shared/support/files.h"

enum {
    MARK_SIZE = 2, // of a context's opening, and of its closing
    TAG_SIZE = 4,
    // A context that claims more than this must show some sign of being real before memory is spent on it.
    TRUSTED_SIZE = 1 << 20,
};

bool scanner_open(struct scanner *scanner, const struct input *input, zip_t *archive, bool single_threaded,
                  struct error *error)
{
    *scanner = (struct scanner){.window = {.read = stream_read, .source = &scanner->stream}};
    if (!stream_open(&scanner->stream, input, archive, error))
        return false;
    struct window *window = &scanner->window;
    if (window_need(window, ARCHIVE_MAGIC_SIZE) && archive_recognize(window_bytes(window)))
        return error_set(error, "%s is a zip, which can only be read from a file of its own", input->name);
    if (window_size(window) >= GZIP_OPENING_SIZE &&
        memcmp(window_bytes(window), GZIP_OPENING, GZIP_OPENING_SIZE) == 0) {
        scanner->gunzip = gunzip_open(&scanner->stream, window, single_threaded);
        *window = (struct window){.read = gunzip_read, .source = scanner->gunzip};
    }
    return true;
}

bool scanner_is_plain_file(const struct scanner *scanner)
{
    return scanner->gunzip == NULL && scanner->stream.input->kind == INPUT_FILE;
}

static uint64_t claimed_size(const struct window *window)
{
    return (uint64_t)load_u32(window_bytes(window) + MARK_SIZE) + CONTEXT_FRAMING_SIZE;
}

// Whether the window starts with an opening, and has the closing where that says. It then holds all of the context.
static bool is_enclosed(struct scanner *scanner)
{
    struct window *window = &scanner->window;
    if (!window_need(window, CONTEXT_HEADER_SIZE) || memcmp(window_bytes(window), CONTEXT_OPENING, MARK_SIZE) != 0 ||
        claimed_size(window) > CONTEXT_SIZE_LIMIT)
        return false;
    size_t size = (size_t)claimed_size(window);
    char closing[MARK_SIZE];
    if (size > TRUSTED_SIZE && size > window_size(window) && scanner_is_plain_file(scanner) &&
        !(file_read_at(scanner->stream.file, closing, MARK_SIZE, window->offset + size - MARK_SIZE) &&
          memcmp(closing, CONTEXT_CLOSING, MARK_SIZE) == 0))
        return false;
    return window_need(window, size) &&
           memcmp(window_bytes(window) + size - MARK_SIZE, CONTEXT_CLOSING, MARK_SIZE) == 0;
}

// Of an enclosed context. It takes a bounded time, whatever the bytes are.
static bool packets_fit(const struct window *window)
{
    const uint8_t *packet = window_bytes(window) + CONTEXT_HEADER_SIZE;
    size_t left = (size_t)claimed_size(window) - CONTEXT_FRAMING_SIZE;
    for (unsigned count = 0; count < PACKET_ID_COUNT && left >= PACKET_FRAMING_SIZE; count++) {
        size_t size = packet_size(packet);
        if (size > left || packet[size - 1] != PACKET_CLOSING)
            return false;
        if (size == left)
            return true;
        packet += size;
        left -= size;
    }
    return false;
}

// Checksums play no part, so that the numbers of contexts do not depend on how much a command checks.
static bool is_at_context(struct scanner *scanner)
{
    struct window *window = &scanner->window;
    if (!window_need(window, CONTEXT_HEADER_SIZE + PACKET_HEADER_SIZE + TAG_SIZE))
        return false;
    const uint8_t *tag = window_bytes(window) + CONTEXT_HEADER_SIZE + PACKET_HEADER_SIZE;
    bool tagged = memcmp(tag, MAP_TAG_KEYED, TAG_SIZE) == 0 || memcmp(tag, MAP_TAG_DENSE, TAG_SIZE) == 0;
    return (tagged || claimed_size(window) <= TRUSTED_SIZE) && is_enclosed(scanner) && packets_fit(window);
}

// Moves on to the next context that starts before `end`. Otherwise it stops at `end`, or where the bytes do.
static bool find_context(struct scanner *scanner, uint64_t end)
{
    struct window *window = &scanner->window;
    while (window->offset < end && window_need(window, 1)) {
        size_t size = MIN(window_size(window), end - window->offset);
        const uint8_t *opening = memchr(window_bytes(window), CONTEXT_OPENING[0], size);
        window_consume(window, opening ? (size_t)(opening - window_bytes(window)) : size);
        if (opening == NULL)
            continue;
        if (is_at_context(scanner))
            return true;
        window_consume(window, 1);
    }
    return false;
}

static void rejoin_source(struct scanner *scanner)
{
    scanner->claimed_size = scanner->packed_size = 0;
    window_restart(&scanner->window, scanner->gunzip ? gunzip_position(scanner->gunzip) : scanner->stream.position);
}

uint64_t scanner_offset(struct scanner *scanner)
{
    struct window *window = &scanner->window;
    if (scanner->in_damage) {
        scanner->in_damage = false;
        window_consume(window, 1);
        // A gap that ends a stretch of damage is part of it.
        if (!find_context(scanner, scanner->damage_end) && window->offset < scanner->damage_end &&
            window->stop == FLOW_GAP)
            rejoin_source(scanner);
    }
    return window->offset;
}

// The search for its end waits for the next call, so that damage is reported at once.
static enum scan_result enter_damage(struct scanner *scanner, uint64_t end)
{
    scanner->in_damage = true;
    scanner->damage_end = end;
    return SCAN_DAMAGED;
}

static enum scan_result report_stop(struct scanner *scanner, struct error *error)
{
    enum flow stop = scanner->window.stop;
    if (stop == FLOW_END)
        return SCAN_END;
    *error = scanner->window.cause;
    if (stop == FLOW_FAILED)
        return SCAN_FAILED;
    rejoin_source(scanner);
    return SCAN_DAMAGED;
}

// Where the packets say that the context ends, whatever its header does.
static uint64_t packed_size(struct window *window)
{
    size_t size = CONTEXT_HEADER_SIZE;
    for (unsigned count = 0; count < PACKET_ID_COUNT && window_need(window, size + PACKET_HEADER_SIZE); count++) {
        size_t end = size + PACKET_FRAMING_SIZE + load_u32(window_bytes(window) + size + 1);
        if (end > TRUSTED_SIZE || !window_need(window, end) || window_bytes(window)[end - 1] != PACKET_CLOSING)
            break;
        size = end;
    }
    return size + MARK_SIZE;
}

bool scanner_lost_one_context(const struct scanner *scanner, uint64_t size)
{
    return size > 0 && (size <= scanner->claimed_size || size == scanner->packed_size);
}

// An input that does not start like a collection is none, unless a context follows.
static enum scan_result report_bad_start(struct scanner *scanner, struct error *error)
{
    struct window *window = &scanner->window;
    scanner->claimed_size = 0;
    scanner->packed_size = packed_size(window);
    if (find_context(scanner, CONTEXT_SIZE_LIMIT)) {
        error_set(error, "it does not start with \"" CONTEXT_OPENING "\"");
        return SCAN_DAMAGED;
    }
    if (window_size(window) == 0 && (window->stop == FLOW_GAP || window->stop == FLOW_FAILED))
        return report_stop(scanner, error);
    const struct input *input = scanner->stream.input;
    if (!input->found) {
        error_set(error, "%s is not a collection: no method context was found in it", input->name);
        return SCAN_FAILED;
    }
    // One bad file in a folder must not cost the others.
    error_set(error, "the file is not a collection");
    scanner->claimed_size = UINT64_MAX;
    return window_need(window, 1) ? enter_damage(scanner, UINT64_MAX) : SCAN_DAMAGED;
}

static enum scan_result report_bad_frame(struct scanner *scanner, struct error *error)
{
    struct window *window = &scanner->window;
    size_t size = window_size(window);
    bool opens = memcmp(window_bytes(window), CONTEXT_OPENING, size < MARK_SIZE ? size : MARK_SIZE) == 0;
    if (!opens && window->offset == 0)
        return report_bad_start(scanner, error);
    uint64_t claimed = size >= CONTEXT_HEADER_SIZE ? claimed_size(window) : CONTEXT_HEADER_SIZE;
    uint64_t left =
        scanner_is_plain_file(scanner) && window->stop == FLOW_BYTES ? scanner->stream.size - window->offset : size;
    if (!opens)
        error_set(error, "it does not start with \"" CONTEXT_OPENING "\"");
    else if (claimed > CONTEXT_SIZE_LIMIT)
        error_set(error, "it claims %" PRIu64 " bytes, and the limit for a context is %d MiB", claimed,
                  CONTEXT_SIZE_LIMIT >> 20);
    else if (claimed <= left)
        error_set(error, "it does not end where its header says");
    else if (window->stop == FLOW_GAP)
        *error = window->cause;
    else if (window->stop == FLOW_FAILED)
        return report_stop(scanner, error);
    else if (size < CONTEXT_HEADER_SIZE)
        error_set(error, "it is cut short in its header");
    else
        error_set(error, "it is cut short: it claims %" PRIu64 " bytes, and %" PRIu64 " are left", claimed, left);
    scanner->claimed_size = opens && claimed <= CONTEXT_SIZE_LIMIT ? claimed : 0;
    scanner->packed_size = packed_size(window);
    return enter_damage(scanner, UINT64_MAX);
}

enum scan_result scanner_next(struct scanner *scanner, enum context_check check, struct context *context,
                              struct error *error)
{
    struct window *window = &scanner->window;
    uint64_t offset = scanner_offset(scanner);
    if (!window_need(window, 1))
        return report_stop(scanner, error);
    if (!is_enclosed(scanner))
        return report_bad_frame(scanner, error);
    size_t size = (size_t)claimed_size(window);
    if (context_open(context, window_bytes(window), size, check, error)) {
        window_consume(window, size);
        return SCAN_CONTEXT;
    }
    scanner->claimed_size = size;
    // A context that was cut may reach over whole ones, so they are looked for inside it. But damage within such
    // damage is skipped whole: otherwise nested contexts could make the same bytes be hashed again and again.
    if (offset < scanner->checked_end) {
        window_consume(window, size);
        return SCAN_DAMAGED;
    }
    if (packets_fit(window))
        scanner->checked_end = offset + size;
    return enter_damage(scanner, offset + size);
}

bool scanner_measure(struct scanner *scanner, uint64_t *size)
{
    *size = scanner->stream.size;
    return scanner->gunzip ? gunzip_measure(scanner->gunzip, size) : scanner_is_plain_file(scanner);
}

void scanner_seek(struct scanner *scanner, uint64_t offset)
{
    struct window *window = &scanner->window;
    scanner->in_damage = false;
    scanner->checked_end = 0;
    if (scanner->gunzip != NULL)
        gunzip_seek(scanner->gunzip, offset);
    else
        stream_seek(&scanner->stream, offset);
    rejoin_source(scanner);
    while (window->offset < offset && window_need(window, 1))
        window_consume(window, MIN(window_size(window), offset - window->offset));
}

void scanner_close(struct scanner *scanner)
{
    gunzip_close(scanner->gunzip);
    scanner->gunzip = NULL;
    buffer_free(&scanner->window.storage);
    stream_close(&scanner->stream);
}
