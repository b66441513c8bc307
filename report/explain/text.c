// One method's explanation, for a terminal.
#include <inttypes.h>

#include "report/explain/explain.h"
#include "report/explain/time.h"

enum {
    SHOWN_LINES = 10,
    SHOWN_INSTRUCTIONS = 5,
    SHOWN_TARGETS = 4,
    DEEPEST_INDENT = 24,
};

const char *formatted(struct printer *printer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = safe_vformat(format, arguments);
    va_end(arguments);
    text_list_take(&printer->texts, text);
    return text;
}

const char *short_name(struct printer *printer, const char *name)
{
    const char *end = strrchr(name, ')');
    end = end != NULL ? end + 1 : name + strlen(name);
    struct buffer text = {0};
    size_t word = 0;
    for (bool in_method = false; name < end; name++) {
        buffer_append(&text, name, 1);
        if (strchr("[](),:", *name) != NULL) {
            in_method = *name == ':';
            word = text.size;
        } else if (*name == '.' && !in_method && memchr(text.bytes + word, '<', text.size - word) == NULL) {
            text.size = word;
        }
    }
    const char *safe = formatted(printer, "%s", text.size > 0 ? buffer_text(&text) : "(no name)");
    buffer_free(&text);
    return safe;
}

const char *source_text(struct printer *printer, const struct source_place *source, bool with_line)
{
    const char *slash = strrchr(source->file, strchr(source->file, '/') != NULL ? '/' : '\\');
    const char *line = with_line ? source_line_text(source, source->line) : NULL;
    // These are safe already, and a line keeps its tabs.
    text_list_printf(&printer->texts, "%s:%" PRIu32 "%s%s", slash != NULL ? slash + 1 : source->file, source->line,
                     line != NULL ? "  " : "", line != NULL ? line + strspn(line, " \t") : "");
    return printer->texts.items[printer->texts.count - 1];
}

static const char *marks_of(struct printer *printer, const struct site *site)
{
    return formatted(printer, "%s%s%s%s", site->in_loop ? "  [in a loop]" : "",
                     runs_often(site->how_often) || site->only_throws ? ""
                     : site->how_often == RUNS_ONCE                   ? "  [once]"
                                                                      : "  [sometimes]",
                     site->in_slow_copy ? "  [in the slow copy of a cloned loop]" : "",
                     site->only_throws ? "  [only on the way to a throw]" : "");
}

static const char *title_of(struct printer *printer, const struct site *site)
{
    if (site->kind == SITE_ALLOCATION)
        return formatted(printer, "%s %s", allocation_form_name(site->form),
                         site->name[0] != '\0' ? site->name : "(type not known)");
    if (site->kind == SITE_CALL)
        return formatted(printer, "%s call %s", dispatch_name(site->dispatch), short_name(printer, site->name));
    if (site->kind == SITE_RANGE_CHECK)
        return formatted(printer, "check at 0x%04" PRIX32, site->offset);
    struct buffer text = {0};
    site_describe_cost(&text, site);
    if (site->helper[0] != '\0')
        buffer_printf(&text, " (%s)", site->helper);
    const char *title = formatted(printer, "%s", buffer_text(&text));
    buffer_free(&text);
    return title;
}

const char *site_text(struct printer *printer, const struct site *site, const char *through)
{
    uint32_t frame = holder_of(&site->place);
    const char *owner =
        frame == 0 ? ""
                   : formatted(printer, "  %s %s", site->place.owner.frame != NO_FRAME ? "in" : "somewhere under",
                               short_name(printer, printer->it->frames[frame].name));
    struct source_place source;
    bool is_own = sources_find(printer->symbols, printer->it, site->place.owner, &source);
    bool has_line = is_own || sources_find_nearest(printer->symbols, printer->it, &site->place, &source);
    text_list_printf(&printer->texts, "%s%s%s%s%s%s", title_of(printer, site), through, owner, marks_of(printer, site),
                     is_own     ? "  "
                     : has_line ? "  from "
                                : "",
                     has_line ? source_text(printer, &source, true) : "");
    return printer->texts.items[printer->texts.count - 1];
}

