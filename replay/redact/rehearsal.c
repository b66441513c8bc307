#include "replay/redact/rehearsal.h"

#include <ctype.h>
#include <stdio.h>

#include "replay/pool/subprocess.h"
#include "shared/collection/context_copy.h"
#include "shared/support/shared_memory.h"

#define DATA_LABEL "RWD"

enum {
    LOOK_MILLISECONDS = 20,
    MEMORY_LIMIT = 1 << 30,
};

// What the child leaves, even when it dies. A `struct answer_use` follows.
struct shared {
    struct rehearsal rehearsal;
    bool has_ended; // the compile without a listing
};

static bool is_word_character(uint8_t character)
{
    return isalnum(character) || character == '_';
}

// Without comments, numbers, and constant data. That follows the code, and equal constants share a label in it.
static void append_bare_listing(struct buffer *to, struct buffer *listing)
{
    const char *text = buffer_text(listing);
    const char *data = strstr(text, "\n" DATA_LABEL);
    for (const char *at = text; *at != '\0' && at != data;) {
        size_t length = 1;
        while (is_word_character((uint8_t)*at) && is_word_character((uint8_t)at[length]))
            length++;
        if (*at == ';')
            length = strcspn(at, "\n");
        else if (!isdigit((uint8_t)*at) && *at != ' ' && strncmp(at, DATA_LABEL, strlen(DATA_LABEL)) != 0)
            buffer_append(to, at, length);
        at += length;
    }
}

static struct identity hash_sections(const struct compilation *compilation, struct buffer *listing)
{
    AUTO_FREE_BY(buffer_free) struct buffer all = {0};
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        const struct buffer *bytes = &compilation->sections[section];
        if (listing != NULL && (section == SECTION_DATA || section == SECTION_RELOCATIONS))
            continue;
        buffer_append(&all, &bytes->size, sizeof bytes->size);
        if (listing == NULL || section != SECTION_CODE)
            buffer_append(&all, bytes->bytes, bytes->size);
    }
    if (listing != NULL)
        append_bare_listing(&all, listing);
    return hash_128(all.bytes, all.size);
}

struct request {
    struct rehearsal_setup setup;
    struct context context;
    struct shared *shared;
};

static void carry_request(struct parcel *parcel, void *state)
{
    struct request *request = state;
    jit_carry(parcel, &request->setup.jit);
    CARRY(parcel, request->setup.settings, 1);
    jit_settings_carry(parcel, request->setup.settings);
    const uint8_t *original = request->context.bytes;
    CARRY(parcel, request->context.bytes, request->context.size);
    context_rebase(&request->context, original);
}

static void compile(void *state, int channel)
{
    (void)channel;
    const struct rehearsal_setup *setup = &((const struct request *)state)->setup;
    const struct context *context = &((const struct request *)state)->context;
    struct shared *shared = ((const struct request *)state)->shared;
    struct rehearsal *rehearsal = &shared->rehearsal;
    struct compilation plain = {.use = (struct answer_use *)(shared + 1)};
    compile_context(setup->jit, setup->settings, context, &plain);
    rehearsal->ending = plain.outcome == COMPILE_OK        ? REHEARSAL_COMPILED
                        : plain.outcome == COMPILE_MISSING ? REHEARSAL_MISSED
                                                           : REHEARSAL_FAILED;
    snprintf(rehearsal->message, sizeof rehearsal->message, "%s", buffer_text(&plain.message));
    rehearsal->code = rehearsal->shape = hash_sections(&plain, NULL);
    struct compilation stored = {0};
    rehearsal->differs_from_stored =
        compilation_load_stored(&stored, context, &(struct error){0}) && compilation_differences(&plain, &stored) != 0;
    shared->has_ended = true;
    if (plain.code_size == 0)
        return;

    // The receiver will want a listing, which takes a few answers more.
    struct jit_settings settings = *setup->settings;
    settings.listing = LISTING_PLAIN;
    struct compilation listed = {.use = plain.use};
    compile_context(setup->jit, &settings, context, &listed);
    rehearsal->has_listing = listed.outcome == COMPILE_OK && listed.printed.size > 0;
    if (rehearsal->has_listing)
        rehearsal->shape = hash_sections(&plain, &listed.printed);
}

