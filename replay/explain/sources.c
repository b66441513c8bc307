#include "replay/explain/sources.h"

struct module_symbols *sources_module(struct symbols *symbols, const struct frame *frame)
{
    struct method_definition definition = {frame->method, frame->token, frame->module, frame->assembly, ""};
    return symbols != NULL && frame->token != 0 ? symbols_module(symbols, &definition) : NULL;
}

bool sources_find(struct symbols *symbols, const struct explanation *explanation, struct il_range range,
                  struct source_place *source)
{
    if (range.frame == NO_FRAME || range.first == NO_OFFSET)
        return false;
    const struct frame *frame = &explanation->frames[range.frame];
    struct module_symbols *module = sources_module(symbols, frame);
    if (module == NULL || !symbols_find_line(module, frame->token, range.first, source))
        return false;
    struct source_place other;
    for (uint32_t offset = range.last; offset > range.first; offset--)
        if (!symbols_find_line(module, frame->token, offset, &other) || !sources_are_same(source, &other))
            return false;
    return true;
}

// Only at a method's start: elsewhere, hidden code belongs to no line near it.
static bool find_first_line(struct symbols *symbols, const struct frame *frame, uint32_t hidden,
                            struct source_place *source)
{
    struct module_symbols *module = sources_module(symbols, frame);
    for (uint32_t offset = 0; module != NULL && offset < frame->il_size; offset++)
        if (symbols_find_line(module, frame->token, offset, source))
            return offset > hidden;
    return false;
}

bool sources_find_nearest(struct symbols *symbols, const struct explanation *explanation, const struct place *place,
                          struct source_place *source)
{
    if (sources_find(symbols, explanation, place->owner, source))
        return true;
    for (struct il_range range = place->within; range.frame != NO_FRAME; range = range_in_parent(explanation, range))
        if (sources_find(symbols, explanation, range, source) ||
            (range.first != NO_OFFSET &&
             find_first_line(symbols, &explanation->frames[range.frame], range.last, source)))
            return true;
    return symbols_find_state_machine(sources_module(symbols, explanation->frames), explanation->frames->token, source);
}

// What the frame calls to come to the site.
static const char *callee_of(const struct explanation *explanation, uint32_t frame, const struct site *site)
{
    const char *callee = site->name;
    for (uint32_t at = holder_of(&site->place); at != frame && at != NO_FRAME; at = explanation->frames[at].parent)
        callee = explanation->frames[at].name;
    return callee;
}

static bool ends_scope(const struct explanation *explanation, uint32_t frame, const struct site *site)
{
    const char *callee = callee_of(explanation, frame, site);
    return strstr(callee, "Dispose(") != NULL || strstr(callee, "System.Threading.Monitor:Exit(") != NULL;
}

// Such a constructor ends in ldarg.0, call and ret, for which it has no statement.
bool sources_calls_base(const struct module_symbols *module, const struct explanation *explanation,
                        struct il_range range, const struct site *site)
{
    enum {
        BASE_CALL_SIZE = 7
    };
    const struct frame *frame = &explanation->frames[range.frame];
    if (strstr(frame->name, ":.ctor(") == NULL || range.first == NO_OFFSET ||
        range.first + BASE_CALL_SIZE < frame->il_size ||
        strstr(callee_of(explanation, range.frame, site), ":.ctor()") == NULL)
        return false;
    struct sequence_points points = pdb_sequence_points(symbols_pdb(module), frame->token & TOKEN_ROW_MASK);
    for (struct sequence_point at; sequence_points_next(&points, &at);)
        if (at.il_offset + BASE_CALL_SIZE >= frame->il_size)
            return false;
    return true;
}

// Far enough before the offset to have the two statements that hidden code there would follow.
static uint32_t first_point_to_read(const struct method_points *points, uint32_t offset)
{
    uint32_t at = method_points_up_to(points, offset);
    for (unsigned shown = 0; at > 0 && shown < 2;)
        shown += points->items[--at].line != 0;
    return at;
}

