// The identity of a context: the hash of the JIT's answers in their order, of what their handles stand for, and of the
// code. Each address is replaced by the order in which it was first seen, so that another run of the same program gives
// the same one. The keys need no hashing: what one build of the JIT asks next follows from the answers so far.
#include "record/guest/log/identity.h"

#include "shared/base/system.h"
#include "shared/metadata/metadata.h"
#include "shared/metadata/opcodes.h"

#define HEAP_ADDRESSES_END (UINT64_C(1) << 48)

bool identity_is_address(struct hashing *hashing, uint64_t word)
{
    if (word < HEAP_ADDRESSES_START || word >= HEAP_ADDRESSES_END)
        return false;
    uint64_t page = word & ~(SYSTEM_PAGE_SIZE - 1);
    if (page == hashing->mapped_page || number_table_search(&hashing->writer->addresses, word)->number != 0)
        return true;
    bool mapped = page_is_mapped(page);
    if (mapped)
        hashing->mapped_page = page;
    return mapped;
}

// Two modules may use one token. The scope is the field before, or else that of the method, whose IL comes first.
static uint64_t scope_of(struct hashing *hashing, const struct record_layout *record, unsigned index,
                         const uint8_t *bytes)
{
    const struct field *before = index > 0 ? &record->fields[index - 1] : NULL;
    if (before == NULL || before->kind != FIELD_ADDRESS)
        return hashing->own_scope;
    uint64_t scope = identity_renumber(hashing, load_u64(bytes + before->offset)) >> 32;
    hashing->own_scope = hashing->own_scope != 0 ? hashing->own_scope : scope;
    return scope;
}

// The table that it is of stays. With none, it is an offset that stands in a token's place.
static void renumber_token(const struct hashing *hashing, uint64_t scope, uint8_t *at)
{
    const uint64_t no_address = UINT64_C(1) << 62;
    uint32_t token = load_u32(at), table = token & ~(uint32_t)TOKEN_ROW_MASK;
    if (table != 0 && token != table)
        store_u32(at, table | (uint32_t)(identity_renumber(hashing, no_address | scope << 32 | token) >> 32));
}

static void renumber_il(const struct hashing *hashing, uint64_t scope, uint8_t *il, size_t size)
{
    struct instruction it;
    for (size_t at = 0; at < size && il_decode((struct span){il, size}, at, &it); at = it.end)
        if (it.operand >= OPERAND_TOKEN)
            renumber_token(hashing, scope, il + (it.operand_bytes - il));
}

static bool holds_il(const struct record_layout *record, unsigned index)
{
    for (uint32_t i = 0; i < record->token_count; i++)
        if (record->tokens[i].index == index)
            return true;
    return false;
}

static void add_record(struct hashing *hashing, const struct record_layout *record, const uint8_t *bytes,
                       unsigned pool);

