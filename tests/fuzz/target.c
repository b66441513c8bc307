// Each input is read as a list of numbers, as a collection and, with its framing and checksums mended, as a context.
#include "tests/fuzz/target.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mcs/disclosure/needle.h"
#include "mcs/print/print.h"
#include "replay/explain/code/handles.h"
#include "shared/base/name_glob.h"
#include "shared/collection/context_copy.h"
#include "shared/collection/gzip_member.h"
#include "shared/collection/merge.h"
#include "shared/collection/samples.h"
#include "shared/support/files.h"
#include "shared/support/memory.h"

enum {
    LONGEST_LIST = 1024
};

uint64_t fuzz_contexts_printed, fuzz_contents_named;

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void read_as_list(const char *path)
{
    struct ranges ranges = {0};
    struct error error;
    bool is_list = ranges_add_argument(&ranges, path, &error);
    for (size_t i = 0; is_list && i < ranges.count; i++) {
        struct range range = ranges.items[i];
        require(range.first > 0 && ranges_contain(&ranges, range.first) && ranges_contain(&ranges, range.last) &&
                !ranges_contain(&ranges, range.last + 1));
    }
    LIST_FREE(ranges);
}

static void read_all(const struct inputs *inputs, struct span stored)
{
    struct reader *reader = reader_open(
        inputs, &(struct reader_options){.check = CHECK_EVERYTHING, .warn = warning_ignore, .single_threaded = true});
    struct entry entry;
    struct error error;
    enum read_result result;
    uint64_t count = 0;
    while ((result = reader_next(reader, &entry, &error)) == READ_CONTEXT || result == READ_DAMAGED) {
        require(entry.number == ++count);
        if (result == READ_CONTEXT && entry.input->kind == INPUT_FILE &&
            memcmp(stored.bytes, GZIP_OPENING, GZIP_OPENING_SIZE) != 0)
            require(memcmp(stored.bytes + entry.offset, entry.context.bytes, entry.context.size) == 0);
    }
    // No byte of a plain file may be lost in silence.
    struct reader_counts counts = reader_counts(reader);
    if (result == READ_END && counts.damaged == 0 && counts.contexts > 0 && stored.bytes[0] == CONTEXT_OPENING[0])
        require(counts.bytes == stored.size);
    reader_close(reader);
}

static void read_as_file(struct span stored)
{
    int file = memfd_create("input", MFD_CLOEXEC);
    require(file >= 0 && file_write(file, stored.bytes, stored.size));
    char *path = must_format("/proc/self/fd/%d", file);
    struct inputs inputs = {0};
    struct error error;
    if (inputs_add(&inputs, path, &error))
        read_all(&inputs, stored);
    inputs_free(&inputs);
    if (stored.size <= LONGEST_LIST)
        read_as_list(path);
    fuzz_result(path);
    free(path);
    close(file);
}

// Keeps the packets that fit, but for repeated ones, and gives them the framing and the checksums of a context.
static void mend(struct span input, struct buffer *mended)
{
    bool seen[PACKET_ID_COUNT] = {[PACKET_RESULT_CHECKSUM] = true};
    uint64_t input_sum = 0;
    uint64_t result_sum = 0;
    size_t notes_end = 0;
    buffer_append(mended, CONTEXT_OPENING "size", CONTEXT_HEADER_SIZE);
    for (size_t at = CONTEXT_HEADER_SIZE, size; at + PACKET_FRAMING_SIZE <= input.size; at += size) {
        size = PACKET_FRAMING_SIZE + (size_t)load_u32(input.bytes + at + 1);
        size = size < input.size - at ? size : input.size - at;
        uint8_t id = input.bytes[at];
        if (seen[id])
            continue;
        seen[id] = true;
        uint8_t *packet = memcpy(buffer_extend(mended, size), input.bytes + at, size);
        store_u32(packet + 1, (uint32_t)(size - PACKET_FRAMING_SIZE));
        packet[size - 1] = PACKET_CLOSING;
        *(packet_is_result(id) ? &result_sum : &input_sum) += checksum_share(packet);
        if (id == PACKET_NOTES && size >= PACKET_FRAMING_SIZE + sizeof input_sum)
            notes_end = mended->size - 1;
    }
    if (notes_end > 0)
        store_u64(mended->bytes + notes_end - sizeof input_sum, input_sum);
    if (result_sum != 0)
        result_checksum_write_packet(buffer_extend(mended, RESULT_CHECKSUM_PACKET_SIZE), result_sum);
    buffer_append(mended, CONTEXT_CLOSING, 2);
    store_u32(mended->bytes + 2, (uint32_t)(mended->size - CONTEXT_FRAMING_SIZE));
}

