// The JIT's listings, plain or with their source lines, their inlinees and their samples.
#include <inttypes.h>

#include "report/explain/explain.h"

enum {
    NOTE_COLUMN = 56
};

// It follows the JIT's heading.
#define LABEL "; context %" PRIu64 ", process %s\n"

struct annotating {
    struct printer printer;
    struct line_time *times;
    size_t time_count;
    // What the last comment above a run of instructions said.
    uint32_t frame;
    struct source_place source; // zero when it was not known
};

bool disassembly_add_plain(void *state, const struct explained *it, struct error *error)
{
    struct disassembly *all = state;
    struct spooled place;
    if (!all->labels_namesakes)
        jit_output_write(all->stream, it->listing);
    else if (spool_append(&all->spool, it->listing, &place, error))
        LIST_ADD(all->held) = (struct held_listing){string_table_add(&all->names, it->work->name), it->work->number,
                                                    describe_process(&all->processes, it->work->context), place};
    else
        return false;
    return !ferror(all->stream);
}

bool disassembly_finish(struct disassembly *all, struct error *error)
{
    struct buffer text = {0};
    bool read = true;
    LIST_EACH (held, all->held) {
        if ((read = read && spool_read(&all->spool, held->place, &text, error)) && text.size > 0) {
            const uint8_t *end = memchr(text.bytes, '\n', text.size);
            size_t heading = end != NULL ? (size_t)(end + 1 - text.bytes) : 0;
            jit_output_write(all->stream, (struct span){text.bytes, heading});
            if (heading > 0 && held->name->count > 1)
                fprintf(all->stream, LABEL, held->context, held->process);
            jit_output_write(all->stream, (struct span){text.bytes + heading, text.size - heading});
        }
    }
    buffer_free(&text);
    LIST_FREE(all->held);
    string_table_free(&all->names);
    string_table_free(&all->processes);
    spool_free(&all->spool);
    return read;
}

static void print_margin(const struct printer *printer, uint64_t samples)
{
    if (printer->it->total_samples > 0)
        fprintf(printer->stream, "%6s ", samples > 0 ? phrase_share(samples, printer->it->total_samples).text : "");
}

static void print_share_of(const struct printer *printer, const char *what, uint64_t samples)
{
    if (samples > 0)
        fprintf(printer->stream, "  [%s: %.1f%%]", what, 100 * (double)samples / (double)printer->it->total_samples);
}

static void print_heading(struct annotating *state, const struct place *place)
{
    struct printer *printer = &state->printer;
    uint32_t frame = holder_of(place);
    struct source_place source;
    bool has_source = sources_find_nearest(printer->symbols, printer->it, place, &source);
    source = has_source ? source : (struct source_place){0};
    if (frame == state->frame && sources_are_same(&source, &state->source))
        return;
    state->frame = frame;
    state->source = source;
    print_margin(printer, 0);
    const char *no_line = frame > 0 ? "" : printer->symbols != NULL ? "(no line)" : "(no inlinee for certain)";
    fprintf(printer->stream, "   ; %s", has_source ? source_text(printer, &source, true) : no_line);
    for (size_t i = 0; i < state->time_count; i++)
        if (sources_are_same(&state->times[i].source, &source))
            print_share_of(printer, "line", state->times[i].samples);
    if (frame > 0) {
        fprintf(printer->stream, "%sinlined %s", has_source ? "  ; " : "",
                short_name(printer, printer->it->frames[frame].name));
        print_share_of(printer, "inlinee", frame_time(&printer->it->frames[frame]));
    }
    fputc('\n', printer->stream);
}

static void print_note(FILE *stream, const struct code_line *line, const struct site *site)
{
    const char *lead = site == NULL || site->kind == SITE_CALL ? ""
                       : site->kind != SITE_ALLOCATION         ? change_kind_nouns[site_change_kind(site)]
                       : site->form == ALLOCATES_BOX           ? "boxes "
                                                               : "allocates ";
    if (lead[0] == '\0' && line->note[0] == '\0')
        return;
    int length = (int)strlen(line->text);
    fprintf(stream, "%*s ; %s", length < NOTE_COLUMN ? NOTE_COLUMN - length : 0, "", lead);
    if (site != NULL && site_is_cost(site) && line->note[0] != '\0')
        fputs(": ", stream);
    text_print_safe(stream, site != NULL && site->kind == SITE_ALLOCATION ? site->name : line->note);
}

bool disassembly_add_with_source(void *disassembly, const struct explained *explained, struct error *error)
{
    (void)error;
    struct disassembly *all = disassembly;
    const struct explanation *it = &explained->explanation;
    struct annotating state = {.printer = {all->stream, all->symbols, .it = it}};
    state.times = sources_time_by_line(all->symbols, it, &state.time_count);
    const struct work_result *work = explained->work;
    for (const struct code_line *line = it->lines; line < it->lines + it->line_count; line++) {
        if (line->kind == LINE_INSTRUCTION && !instruction_is(&line->code, "align"))
            print_heading(&state, &line->place);
        if (line->kind != LINE_OTHER)
            print_margin(&state.printer, line_time(line));
        text_print_safe_lines(all->stream, line->text, strlen(line->text));
        print_note(all->stream, line, line->site != NONE ? &it->sites[line->site] : NULL);
        fputc('\n', all->stream);
        if (line == it->lines)
            fprintf(all->stream, LABEL, work->number, describe_process(&all->processes, work->context));
    }
    free(state.times);
    text_list_free(&state.printer.texts);
    return !ferror(all->stream);
}