static void print_profile(struct printer *printer, struct profile profile, int indent)
{
    for (uint32_t i = 0; i < profile.count && i < SHOWN_TARGETS; i++) {
        const struct seen_target *target = &printer->it->targets[profile.first + i];
        fputs(formatted(printer, "%*s%s%s %" PRIu32 "%%", i == 0 ? indent : 0, "", i == 0 ? "the profile saw " : ", ",
                        target->name[0] != '\0' ? target->name : "others", target->percent),
              printer->stream);
    }
    if (profile.count > 0)
        fputs(profile.count > SHOWN_TARGETS ? ", ...\n" : "\n", printer->stream);
}

void print_reason(struct printer *printer, struct string_table *told, const char *lead, const char *reason, int indent)
{
    if (reason == NULL || reason[0] == '\0')
        return;
    const char *meaning = inline_reason_meaning(reason);
    bool is_new = meaning != NULL && (told == NULL || string_table_add(told, reason)->count == 1);
    fprintf(printer->stream, "%*s%s: \"%s\"%s%s\n", indent, "", lead, formatted(printer, "%s", reason),
            is_new ? ": " : "", is_new ? meaning : "");
}

static void print_call_line(struct printer *printer, struct il_range call)
{
    struct source_place source;
    if (sources_find(printer->symbols, printer->it, call, &source))
        fprintf(printer->stream, "  %s", source_text(printer, &source, false));
}

static void print_call(struct printer *printer, const struct survey *survey, struct string_table *told,
                       const struct tree_row *row, int indent)
{
    const struct site *site = row->call;
    const char *arm = !site->guarded ? "" : site->dispatch == DISPATCH_DIRECT ? "guarded " : "fallback ";
    fprintf(printer->stream, "%*s%s%s call %s", indent, "", arm, dispatch_name(site->dispatch),
            short_name(printer, site->name));
    print_call_line(printer, site->place.within);
    fprintf(printer->stream, "%s\n", marks_of(printer, site));
    if (row->is_internal)
        return;
    print_reason(printer, told, refusal_lead(site), site->reason, indent + 4);
    print_reason(printer, told, "at first", refusals_find_first(&survey->refusals, site), indent + 4);
    // An inlinee may have shown the profile already.
    for (uint32_t i = 0; site->profile.count > 0 && i < printer->it->frame_count; i++)
        if (printer->it->frames[i].profile.count > 0 && printer->it->frames[i].profile.first == site->profile.first)
            return;
    print_profile(printer, site->profile, indent + 4);
}

static void print_inlines(struct printer *printer, const struct tree_row *row, int indent)
{
    const struct frame *frame = row->named[0];
    fprintf(printer->stream, "%*s%sinlined ", indent, "", frame->guarded ? "guarded, " : "");
    for (uint32_t i = 0; i < row->named_count; i++) {
        const char *name = short_name(printer, row->named[i]->name);
        fprintf(printer->stream, "%s%.*s", i > 0 ? ", " : "", (int)strcspn(name, row->named_count > 1 ? "(" : ""),
                name);
    }
    if (row->inlines > row->named_count)
        fprintf(printer->stream, " and %s more", phrase_count(row->inlines - row->named_count).text);
    print_call_line(printer, frame_place(frame).owner);
    if (row->samples > 0)
        fprintf(printer->stream, " %6s", phrase_share(row->samples, printer->it->total_samples).text);
    fputc('\n', printer->stream);
    print_profile(printer, frame->profile, indent + 4);
}

static void print_tree(struct printer *printer, const struct survey *survey, enum tier tier)
{
    struct inline_tree tree = explanation_tree(printer->it);
    uint32_t inlines = printer->it->frame_count - 1;
    fprintf(printer->stream, "  Inlines and calls: %s, %s%s\n", phrase_counted(inlines, "inline").text,
            phrase_counted(tree.count - inlines, "call").text,
            tier_is_optimized(tier) || inlines > 0 || tier == TIER_UNKNOWN ? "" : "; this tier inlines nothing");
    struct string_table told = {0};
    struct tree_rows rows = fold_tree(printer, &tree);
    printer->has_folded |= rows.count < tree.count;
    LIST_EACH (row, rows) {
        int indent = 4 + 2 * (int)(row->depth - 1 < DEEPEST_INDENT ? row->depth - 1 : DEEPEST_INDENT);
        printer->has_folded |= row->is_internal;
        if (row->call != NULL)
            print_call(printer, survey, &told, row, indent);
        else
            print_inlines(printer, row, indent);
    }
    string_table_free(&told);
    LIST_FREE(rows);
    LIST_FREE(tree);
}