// Whatever is accepted must still be whole when it has been rewritten.
static void rewrite(const struct context *context)
{
    struct buffer copy = {0};
    struct sample_pool samples = {0};
    struct context reopened;
    struct error error;
    sample_pool_add(&samples, context, true);
    sample_pool_store(&samples, context, &copy);
    require(context_open(&reopened, copy.bytes, copy.size, CHECK_EVERYTHING, &error));
    copy.size = 0;
    context_copy_thin(context, &copy);
    require(context_open(&reopened, copy.bytes, copy.size, CHECK_EVERYTHING, &error) && !reopened.has_results);
    buffer_free(&copy);
    sample_pool_free(&samples);
}

static void disclose(const struct context *context)
{
    struct packets packets;
    struct disclosure disclosure = {0};
    packets_open(&packets, context, &(struct error){0});
    disclosure_add(&disclosure, &packets, true);
    disclosure_free(&disclosure);
    struct needle needle;
    needle_prepare(&needle, "-4815162342");
    needles_search(&needle, 1, &packets, 1);
    needle_free(&needle);
}

static void name_numbers(const struct context *context)
{
    static struct handles handles;
    struct packets packets;
    packets_open(&packets, context, &(struct error){0});
    if (packets.layout == NULL)
        return;
    handles_open(&handles, packets.layout, context);
    struct buffer text = {0};
    for (enum subject_list list = 0; list < SUBJECT_LIST_COUNT; list++) {
        handles_subjects(&handles, list, 0);
        LIST_EACH (subject, handles.subjects[list]) {
            subject_describe(&text, &handles, subject, true);
            handles_subject_at(&handles, subject->known.number + 1);
            fuzz_contents_named += subject->content != NULL;
        }
    }
    buffer_free(&text);
}

static void use_context(const struct context *context)
{
    static FILE *nowhere;
    if (nowhere == NULL)
        require((nowhere = fopen("/dev/null", "we")) != NULL);
    struct error error;
    bool dumped = dump_context(nowhere, context, 1, false, &error);
    fuzz_contexts_printed += il_print_context(nowhere, context, 1, &error) && dumped;
    context_identity(context);
    dedup_key(context, &(struct merge_options){.dedup = DEDUP_IDENTITY});
    disclose(context);
    name_numbers(context);
    glob_matches_method("*`?:*a(*)", notes_text(&context->notes, NOTE_METHOD_NAME));
    if (context->has_notes)
        rewrite(context);
}

static void read_as_context(struct span input)
{
    struct buffer mended = {0};
    mend(input, &mended);
    // With no spare room after it, a read past its end is caught.
    uint8_t *bytes = memcpy(must_allocate(mended.size, 1), mended.bytes, mended.size);
    struct context context;
    struct error error;
    if (context_open(&context, bytes, mended.size, CHECK_EVERYTHING, &error))
        use_context(&context);
    free(bytes);
    buffer_free(&mended);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct span input = {bytes, size};
    read_as_file(input);
    read_as_context(input);
    fuzz_symbols(input);
    fuzz_listing(input);
    fuzz_il(input);
    return 0;
}
