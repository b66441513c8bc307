// The identity of a context: the hash of the JIT's answers in their order, with each address replaced by the order in
// which it was first seen, so that another run of the same program gives the same one. The keys need no hashing:
// what one build of the JIT asks next follows from its options and the answers so far.
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "record/guest/log/context_writer.h"

struct hashing {
    struct context_writer *writer;
    const struct call_log *log;
    struct region *input;
};

// Below this an "address" is a code of the runtime's, such as the one for the method being compiled.
#define SMALLEST_ADDRESS UINT64_C(0x10000)
// Where the kernel puts the heaps and mappings of a position-independent program.
#define HEAP_ADDRESSES_START (UINT64_C(1) << 46)
#define HEAP_ADDRESSES_END (UINT64_C(1) << 47)

static inline uint64_t renumber(const struct hashing *hashing, uint64_t address)
{
    if (address < SMALLEST_ADDRESS)
        return address;
    struct number_table *table = &hashing->writer->addresses;
    struct number_slot *slot = number_table_search(table, address);
    uint64_t number = slot->number;
    if (number == 0) {
        number = table->count + 1;
        number_table_fill(table, slot, address, (uint32_t)number);
    }
    // An address that fits in 31 or 32 bits gets a shorter instruction.
    uint64_t width = (uint64_t)(address > INT32_MAX) + (address > UINT32_MAX);
    return number << 32 | width << 1;
}

static void renumber_at(const struct hashing *hashing, uint8_t *at)
{
    store_u64(at, renumber(hashing, load_u64(at)));
}

static bool is_address(const struct hashing *hashing, uint64_t word)
{
    if (word < HEAP_ADDRESSES_START || word >= HEAP_ADDRESSES_END)
        return false;
    if (number_table_search(&hashing->writer->addresses, word)->number != 0)
        return true;
    int saved = errno;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    bool mapped = msync((void *)(uintptr_t)(word & ~(uint64_t)(getpagesize() - 1)), 1, MS_ASYNC) == 0;
    errno = saved;
    return mapped;
}

static void add_record(const struct hashing *hashing, const struct record_layout *record, const uint8_t *bytes,
                       unsigned pool);

// NOLINTNEXTLINE(misc-no-recursion): the elements of an array hold no arrays.
static void add_blob(const struct hashing *hashing, const struct field *field, unsigned pool, uint32_t offset)
{
    struct span blob = context_writer_blob(hashing->writer, hashing->log, pool, offset);
    region_append(hashing->input, &blob.size, sizeof blob.size);
    if (field->kind == FIELD_ARRAY) {
        for (size_t at = 0; at < blob.size; at += field->element->size)
            add_record(hashing, field->element, blob.bytes + at, pool);
        return;
    }
    size_t start = hashing->input->size;
    region_append(hashing->input, blob.bytes, blob.size);
    if (field->kind != FIELD_MEMORY || hashing->input->failed)
        return;
    for (size_t at = 0; at + sizeof(uint64_t) <= blob.size; at += sizeof(uint64_t))
        if (is_address(hashing, load_u64(blob.bytes + at)))
            renumber_at(hashing, hashing->input->bytes + start + at);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void add_record(const struct hashing *hashing, const struct record_layout *record, const uint8_t *bytes,
                       unsigned pool)
{
    size_t start = hashing->input->size;
    uint8_t *copy = region_extend(hashing->input, record->size);
    if (copy == NULL)
        return;
    copy_small(copy, bytes, record->size);
    for (uint32_t i = 0; i < record->varying_count; i++) {
        struct varying_field field = record->varying[i];
        uint8_t *at = hashing->input->bytes + start + field.offset;
        const uint8_t *original = bytes + field.offset;
        if (field.kind <= FIELD_CLASS) {
            store_u64(at, renumber(hashing, load_u64(original)));
        } else if (field.kind == FIELD_CONTEXT) {
            store_u64(at, renumber(hashing, load_u64(original) & ~UINT64_C(1)) | (load_u64(original) & 1));
        } else if (field.kind == FIELD_RANDOM) {
            store_u64(at, 0);
        } else if (load_u32(original) != BLOB_NONE) {
            store_u32(at, 0);
            // The signatures of stubs have addresses in them, and the JIT learns nothing from a signature's bytes.
            if (field.kind != FIELD_SIGNATURE)
                add_blob(hashing, &record->fields[field.index], pool, load_u32(original));
        }
    }
}

static void add_answer(const struct hashing *hashing, const struct log_entry *entry)
{
    const struct packet_layout *packet = &hashing->log->layout->packets[entry->map_id];
    struct later_answer call = {entry->map_id, entry->threw,
                                entry->kind == ENTRY_LATER_ANSWER ? entry->call_number : 1};
    void *to = region_extend(hashing->input, sizeof call);
    if (to != NULL)
        memcpy(to, &call, sizeof call);
    if (entry->map_id == PACKET_GET_INT_CONFIG_VALUE || entry->map_id == PACKET_GET_STRING_CONFIG_VALUE)
        add_record(hashing, &packet->key, log_entry_bytes(entry), packet->pool);
    const uint8_t *value = log_entry_bytes(entry) + packet->key.size;
    add_record(hashing, &packet->value, value, packet->pool);
}

// They come last, since where a blob lies among the answers depends on when the log entered its batches.
static void add_instantiations(const struct hashing *hashing)
{
    const struct call_log *log = hashing->log;
    const struct record_layout *handle = &log->layout->packets[PACKET_INSTANTIATIONS].value;
    for (size_t at = 0; at < log->instantiations_at_end_of_compile; at += handle->size)
        add_record(hashing, handle, log->instantiations.bytes + at, PACKET_INSTANTIATIONS);
}

bool identity_compute(struct context_writer *writer, const struct call_log *log, struct notes *notes)
{
    struct hashing hashing = {writer, log, &writer->identity_input};
    region_empty(hashing.input);
    if (!number_table_reset(&writer->addresses, log->answer_index.count / 2))
        return false;
    struct span name = notes->sections[NOTE_METHOD_NAME];
    region_append(hashing.input, name.bytes, name.size);
    region_append(hashing.input, &notes->header.interface_guid, sizeof(struct guid));
    region_append(hashing.input, &notes->header.ending, sizeof notes->header.ending);
    // The JIT can fold a test on the bits of an address, such as its alignment, which renumbering hides.
    region_append(hashing.input, &log->code_size, sizeof log->code_size);
    // Two JIT builds may ask the same and make different code, and both results are worth keeping.
    struct span build = notes->sections[NOTE_JIT_BUILD_ID];
    region_append(hashing.input, build.bytes, build.size);

    for (size_t offset = 0; offset < log->size_at_end_of_compile; offset = call_log_next(log, offset)) {
        const struct log_entry *entry = call_log_entry(log, offset);
        if (entry->kind == ENTRY_FIRST_ANSWER || entry->kind == ENTRY_LATER_ANSWER)
            add_answer(&hashing, entry);
    }
    add_instantiations(&hashing);
    notes->header.identity = hash_128(hashing.input->bytes, hashing.input->size);
    return !hashing.input->failed && !writer->addresses.memory.failed;
}
