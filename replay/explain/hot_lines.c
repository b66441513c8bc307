#include "replay/explain/hot_lines.h"

#include <sys/param.h>

void hot_lines_add(struct hot_lines *it, uint32_t heat, uint32_t method, struct symbols *symbols,
                   const struct explanation *explanation)
{
    struct source_place source;
    for (const struct code_line *line = explanation->lines; line < explanation->lines + explanation->line_count;
         line++) {
        if (line_time(line) == 0)
            continue;
        bool has_source = sources_find_nearest(symbols, explanation, &line->place, &source);
        LIST_ADD(it->instructions) = (struct hot_place){heat,
                                                        method,
                                                        line->code.offset,
                                                        line->code.size,
                                                        line->samples,
                                                        line->callee_samples,
                                                        has_source ? source : (struct source_place){0}};
    }
}

static int compare_to_instruction(const void *key, const void *instruction)
{
    const struct hot_place *a = key, *b = instruction;
    return a->heat != b->heat ? ORDER(a->heat, b->heat) : a->offset < b->offset ? -1 : a->offset - b->offset >= b->size;
}

struct hot_place *hot_lines_instruction(const struct hot_lines *it, uint32_t heat, uint32_t offset)
{
    return it->instructions.count > 0
               ? bsearch(&(struct hot_place){.heat = heat, .offset = offset}, it->instructions.items,
                         it->instructions.count, sizeof(struct hot_place), compare_to_instruction)
               : NULL;
}

// Otherwise the line in Main that starts the work would always come first.
static void drop_what_other_lines_have(struct hot_lines *it, const struct hot_ranking *ranking, const bool *has_source)
{
    LIST_EACH (call, ranking->calls) {
        struct stored_call stored = call->stored;
        if (stored.is_of_other_code || stored.kind == CALL_RECURS ||
            (stored.kind == CALL_LEAVES_ASSEMBLY && (call->callee == NONE || !has_source[call->callee])))
            continue;
        struct hot_place *place = hot_lines_instruction(it, call->caller, stored.place - 1);
        if (place != NULL)
            place->callee_samples -= MIN(place->callee_samples, stored.samples);
    }
}

static int compare_heat(const void *left, const void *right)
{
    const struct hot_place *a = left, *b = right;
    int order = ORDER(b->samples + b->callee_samples, a->samples + a->callee_samples);
    return order != 0 ? order : a->method != b->method ? ORDER(a->method, b->method) : ORDER(a->offset, b->offset);
}

static int compare_lines(const void *left, const void *right)
{
    const struct source_place *a = &((const struct hot_place *)left)->source,
                              *b = &((const struct hot_place *)right)->source;
    return a->source != b->source ? ORDER((uintptr_t)a->source, (uintptr_t)b->source)
           : a->line != b->line   ? ORDER(a->line, b->line)
                                  : compare_heat(left, right);
}

void hot_lines_finish(struct hot_lines *it, const struct hot_ranking *ranking, const bool *has_source)
{
    drop_what_other_lines_have(it, ranking, has_source);
    LIST_EACH (place, it->instructions)
        if (place->source.line != 0 && place->samples + place->callee_samples > 0)
            LIST_ADD(it->lines) = *place;
    LIST_SORT(it->lines, compare_lines);
    struct hot_place *lines = it->lines.items;
    uint32_t kept = 0;
    LIST_EACH (place, it->lines) {
        if (kept > 0 && sources_are_same(&lines[kept - 1].source, &place->source)) {
            lines[kept - 1].samples += place->samples;
            lines[kept - 1].callee_samples += place->callee_samples;
        } else {
            lines[kept++] = *place;
        }
    }
    it->lines.count = kept;
    LIST_SORT(it->lines, compare_heat);
}

void hot_lines_free(struct hot_lines *it)
{
    LIST_FREE(it->instructions);
    LIST_FREE(it->lines);
}