// NOLINTNEXTLINE(misc-no-recursion): the elements of an array hold no arrays.
static void add_blob(struct hashing *hashing, const struct record_layout *record, unsigned index, unsigned pool,
                     const uint8_t *bytes)
{
    const struct field *field = &record->fields[index];
    struct span blob = context_writer_blob(hashing->writer, hashing->log, pool, load_u32(bytes + field->offset));
    region_append(hashing->input, &blob.size, sizeof blob.size);
    if (field->kind == FIELD_ARRAY) {
        for (size_t at = 0; at < blob.size; at += field->element->size)
            add_record(hashing, field->element, blob.bytes + at, pool);
        return;
    }
    size_t start = hashing->input->size;
    region_append(hashing->input, blob.bytes, blob.size);
    if (hashing->renumbers_tokens && holds_il(record, index) && !hashing->input->failed)
        renumber_il(hashing, scope_of(hashing, record, index, bytes), hashing->input->bytes + start, blob.size);
    if (field->kind != FIELD_MEMORY || hashing->input->failed)
        return;
    // A precompiled profile packs its handles among 32-bit counts.
    for (size_t at = 0; at + sizeof(uint64_t) <= blob.size; at += sizeof(uint32_t)) {
        if (identity_is_address(hashing, load_u64(blob.bytes + at))) {
            store_u64(hashing->input->bytes + start + at, identity_renumber(hashing, load_u64(blob.bytes + at)));
            at += sizeof(uint32_t);
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
static void add_record(struct hashing *hashing, const struct record_layout *record, const uint8_t *bytes, unsigned pool)
{
    size_t start = hashing->input->size;
    uint8_t *copy = region_extend(hashing->input, record->size);
    if (copy == NULL)
        return;
    copy_small(copy, bytes, record->size);
    for (uint32_t i = 0; hashing->renumbers_tokens && i < record->token_count; i++) {
        if (record->tokens[i].kind == FIELD_BITS)
            renumber_token(hashing, scope_of(hashing, record, record->tokens[i].index, bytes),
                           copy + record->tokens[i].offset);
        else if (record->tokens[i].kind == FIELD_UNSIGNED)
            store_u32(copy + record->tokens[i].offset, 0);
    }
    for (uint32_t i = 0; i < record->varying_count; i++) {
        struct varying_field field = record->varying[i];
        uint8_t *at = hashing->input->bytes + start + field.offset;
        const uint8_t *original = bytes + field.offset;
        if (field.kind <= FIELD_CLASS) {
            store_u64(at, identity_renumber(hashing, load_u64(original)));
        } else if (field.kind == FIELD_CONTEXT) {
            store_u64(at, identity_renumber(hashing, load_u64(original) & ~UINT64_C(1)) | (load_u64(original) & 1));
        } else if (field.kind == FIELD_RANDOM) {
            hashing->cookie = load_u64(original);
            store_u64(at, 0);
        } else if (load_u32(original) != BLOB_NONE) {
            store_u32(at, 0);
            // The signatures of stubs have addresses in them, and the JIT learns nothing from a signature's bytes.
            if (field.kind != FIELD_SIGNATURE)
                add_blob(hashing, record, field.index, pool, bytes);
        }
    }
}

// An option's value, and an address that is new to the compile, say nothing of what they are for.
static bool needs_key(unsigned map_id, const struct packet_layout *packet)
{
    if (map_id == PACKET_GET_INT_CONFIG_VALUE || map_id == PACKET_GET_STRING_CONFIG_VALUE)
        return true;
    const struct record_layout *key = &packet->key;
    bool is_plain = key->varying_count == 0 || (key->varying_count == 1 && key->varying[0].kind != FIELD_ADDRESS);
    return is_plain && packet->value.varying_count > 0 && packet->value.varying[0].kind == FIELD_ADDRESS;
}

static void add_answers(struct hashing *hashing, uint16_t map_id)
{
    const struct call_log *log = hashing->log;
    const struct packet_layout *packet = &log->layout->packets[map_id];
    bool with_key = needs_key(map_id, packet);
    region_append(hashing->input, &map_id, sizeof map_id);
    for (uint32_t link = log->tallies[map_id].newest; link != 0;) {
        const struct log_entry *entry = call_log_follow(log, &link);
        const uint8_t marks[] = {link != 0, entry->threw, entry->kind == ENTRY_LATER_ANSWER};
        region_append(hashing->input, marks, sizeof marks);
        if (entry->kind == ENTRY_LATER_ANSWER)
            region_append(hashing->input, &entry->call_number, sizeof entry->call_number);
        if (with_key)
            add_record(hashing, &packet->key, log_entry_bytes(entry), packet->pool);
        add_record(hashing, &packet->value, log_entry_bytes(entry) + packet->key.size, packet->pool);
    }
}

// The compile has pushed the layouts out of the cache. Fetched together, they take no longer than one.
static void prefetch_layouts(const struct call_log *log)
{
    const struct packet_layout *packets = log->layout->packets;
    for (size_t i = 0; i < log->asked_count; i++) {
        __builtin_prefetch(&packets[log->asked[i]].key);
        __builtin_prefetch(&packets[log->asked[i]].pool);
    }
    for (size_t i = 0; i < log->asked_count; i++) {
        __builtin_prefetch(packets[log->asked[i]].key.varying);
        __builtin_prefetch(packets[log->asked[i]].value.varying);
    }
}

static void add_instantiations(struct hashing *hashing)
{
    const struct call_log *log = hashing->log;
    const struct record_layout *handle = &log->layout->packets[PACKET_INSTANTIATIONS].value;
    for (size_t at = 0; at < log->instantiations_at_end_of_compile; at += handle->size)
        add_record(hashing, handle, log->instantiations.bytes + at, PACKET_INSTANTIATIONS);
}

static bool add_inputs(struct hashing *hashing, const struct compile_products *products, const struct notes *notes)
{
    const struct call_log *log = hashing->log;
    region_empty(hashing->input);
    if (!number_table_reset(&hashing->writer->addresses, log->answer_index.count / 2))
        return false;
    region_append(hashing->input, products->fingerprints.bytes, products->fingerprints.size);
    region_append(hashing->input, &notes->header.interface_guid, sizeof(struct guid));
    region_append(hashing->input, &notes->header.ending, sizeof notes->header.ending);
    // The machine that it is for. And a lean context must not stand for a full one.
    struct origin origin = notes_origin(notes);
    region_append(hashing->input, &origin, offsetof(struct origin, process_id));
    // Two JIT builds may ask the same and make different code, and both results are worth keeping.
    struct span build = notes->sections[NOTE_JIT_BUILD_ID];
    region_append(hashing->input, build.bytes, build.size);

    for (size_t i = 0; i < log->asked_count; i++)
        add_answers(hashing, log->asked[i]);
    add_instantiations(hashing);
    return !hashing->input->failed && !hashing->writer->addresses.memory.failed;
}

// Code may have tokens in it, so only its size counts.
static bool likeness_compute(struct hashing hashing, const struct compile_products *products, const struct notes *notes)
{
    struct likeness *likeness = &hashing.writer->likeness;
    hashing.renumbers_tokens = true;
    bool is_whole = add_inputs(&hashing, products, notes);
    region_append(hashing.input, likeness, sizeof *likeness);
    likeness->hash = hash_128(hashing.input->bytes, hashing.input->size);
    return is_whole && !hashing.input->failed;
}

bool identity_compute(struct context_writer *writer, const struct call_log *log,
                      const struct compile_products *products, struct notes *notes)
{
    struct hashing hashing = {.writer = writer, .log = log, .input = &writer->identity_input};
    prefetch_layouts(log);
    bool has_likeness = notes->sections[NOTE_LIKENESS].size > 0;
    if (has_likeness && !likeness_compute(hashing, products, notes))
        return false;
    if (has_likeness && writer->is_known_by_likeness) {
        notes->header.identity = writer->likeness.hash;
        return true;
    }
    if (!add_inputs(&hashing, products, notes))
        return false;
    identity_add_code(&hashing, products, notes_origin(notes).architecture);
    notes->header.identity = hash_128(hashing.input->bytes, hashing.input->size);
    return !hashing.input->failed && !writer->addresses.memory.failed;
}