struct nearby_statements sources_statements(struct module_symbols *module, const struct explanation *explanation,
                                            struct il_range range, const struct site *site)
{
    uint32_t token = explanation->frames[range.frame].token;
    const struct method_points *points = symbols_points(module, token);
    bool has_points = points->count > 0, is_known = range.first != NO_OFFSET && has_points;
    uint32_t first = is_known ? range.first : 0, last = is_known ? range.last : has_points ? NO_OFFSET : 0;
    bool waits = !has_points || (is_known && first < points->items->il_offset);
    if (!has_points)
        points = symbols_points(module, (token & ~(uint32_t)TOKEN_ROW_MASK) |
                                            pdb_state_machine(symbols_pdb(module), token & TOKEN_ROW_MASK));
    struct sequence_point shown = {0};
    bool is_closure = site->kind == SITE_ALLOCATION &&
                      (strstr(site->name, "<>c__DisplayClass") != NULL || strstr(site->name, "_Closure$") != NULL);
    bool is_back = false; // at the head of a loop, as `foreach` is before it disposes of its enumerator
    struct nearby_statements found = {0};
    for (uint32_t i = is_known ? first_point_to_read(points, first) : 0;
         i < points->count && (waits || points->items[i].il_offset <= last); i++) {
        struct sequence_point at = points->items[i];
        bool is_inside = at.il_offset <= last && (i + 1 == points->count || points->items[i + 1].il_offset > first);
        is_back = at.line != 0 ? at.line < shown.line : is_back;
        shown = at.line != 0 ? at : shown;
        if (at.line == 0 && is_inside && (is_closure || shown.line == 0))
            waits = true;
        else if (is_inside || (waits && at.line != 0))
            LIST_ADD(found) = (struct nearby_statement){
                shown, !is_inside || (at.line == 0 && !is_back && ends_scope(explanation, range.frame, site))};
        waits &= at.line == 0;
    }
    return found;
}

bool sources_find_site(struct symbols *symbols, const struct explanation *explanation, const struct site *site,
                       struct source_place *source)
{
    if (sources_find_nearest(symbols, explanation, &site->place, source))
        return true;
    struct module_symbols *module = sources_module(symbols, explanation->frames);
    if (module == NULL)
        return false;
    struct nearby_statements near =
        sources_statements(module, explanation, sources_root_range(explanation, site), site);
    bool is_certain = near.count > 0;
    LIST_EACH (each, near)
        is_certain &= each->point.line == near.items->point.line;
    is_certain = is_certain && symbols_place_point(module, near.items->point, source);
    LIST_FREE(near);
    return is_certain;
}

struct il_range sources_root_range(const struct explanation *explanation, const struct site *site)
{
    struct il_range range = site->place.within;
    while (range.frame > 0)
        range = range_in_parent(explanation, range);
    return range;
}

bool sources_find_frame(struct symbols *symbols, const struct frame *frame, struct source_place *source)
{
    struct module_symbols *module = sources_module(symbols, frame);
    return module != NULL && symbols_find_method(module, frame->token, source);
}

static int compare_times(const void *left, const void *right)
{
    const struct line_time *a = left, *b = right;
    int order = a->samples != b->samples ? ORDER(b->samples, a->samples) : ORDER(a->source.line, b->source.line);
    return order != 0 ? order : strcmp(a->source.file, b->source.file);
}

struct line_time *sources_time_by_line(struct symbols *symbols, const struct explanation *explanation, size_t *count)
{
    struct line_time *times = must_allocate((size_t)explanation->line_count + 1, sizeof *times);
    *count = 0;
    for (const struct code_line *line = explanation->lines; line < explanation->lines + explanation->line_count;
         line++) {
        struct source_place source;
        if (line_time(line) == 0 || !sources_find_nearest(symbols, explanation, &line->place, &source))
            continue;
        size_t at = 0;
        while (at < *count && !sources_are_same(&times[at].source, &source))
            at++;
        *count += at == *count;
        times[at] = (struct line_time){source, times[at].samples + line_time(line),
                                       times[at].callee_samples + line->callee_samples};
    }
    qsort(times, *count, sizeof *times, compare_times);
    return times;
}
