#include "cli/superpmi/session.h"
#include "shared/support/program.h"

#include <inttypes.h>

bool session_open(struct session *session, struct arguments *arguments, struct error *error)
{
    *session = (struct session){.arguments = arguments};
    struct replayer *replayer = &session->replayer;
    replayer->jits = arguments->jits;
    replayer->jit_count = arguments->jit_count;
    replayer->verifies = arguments->applies_diff && arguments->jit_count == 1;
    replayer->repeats = arguments->repeat_count - 1;
    for (size_t side = 0; side < arguments->jit_count; side++) {
        arguments->settings[side].print_directly = arguments->pool.workers == 0;
        replayer->settings[side] = arguments->settings[side];
        session->printed[side] = jit_output_open(&arguments->settings[side], error);
        if (session->printed[side] == NULL)
            return false;
    }
    return true;
}

struct pool_job session_job(struct session *session)
{
    return (struct pool_job){
        .reads_results = session->replayer.verifies,
        .notify = log_warning,
        .jits = session->replayer.jits,
        .jit_count = session->replayer.jit_count,
        .state = session,
        .state_size = sizeof(struct replayer),
        .carry = replayer_carry,
        .run = replayer_run,
    };
}

// Scripts parse upstream's form: "FILE (LINE) - TEXT".
static void report_assert(uint64_t number, const char *message)
{
    for (const char *colon = strchr(message, ':'); colon != NULL; colon = strchr(colon + 1, ':')) {
        int digits = (int)strspn(colon + 1, "-0123456789");
        if (digits > 0 && strncmp(colon + 1 + digits, ": ", 2) == 0) {
            log_message(LEVEL_ISSUE, "<ASSERT> #%" PRIu64 " %.*s (%.*s) - %s", number, (int)(colon - message), message,
                        digits, colon + 1, colon + 3 + digits);
            return;
        }
    }
}

static void report_error(const struct work_result *work, const struct replayed *replayed, enum side side)
{
    const char *message = replayed->comparison.sides[side].message;
    if (replayed->asserted[side])
        report_assert(work->number, message);
    log_error("Method %" PRIu64 " (%s) failed to compile%s: %s", work->number, work->name,
              side == SIDE_DIFF ? " with the second JIT" : "", message);
}

// Stopping in the debugger is of use only if the user can then watch the compile.
static void break_and_repeat(struct session *session, const struct context *context)
{
    struct buffer ignored = {0};
    fflush(stdout);
    program_break();
    replayer_run(&session->replayer, context, &ignored);
    buffer_free(&ignored);
}

enum side_status session_report(struct session *session, const struct work_result *work, struct replayed *replayed)
{
    if (work->status == WORK_DAMAGED) {
        log_error("Method %" PRIu64 " is of low integrity. %s", work->number, work->cause);
        return STATUS_FAILED;
    }
    *replayed = replayer_read(work);
    enum side_status gravest = STATUS_OK;
    for (enum side side = 0; side < session->replayer.jit_count; side++) {
        const struct side_outcome *outcome = &replayed->comparison.sides[side];
        jit_output_write(session->printed[side], replayed->printed[side]);
        if (outcome->status == STATUS_FAILED) {
            report_error(work, replayed, side);
            gravest = STATUS_FAILED;
        } else if (outcome->status == STATUS_MISSING) {
            log_message(LEVEL_MISSING, "Method context %" PRIu64 " failed to replay: %s", work->number,
                        outcome->message);
            gravest = gravest == STATUS_OK ? STATUS_MISSING : gravest;
        }
    }
    if (gravest == STATUS_FAILED && session->arguments->breaks_on_error)
        break_and_repeat(session, work->context);
    return gravest;
}

void session_warn_of_options(const struct session *session, enum side side, size_t first)
{
    const struct jit_settings *settings = &session->replayer.settings[side];
    for (size_t i = first; i < settings->options.count; i++) {
        struct buffer why = {0};
        if (chosen_jit_doubts_option(&session->replayer.jits[side], &settings->options.items[i], &why))
            log_warning("%s", buffer_text(&why));
        buffer_free(&why);
    }
}

int session_close(struct session *session, int status)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct error error;
        if (!jit_output_close(session->printed[side], &error)) {
            log_error("%s", error.text);
            status = EXIT_FATAL;
        }
    }
    replayer_free(&session->replayer);
    return status;
}