// The channel closes when the child ends. Returns why it must be killed, or NULL.
// By the clock, a child that a busy machine has starved would pass for one that still hangs.
static const char *await_end(struct subprocess *child, double timeout_seconds)
{
    struct task_stat parent = {0};
    subprocess_stat(NULL, &parent);
    struct task_stat before = {0};
    for (uint64_t spent = 0;;) {
        bool has_ended;
        subprocesses_wait(&child, &has_ended, 1, LOOK_MILLISECONDS);
        if (has_ended)
            return NULL;
        struct task_stat now;
        if (!subprocess_stat(child, &now))
            continue;
        spent += task_time_spent(&before, &now, LOOK_MILLISECONDS);
        before = now;
        if (timeout_seconds > 0 && (double)spent >= timeout_seconds * 1000)
            return "hangs";
        if (now.resident_bytes > parent.resident_bytes + MEMORY_LIMIT)
            return "takes over 1 GiB";
    }
}

static void describe_death(struct rehearsal *rehearsal, const char *why_killed, struct subprocess_end end)
{
    *rehearsal = (struct rehearsal){.ending = why_killed != NULL ? REHEARSAL_ENDLESS : REHEARSAL_CRASHED};
    if (why_killed != NULL)
        snprintf(rehearsal->message, sizeof rehearsal->message, "%s", why_killed);
    else if (end.cause[0] != '\0')
        snprintf(rehearsal->message, sizeof rehearsal->message, "crashes: %s", end.in_words);
    else
        snprintf(rehearsal->message, sizeof rehearsal->message, "exits with status %d", end.status);
}

static bool run_child(const struct rehearsal_setup *setup, const struct context *context, struct shared *shared)
{
    struct request request = {*setup, *context, shared};
    struct subprocess *child = subprocess_start(&(struct errand){compile, &request, sizeof request, carry_request});
    if (child == NULL)
        return false;
    const char *why_killed = await_end(child, setup->timeout_seconds);
    struct subprocess_end end = subprocess_stop(child);
    if (!shared->has_ended)
        describe_death(&shared->rehearsal, why_killed, end);
    return true;
}

bool rehearsal_run(const struct rehearsal_setup *setup, const struct context *context, uint8_t *is_used,
                   struct rehearsal *rehearsal, struct error *error)
{
    size_t size = sizeof(struct shared) + sizeof(struct answer_use) + context->size;
    struct shared *shared = shared_memory_map(size, error);
    if (shared == NULL)
        return false;
    bool ran = run_child(setup, context, shared) || error_errno(error, "cannot start a process");
    const struct answer_use *use = (const struct answer_use *)(shared + 1);
    *rehearsal = shared->rehearsal;
    rehearsal->message[sizeof rehearsal->message - 1] = '\0';
    rehearsal->questions = use->questions;
    for (size_t i = 0; is_used != NULL && i < context->size; i++)
        is_used[i] |= use->is_used[i];
    shared_memory_unmap(shared, size);
    return ran;
}

// A Checked build's assert goes on with the method's name.
static size_t cause_length(const char *message)
{
    const char *name = strstr(message, "' in '");
    return name != NULL ? (size_t)(name - message) : strlen(message) + 1;
}

bool rehearsals_agree(const struct rehearsal *left, const struct rehearsal *right, bool numbers_may_differ)
{
    if (left->ending != right->ending)
        return false;
    if (left->ending == REHEARSAL_COMPILED)
        return left->has_listing == right->has_listing &&
               memcmp(numbers_may_differ ? &left->shape : &left->code,
                      numbers_may_differ ? &right->shape : &right->code, sizeof left->code) == 0;
    return left->ending == REHEARSAL_ENDLESS ||
           (left->questions == right->questions &&
            strncmp(left->message, right->message, cause_length(left->message)) == 0);
}
