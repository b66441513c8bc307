// A listing with its source lines, its inlinees and its samples.
#include <stdlib.h>

#include "cli/explaining.h"
#include "shared/support/text.h"

enum {
    NOTE_COLUMN = 56
};

// What the comment above a run of instructions says.
struct heading {
    uint32_t frame;
    bool has_source;
    struct source_place source;
};

struct annotating {
    FILE *stream;
    struct symbols *symbols;
    const struct explanation *it;
    struct line_time *times;
    size_t time_count;
    struct heading last;
};

static void print_margin(const struct annotating *state, uint64_t samples)
{
    if (samples > 0)
        print_share(state->stream, samples, state->it->samples);
    if (state->it->samples > 0)
        fputs(samples > 0 ? " " : "       ", state->stream);
}

static void print_share_of(const struct annotating *state, const char *what, uint64_t samples)
{
    if (samples > 0)
        fprintf(state->stream, "  [%s: %.1f%%]", what, 100 * (double)samples / (double)state->it->samples);
}

static void print_heading(struct annotating *state, const struct place *place)
{
    struct heading now = {.frame = place->owner.frame != NO_FRAME ? place->owner.frame : place->within.frame};
    now.has_source = sources_find_nearest(state->symbols, state->it, place, &now.source);
    if (now.frame == state->last.frame && now.has_source == state->last.has_source &&
        (!now.has_source || sources_are_same(&now.source, &state->last.source)))
        return;
    state->last = now;
    print_margin(state, 0);
    fputs("   ; ", state->stream);
    if (now.has_source) {
        print_source_place(state->stream, &now.source);
        print_source_text(state->stream, &now.source);
        for (size_t i = 0; i < state->time_count; i++)
            if (sources_are_same(&state->times[i].source, &now.source))
                print_share_of(state, "line", state->times[i].samples);
    } else if (now.frame == 0) {
        fputs(state->symbols != NULL ? "(no line)" : "(no inlinee for certain)", state->stream);
    }
    if (now.frame > 0) {
        fputs(now.has_source ? "  ; inlined " : "inlined ", state->stream);
        print_short_name(state->stream, state->it->frames[now.frame].name);
        print_share_of(state, "inlinee", state->it->frames[now.frame].samples);
    }
    fputc('\n', state->stream);
}

static void print_note(FILE *stream, const struct code_line *line, const struct site *site)
{
    const char *lead = site == NULL || site->kind == SITE_CALL ? ""
                       : site->kind == SITE_RANGE_CHECK        ? "range check"
                       : site->form == ALLOCATES_BOX           ? "boxes "
                                                               : "allocates ";
    if (lead[0] == '\0' && line->note[0] == '\0')
        return;
    int length = (int)strlen(line->text);
    fprintf(stream, "%*s ; %s", length < NOTE_COLUMN ? NOTE_COLUMN - length : 0, "", lead);
    text_print_safe(stream, site != NULL && site->kind == SITE_ALLOCATION ? site->name : line->note);
}

void print_source_listing(FILE *stream, struct symbols *symbols, const struct explanation *it, const char *label)
{
    struct annotating state = {stream, symbols, it, .last.frame = 0};
    state.times = sources_time_by_line(symbols, it, &state.time_count);
    for (const struct code_line *line = it->lines; line < it->lines + it->line_count; line++) {
        bool is_instruction = line->kind == LINE_INSTRUCTION && !instruction_is(&line->code, "align");
        if (is_instruction)
            print_heading(&state, &line->place);
        if (line->kind != LINE_OTHER)
            print_margin(&state, line->samples);
        text_print_safe_lines(stream, line->text, strlen(line->text));
        print_note(stream, line, line->site != NONE ? &it->sites[line->site] : NULL);
        fprintf(stream, "\n%s", line == it->lines ? label : "");
    }
    free(state.times);
}
