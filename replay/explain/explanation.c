// A packed explanation is its size, the struct, its arrays, and their texts in order. The pointers in it are junk.
#include <stdlib.h>

#include "replay/explain/analysis.h"

typedef void text_visitor(const char **text, void *state);

struct texts {
    const char *next;
    const char *end;
};

static void visit_texts(const struct explanation *it, text_visitor *visit, void *state)
{
    for (uint32_t i = 0; i < it->frame_count; i++) {
        visit(&it->frames[i].name, state);
        visit(&it->frames[i].reason, state);
        visit(&it->frames[i].assembly, state);
    }
    for (uint32_t i = 0; i < it->site_count; i++) {
        visit(&it->sites[i].name, state);
        visit(&it->sites[i].reason, state);
    }
    for (uint32_t i = 0; i < it->target_count; i++)
        visit(&it->targets[i].name, state);
    for (uint32_t i = 0; i < it->line_count; i++) {
        visit(&it->lines[i].text, state);
        visit(&it->lines[i].note, state);
    }
}

static void append_text(const char **text, void *packed)
{
    buffer_append(packed, *text, strlen(*text) + 1);
}

void explanation_pack(const struct explanation *it, struct buffer *packed)
{
    size_t start = packed->size;
    buffer_extend(packed, sizeof(uint64_t));
    buffer_append(packed, it, sizeof *it);
    buffer_append(packed, it->frames, it->frame_count * sizeof *it->frames);
    buffer_append(packed, it->sites, it->site_count * sizeof *it->sites);
    buffer_append(packed, it->targets, it->target_count * sizeof *it->targets);
    buffer_append(packed, it->lines, it->line_count * sizeof *it->lines);
    buffer_append(packed, it->helper_checks, it->helper_check_count * sizeof *it->helper_checks);
    visit_texts(it, append_text, packed);
    store_u64(packed->bytes + start, packed->size - start);
}

static void take_text(const char **text, void *state)
{
    struct texts *texts = state;
    *text = texts->next;
    texts->next += texts->next < texts->end ? strlen(texts->next) + 1 : 0;
}

bool explanation_unpack(struct span *packed, struct explanation *it)
{
    *it = (struct explanation){0};
    size_t header = sizeof(uint64_t) + sizeof *it;
    uint64_t size = packed->size >= header ? load_u64(packed->bytes) : 0;
    if (size < header || size > packed->size)
        return false;
    struct explanation stored;
    memcpy(&stored, packed->bytes + sizeof(uint64_t), sizeof stored);
    size_t sites = stored.frame_count * sizeof *it->frames;
    size_t targets = sites + stored.site_count * sizeof *it->sites;
    size_t lines = targets + stored.target_count * sizeof *it->targets;
    size_t helper_checks = lines + stored.line_count * sizeof *it->lines;
    size_t texts = helper_checks + stored.helper_check_count * sizeof *it->helper_checks;
    if (stored.frame_count == 0 || texts > size - header)
        return false;
    char *memory = memcpy(must_allocate(size - header + 2, 1), packed->bytes + header, size - header);
    *it = stored;
    it->memory = it->frames = (void *)memory;
    it->sites = (void *)(memory + sites);
    it->targets = (void *)(memory + targets);
    it->lines = (void *)(memory + lines);
    it->helper_checks = (void *)(memory + helper_checks);
    visit_texts(it, take_text, &(struct texts){memory + texts, memory + size - header});
    *packed = (struct span){packed->bytes + size, packed->size - size};
    return true;
}

void explanation_free(struct explanation *explanation)
{
    free(explanation->memory);
    *explanation = (struct explanation){0};
}

struct place frame_place(const struct frame *frame)
{
    struct il_range call = {frame->parent, frame->call_offset, frame->call_offset};
    return (struct place){call, call};
}

struct il_range range_in_parent(const struct explanation *explanation, struct il_range range)
{
    return frame_place(&explanation->frames[range.frame]).owner;
}

const char *dispatch_name(enum dispatch dispatch)
{
    return (const char *[]){"direct", "virtual", "interface", "delegate", "pointer"}[dispatch];
}

const char *allocation_form_name(enum allocation_form form)
{
    return (const char *[]){"object", "array", "box", "string"}[form];
}
