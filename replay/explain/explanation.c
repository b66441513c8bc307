// A packed explanation is its size, the struct, its arrays, and their texts in order. The pointers in it are junk.
#include "replay/explain/analysis.h"
#include "shared/support/text.h"

static void visit_texts(struct explanation *it, void (*visit)(const char **text, void *state), void *state)
{
    for (uint32_t i = 0; i < it->frame_count; i++) {
        visit(&it->frames[i].name, state);
        visit(&it->frames[i].reason, state);
        visit(&it->frames[i].assembly, state);
    }
    for (uint32_t i = 0; i < it->site_count; i++) {
        visit(&it->sites[i].name, state);
        visit(&it->sites[i].reason, state);
        visit(&it->sites[i].helper, state);
    }
    for (uint32_t i = 0; i < it->target_count; i++)
        visit(&it->targets[i].name, state);
    for (uint32_t i = 0; i < it->line_count; i++) {
        struct code_line *line = &it->lines[i];
        uintptr_t operands = (uintptr_t)line->code.operands - (uintptr_t)line->text;
        visit(&line->text, state);
        line->code.operands = line->text + operands;
        visit(&line->constant.name, state);
        visit(&line->note, state);
        visit(&line->named, state);
    }
    it->handlers = it->line_count > 0 ? it->handlers : "";
    visit(&it->handlers, state);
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
    buffer_append(packed, it->guards, it->guard_count * sizeof *it->guards);
    buffer_append(packed, it->filled, it->filled_count * sizeof *it->filled);
    buffer_append(packed, it->lines, it->line_count * sizeof *it->lines);
    struct explanation visited = *it;
    visit_texts(&visited, append_text, packed);
    store_u64(packed->bytes + start, packed->size - start);
}

static void take_text(const char **text, void *texts)
{
    if (!text_take(texts, text))
        *text = "";
}

bool explanation_unpack(struct span *packed, struct explanation *it)
{
    *it = (struct explanation){0};
    size_t header = sizeof(uint64_t) + sizeof *it;
    uint64_t size = packed->size >= header ? load_u64(packed->bytes) : 0;
    if (size <= header || size > packed->size)
        return false;
    memcpy(it, packed->bytes + sizeof(uint64_t), sizeof *it);
    uint8_t *memory = memcpy(must_allocate(size - header, 1), packed->bytes + header, size - header);
    it->frames = (void *)memory;
    it->sites = (void *)(it->frames + it->frame_count);
    it->targets = (void *)(it->sites + it->site_count);
    it->guards = (void *)(it->targets + it->target_count);
    it->filled = (void *)(it->guards + it->guard_count);
    it->lines = (void *)(it->filled + it->filled_count);
    size_t texts = (size_t)((uint8_t *)(it->lines + it->line_count) - memory);
    if (it->frame_count == 0 || texts > size - header) {
        explanation_free(it);
        return false;
    }
    visit_texts(it, take_text, &(struct span){memory + texts, size - header - texts});
    *packed = (struct span){packed->bytes + size, packed->size - size};
    return true;
}

void explanation_free(struct explanation *explanation)
{
    free(explanation->frames);
    *explanation = (struct explanation){0};
}

uint64_t method_key(const struct method_definition *definition)
{
    return hash_pair(hash_64(definition->assembly, strlen(definition->assembly)),
                     hash_64(definition->signature, strlen(definition->signature)));
}

static struct il_range place_of_branch(const struct branch *branch)
{
    return branch->call != NULL ? branch->call->place.within : frame_place(branch->frame).within;
}

// At one offset, inlinees come before calls.
static int compare_branches(const void *left, const void *right)
{
    const struct branch *a = left, *b = right;
    struct il_range ours = place_of_branch(a), theirs = place_of_branch(b);
    if (ours.frame != theirs.frame || ours.first != theirs.first)
        return ours.frame != theirs.frame ? ORDER(ours.frame, theirs.frame) : ORDER(ours.first, theirs.first);
    return a->call != b->call ? ORDER((uintptr_t)a->call, (uintptr_t)b->call) : ORDER(a->frame, b->frame);
}

// Takes the frame's branches from `all`, where `firsts` says that they start.
static void add_subtree(struct inline_tree *tree, const struct explanation *it, const struct inline_tree *all,
                        const uint32_t *firsts, uint32_t frame)
{
    for (uint32_t i = firsts[frame]; i < all->count && place_of_branch(&all->items[i]).frame == frame; i++) {
        struct branch branch = {it->frames[frame].depth + 1, all->items[i].frame, all->items[i].call};
        LIST_ADD(*tree) = branch;
        if (branch.frame != NULL)
            add_subtree(tree, it, all, firsts, (uint32_t)(branch.frame - it->frames));
    }
}

struct inline_tree explanation_tree(const struct explanation *it)
{
    struct inline_tree all = {0}, tree = {0};
    for (uint32_t i = 1; i < it->frame_count; i++)
        LIST_ADD(all) = (struct branch){.frame = &it->frames[i]};
    for (uint32_t i = 0; i < it->site_count; i++)
        if (it->sites[i].kind == SITE_CALL)
            LIST_ADD(all) = (struct branch){.call = &it->sites[i]};
    LIST_SORT(all, compare_branches);
    uint32_t *firsts = must_allocate(it->frame_count, sizeof *firsts);
    for (uint32_t i = all.count; i-- > 0;)
        firsts[place_of_branch(&all.items[i]).frame] = i;
    add_subtree(&tree, it, &all, firsts, 0);
    free(firsts);
    LIST_FREE(all);
    return tree;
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

enum change_kind site_change_kind(const struct site *site)
{
    _Static_assert(SITE_KIND_COUNT - SITE_CAST == CHANGE_KIND_COUNT - CHANGE_CAST, "each cost is a kind of change");
    if (site->kind == SITE_CALL)
        return site->dispatch == DISPATCH_DIRECT ? CHANGE_CALL : CHANGE_INDIRECT_CALL;
    return site->kind == SITE_ALLOCATION    ? CHANGE_ALLOCATION
           : site->kind == SITE_RANGE_CHECK ? CHANGE_RANGE_CHECK
                                            : (enum change_kind)(CHANGE_CAST + (site->kind - SITE_CAST));
}

void site_describe_cost(struct buffer *text, const struct site *site)
{
    buffer_printf(text, "%s", change_kind_nouns[site_change_kind(site)]);
    if (site->name[0] != '\0')
        buffer_printf(text, " %s %s", site->kind == SITE_CAST ? "to" : "of", site->name);
    if (site->bytes > 0)
        buffer_printf(text, " of %u bytes", site->bytes);
    if (site->in_prolog)
        buffer_printf(text, " in the prolog");
}

const char *dispatch_name(enum dispatch dispatch)
{
    return (const char *[]){"direct", "virtual", "interface", "delegate", "pointer"}[dispatch];
}

const char *allocation_form_name(enum allocation_form form)
{
    return (const char *[]){"object", "array", "box", "string"}[form];
}
