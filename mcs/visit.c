#include "mcs/verb.h"

#include <inttypes.h>

// A collection of another version fails in the same way for each of its contexts, which is worth saying only once.
struct repeats {
    struct error cause;
    uint64_t count;
};

static void flush_repeats(struct repeats *repeats)
{
    if (repeats->count > 0)
        log_error("%" PRIu64 " more %s skipped for that reason", repeats->count,
                  repeats->count == 1 ? "context was" : "contexts were");
    repeats->count = 0;
    repeats->cause.text[0] = '\0';
}

static void report_skipped(struct repeats *repeats, const struct entry *entry, const struct error *cause)
{
    // What follows a colon is detail, such as the first packet that did not fit.
    if (strncmp(cause->text, repeats->cause.text, strcspn(cause->text, ":") + 1) == 0) {
        repeats->count++;
        return;
    }
    flush_repeats(repeats);
    repeats->cause = *cause;
    log_error("%s: context %" PRIu64 " at offset %" PRIu64 ": %s", entry->input->name, entry->number, entry->offset,
              cause->text);
}

bool visit_inputs(const struct request *request, struct visitor *visitor, struct error *error)
{
    struct reader_options reading = {CHECK_EVERYTHING, &request->selection, .warn = log_warning_text};
    struct reader *reader = reader_open(&request->inputs, &reading);
    visitor->request = request;
    struct repeats repeats = {0};
    struct entry entry;
    enum read_result read = READ_END;
    // Once stdout has failed there is nobody to print for; main reports that.
    while (!ferror(stdout) && !visitor->failed && (read = reader_next(reader, &entry, error)) != READ_END &&
           read != READ_FAILED) {
        visitor->text.size = 0;
        if (read == READ_DAMAGED) {
            flush_repeats(&repeats);
            log_error("%s", error->text);
            visitor->skipped += entry.count;
        } else if (visitor->visit(visitor, &entry, error)) {
            visitor->visited++;
        } else if (!visitor->failed) {
            report_skipped(&repeats, &entry, error);
            visitor->skipped++;
        }
    }
    flush_repeats(&repeats);
    visitor->passed = reader_counts(reader).passed;
    reader_close(reader);
    buffer_free(&visitor->text);
    return read != READ_FAILED && !visitor->failed;
}