static void print_range_checks(struct printer *printer)
{
    const struct explanation *it = printer->it;
    uint32_t count = 0;
    for (uint32_t i = 0; i < it->site_count; i++)
        count += it->sites[i].kind == SITE_RANGE_CHECK;
    fprintf(printer->stream, count > 0 ? "  Range checks: %" PRIu32 "\n" : "  Range checks: none\n", count);
    for (uint32_t i = 0; i < it->site_count; i++)
        if (it->sites[i].kind == SITE_RANGE_CHECK)
            fprintf(printer->stream, "    %s\n", site_text(printer, &it->sites[i], ""));
}

// Those that read the same share a line, and so do all write barriers outside loops.
static void print_costs(struct printer *printer)
{
    const struct explanation *it = printer->it;
    struct string_table lines = {0};
    uint32_t count = 0, barriers = 0;
    for (const struct site *site = it->sites; site < it->sites + it->site_count; site++) {
        count += site_is_cost(site);
        if (site->kind == SITE_WRITE_BARRIER && !site->in_loop)
            barriers++;
        else if (site_is_cost(site))
            string_table_add(&lines, site_text(printer, site, ""));
    }
    fprintf(printer->stream, count > 0 ? "  Other costs: %" PRIu32 "\n" : "  Other costs: none\n", count);
    for (size_t i = 0; i < lines.count; i++) {
        const struct string_row *row = lines.rows[i];
        fprintf(printer->stream, "    %s%s%s\n", row->count > 1 ? phrase_count(row->count).text : "",
                row->count > 1 ? " times: " : "", row->text);
    }
    if (barriers > 0)
        fprintf(printer->stream, "    %s outside loops\n", phrase_counted(barriers, "write barrier").text);
    string_table_free(&lines);
}

static int compare_heat(const void *left, const void *right)
{
    const struct code_line *a = left, *b = right;
    return line_time(a) != line_time(b) ? ORDER(line_time(b), line_time(a)) : ORDER(a->code.offset, b->code.offset);
}

// It reorders the lines.
static void print_time(struct printer *printer)
{
    const struct explanation *it = printer->it;
    size_t count;
    struct line_time *times = sources_time_by_line(printer->symbols, it, &count);
    for (size_t i = 0; i < count && i < SHOWN_LINES; i++)
        fprintf(printer->stream, "%s    %6s  %s\n", i == 0 ? "  Time by line:\n" : "",
                phrase_share(times[i].samples, it->total_samples).text, source_text(printer, &times[i].source, true));
    free(times);
    time_print_sites(printer);
    qsort(it->lines, it->line_count, sizeof *it->lines, compare_heat);
    for (uint32_t i = 0; i < it->line_count && i < SHOWN_INSTRUCTIONS && line_time(&it->lines[i]) > 0; i++)
        fprintf(printer->stream, "%s    %6s  0x%04" PRIX32 "  %s\n", i == 0 ? "  Hottest instructions:\n" : "",
                phrase_share(line_time(&it->lines[i]), it->total_samples).text, it->lines[i].code.offset,
                formatted(printer, "%s", it->lines[i].text + strspn(it->lines[i].text, " ")));
}

void print_method(struct printer *printer, const struct survey *survey, const struct surveyed *method)
{
    const struct explanation *it = printer->it;
    fprintf(printer->stream, "%s\n  %s, context %" PRIu64 ", process %s\n  %s, %s, a frame of %s", method->name,
            tier_name(method->tier), method->context, method->process, phrase_counted(it->code_size, "byte").text,
            phrase_counted(it->instructions, "instruction").text, phrase_counted(it->frame_bytes, "byte").text);
    time_print_method(printer->stream, survey, method);
    print_tree(printer, survey, method->tier);
    print_allocations(printer, &survey->followed);
    print_range_checks(printer);
    print_costs(printer);
    if (it->total_samples > 0)
        print_time(printer);
}
