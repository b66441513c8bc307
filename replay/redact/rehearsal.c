#include "replay/redact/rehearsal.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "replay/pool/pool.h"
#include "shared/base/task_stat.h"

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

static void compile(const struct rehearsal_setup *setup, const struct context *context, struct shared *shared)
{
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

// The pipe closes when the child ends. Returns why it must be killed, or NULL.
// By the clock, a child that a busy machine has starved would pass for one that still hangs.
static const char *await_end(pid_t child, int pipe, double timeout_seconds)
{
    struct task_stat parent = {0};
    task_stat_read("/proc", getpid(), &parent);
    struct task_stat before = {0};
    for (uint64_t spent = 0; poll(&(struct pollfd){pipe, POLLIN, 0}, 1, LOOK_MILLISECONDS) <= 0;) {
        struct task_stat now;
        if (!task_stat_read("/proc", child, &now))
            continue;
        spent += task_time_spent(&before, &now, LOOK_MILLISECONDS);
        before = now;
        if (timeout_seconds > 0 && (double)spent >= timeout_seconds * 1000)
            return "hangs";
        if (now.resident_bytes > parent.resident_bytes + MEMORY_LIMIT)
            return "takes over 1 GiB";
    }
    return NULL;
}

static void describe_death(struct rehearsal *rehearsal, const char *why_killed, int status)
{
    *rehearsal = (struct rehearsal){.ending = why_killed != NULL ? REHEARSAL_ENDLESS : REHEARSAL_CRASHED};
    if (why_killed != NULL)
        snprintf(rehearsal->message, sizeof rehearsal->message, "%s", why_killed);
    else if (WIFSIGNALED(status))
        snprintf(rehearsal->message, sizeof rehearsal->message, "crashes: %s", strsignal(WTERMSIG(status)));
    else
        snprintf(rehearsal->message, sizeof rehearsal->message, "exits with status %d", WEXITSTATUS(status));
}

static bool run_child(const struct rehearsal_setup *setup, const struct context *context, struct shared *shared)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    signal(SIGCHLD, SIG_DFL);
    fflush(NULL);
    pid_t parent = getpid();
    pid_t child = fork();
    if (child == 0) {
        if (pool_become_child(parent))
            compile(setup, context, shared);
        _exit(0);
    }
    close(ends[1]);
    if (child > 0) {
        const char *why_killed = await_end(child, ends[0], setup->timeout_seconds);
        if (why_killed != NULL)
            kill(child, SIGKILL);
        int status = 0;
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
        if (!shared->has_ended)
            describe_death(&shared->rehearsal, why_killed, status);
    }
    close(ends[0]);
    return child > 0;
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
    munmap(shared, size);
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
