#include "shared/collection/samples.h"

#include "shared/collection/context_copy.h"

// In place of a compile's number.
static const uint64_t RUN_ITSELF = UINT64_MAX;
static const uint64_t FIRST_NATIVE_PLACE = UINT64_C(1) << 32;

const struct stored_samples *samples_next(struct span *section)
{
    const struct stored_samples *entry = (const void *)section->bytes;
    if (section->size < sizeof *entry)
        return NULL;
    *section = (struct span){section->bytes + sizeof *entry, section->size - sizeof *entry};
    return entry;
}

uint64_t samples_count(struct span section)
{
    uint64_t count = 0;
    for (const struct stored_samples *entry; (entry = samples_next(&section)) != NULL;)
        count = saturating_add(count, entry->samples);
    return count;
}

// A run that was read twice while it was still going gives two entries for one compile. The later one holds.
static void combine_entry(struct buffer *combined, const struct stored_samples *entry)
{
    struct span section = {combined->bytes, combined->size};
    for (const struct stored_samples *old; (old = samples_next(&section)) != NULL;) {
        if (old->run_id == entry->run_id && old->compile_number == entry->compile_number) {
            if (entry->run.samples > old->run.samples)
                *(struct stored_samples *)old = *entry;
            return;
        }
    }
    buffer_append(combined, entry, sizeof *entry);
}

void samples_combine(struct buffer *combined, struct span section)
{
    combined->size -= combined->size % sizeof(struct stored_samples);
    for (const struct stored_samples *entry; (entry = samples_next(&section)) != NULL;)
        combine_entry(combined, entry);
}

void sample_pool_add(struct sample_pool *pool, const struct context *context, bool same_code)
{
    samples_combine(&pool->counts, samples_section(context));
    struct span rest = context->notes.sections[NOTE_SAMPLE_PLACES];
    for (struct stored_place place; sample_places_next(&rest, &place);)
        if (same_code || place.compile_number == 0)
            LIST_ADD(pool->places) = place;
    rest = context->notes.sections[NOTE_SAMPLED_CALLS];
    for (struct stored_call call; sampled_calls_next(&rest, &call);) {
        call.is_of_other_code |= !same_code;
        LIST_ADD(pool->calls) = call;
    }
}

static int compare_places(const void *left, const void *right)
{
    return memcmp(left, right, offsetof(struct stored_place, samples));
}

static struct span distinct_places(struct sample_pool *pool)
{
    LIST_SORT(pool->places, compare_places);
    struct stored_place *places = pool->places.items;
    uint32_t kept = 0;
    LIST_EACH (place, pool->places) {
        if (kept == 0 || compare_places(place, &places[kept - 1]) != 0)
            places[kept++] = *place;
        else if (place->samples > places[kept - 1].samples)
            places[kept - 1] = *place;
    }
    pool->places.count = kept;
    return (struct span){(const uint8_t *)places, kept * sizeof *places};
}

// Of equal calls, the one that holds comes first.
static int compare_calls(const void *left, const void *right)
{
    const struct stored_call *a = left, *b = right;
    int order = memcmp(a, b, CALL_KEY_SIZE);
    return order != 0                 ? order
           : a->samples != b->samples ? ORDER(b->samples, a->samples)
                                      : a->is_of_other_code - b->is_of_other_code;
}

static struct span distinct_calls(struct sample_pool *pool)
{
    LIST_SORT(pool->calls, compare_calls);
    struct stored_call *calls = pool->calls.items;
    uint32_t kept = 0;
    LIST_EACH (call, pool->calls)
        if (kept == 0 || memcmp(call, &calls[kept - 1], CALL_KEY_SIZE) != 0)
            calls[kept++] = *call;
    pool->calls.count = kept;
    return (struct span){(const uint8_t *)calls, kept * sizeof *calls};
}

void sample_pool_store(struct sample_pool *pool, const struct context *context, struct buffer *copy)
{
    struct notes notes = context->notes;
    notes.sections[NOTE_SAMPLES] = (struct span){pool->counts.bytes, pool->counts.size};
    if (!notes_predate(&notes, FEATURE_SAMPLE_PLACES))
        notes.sections[NOTE_SAMPLE_PLACES] = distinct_places(pool);
    notes.sections[NOTE_SAMPLED_CALLS] = distinct_calls(pool);
    context_copy_with_notes(context, &notes, copy);
}

void sample_pool_free(struct sample_pool *pool)
{
    buffer_free(&pool->counts);
    LIST_FREE(pool->places);
    LIST_FREE(pool->calls);
}

// The most that was seen of one compile or of one run.
static struct sample_totals *seen_of(struct sample_tally *tally, uint64_t run_id, uint64_t compile_number)
{
    const uint64_t key[] = {run_id, compile_number};
    size_t known = tally->seen.count;
    struct sample_totals *seen = digest_table_at(&tally->seen, hash_128(key, sizeof key), sizeof *seen);
    tally->runs += compile_number == RUN_ITSELF && tally->seen.count > known;
    return seen;
}

// Adds to `sum` what `value` has over `seen`.
static void add_news(uint64_t *sum, uint64_t *seen, uint64_t value)
{
    if (value > *seen) {
        *sum = saturating_add(*sum, value - *seen);
        *seen = value;
    }
}

uint64_t sample_tally_add(struct sample_tally *tally, struct span section)
{
    uint64_t added = 0;
    for (const struct stored_samples *entry; (entry = samples_next(&section)) != NULL;) {
        add_news(&added, &seen_of(tally, entry->run_id, entry->compile_number)->samples, entry->samples);
        struct sample_totals *run = seen_of(tally, entry->run_id, RUN_ITSELF);
        add_news(&tally->totals.samples, &run->samples, entry->run.samples);
        add_news(&tally->totals.precompiled, &run->precompiled, entry->run.precompiled);
        add_news(&tally->totals.native, &run->native, entry->run.native);
        add_news(&tally->totals.cpu_nanoseconds, &run->cpu_nanoseconds, entry->run.cpu_nanoseconds);
    }
    tally->in_contexts = saturating_add(tally->in_contexts, added);
    return added;
}

void sample_tally_add_native(struct sample_tally *tally, const struct notes *notes)
{
    tally->lacks_native_parts |= notes->sections[NOTE_SAMPLES].size > 0 && notes_predate(notes, FEATURE_SAMPLE_PLACES);
    struct span rest = notes->sections[NOTE_SAMPLE_PLACES];
    for (struct stored_place place; sample_places_next(&rest, &place);)
        if (place.compile_number == 0 && place.place <= NATIVE_IN_RUNTIME)
            add_news(place.place == NATIVE_IN_JIT ? &tally->in_jit : &tally->in_runtime,
                     &seen_of(tally, place.run_id, FIRST_NATIVE_PLACE + place.place)->samples, place.samples);
}

uint64_t sample_tally_add_call(struct sample_tally *tally, struct stored_call *call)
{
    struct sample_totals *seen = digest_table_at(&tally->seen, hash_128(call, CALL_KEY_SIZE), sizeof *seen);
    uint64_t added = 0;
    add_news(&added, &seen->samples, call->samples);
    call->samples = added;
    tally->outside = saturating_add(tally->outside, call->callee == 0 ? added : 0);
    return call->kind != CALL_RECURS ? added : 0;
}

void sample_tally_free(struct sample_tally *tally)
{
    free(tally->seen.slots);
    *tally = (struct sample_tally){0};
}
