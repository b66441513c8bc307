// Replays one context under watch, and puts what was seen together.
#include "replay/explain/analysis.h"
#include "shared/format/samples.h"

enum {
    PERCENT = 100
};

static const struct jit_option needed_options[] = {
    {"RichDebugInfo", "1", true},
    {"JitDisasmWithCodeBytes", "1", true},
    {"JitDisasmDiffable", "0", true},
};

static int compare_targets(const void *left, const void *right)
{
    const struct seen_target *a = left, *b = right;
    return a->percent != b->percent ? ORDER(b->percent, a->percent) : strcmp(a->name, b->name);
}

static struct profile gather_profile(struct analysis *analysis, uint64_t method, uint32_t il_offset)
{
    struct profile profile = {analysis->targets.count, 0};
    uint64_t total = 0;
    LIST_EACH (entry, analysis->handles.profile) {
        if (entry->method != method || entry->il_offset != il_offset)
            continue;
        const char *name = handles_name(&analysis->handles, entry->handle);
        uint32_t at = profile.first;
        while (at < analysis->targets.count && strcmp(analysis->targets.items[at].name, name) != 0)
            at++;
        if (at == analysis->targets.count)
            LIST_ADD(analysis->targets) = (struct seen_target){.name = name};
        analysis->targets.items[at].percent += entry->weight;
        total += entry->weight;
    }
    profile.count = analysis->targets.count - profile.first;
    if (total == 0)
        return (struct profile){0};
    struct seen_target *targets = analysis->targets.items + profile.first;
    for (uint32_t i = 0; i < profile.count; i++)
        targets[i].percent = (uint32_t)((targets[i].percent * (uint64_t)PERCENT + total / 2) / total);
    qsort(targets, profile.count, sizeof *targets, compare_targets);
    return profile;
}

static void gather_profiles(struct analysis *analysis)
{
    const struct trace *trace = &analysis->trace;
    LIST_RESIZE(analysis->frames, trace->nodes.count);
    for (uint32_t node = 0; node < trace->nodes.count; node++)
        analysis->frames.items[analysis->statements.nodes.items[node].frame].has_profile =
            handles_read_profile(&analysis->handles, trace->nodes.items[node].method);
    analysis->targets.count = analysis->facts.count = 0;
    LIST_EACH (site, trace->sites) {
        struct site_facts facts = {0};
        if (site->node != NONE && dispatch_of(&site->call) != DISPATCH_DIRECT)
            facts.profile =
                gather_profile(analysis, trace->nodes.items[site->node].method, trace->il.ops.items[site->op].offset);
        LIST_ADD(analysis->facts) = facts;
    }
}

static struct place in_frames(const struct analysis *analysis, struct place place)
{
    place.owner.frame = analysis_frame_of(analysis, place.owner.frame);
    place.within.frame = analysis_frame_of(analysis, place.within.frame);
    return place;
}

static void make_frame(struct analysis *analysis, const struct notes *notes, uint32_t number)
{
    const struct node *node = &analysis->trace.nodes.items[number];
    const struct il_body *body = &analysis->trace.il.bodies.items[node->body];
    struct frame *frame = &analysis->frames.items[analysis_frame_of(analysis, number)];
    struct method_definition definition;
    if (!definitions_find(notes, node->method, &definition))
        definition = (struct method_definition){.assembly = ""};
    *frame = (struct frame){
        .name = handles_name(&analysis->handles, node->method),
        .method = node->method,
        .parent = analysis_frame_of(analysis, node->parent),
        .call_offset = node->site != NONE ? trace_op(&analysis->trace, node->site)->offset : NO_OFFSET,
        .depth = analysis->statements.nodes.items[number].depth,
        .reason = node->reason,
        .guarded = node->site != NONE && analysis_is_guarded(analysis, node->site),
        .has_profile = frame->has_profile,
        .il_size = body->size,
        .il_hash = body->hash,
        .assembly = definition.assembly,
        .module = definition.module,
        .token = definition.token,
    };
    if (frame->guarded)
        frame->profile = analysis->facts.items[node->site].profile;
}

uint64_t analysis_key_of(const struct analysis *analysis, uint64_t method)
{
    struct method_definition definition;
    return definitions_find(&analysis->handles.context->notes, method, &definition) ? method_key(&definition) : 0;
}

static void finish_sites(struct analysis *analysis)
{
    LIST_EACH (site, analysis->sites) {
        site->place = in_frames(analysis, site->place);
        const struct method_body *callee =
            site->kind == SITE_CALL ? trace_method(&analysis->trace, site->handle) : NULL;
        site->callee_key =
            site->kind == SITE_CALL && site->dispatch == DISPATCH_DIRECT ? analysis_key_of(analysis, site->handle) : 0;
        site->il_hash = callee != NULL ? analysis->trace.il.bodies.items[callee->body].hash : 0;
    }
}

static void finish_lines(struct analysis *analysis)
{
    uint32_t instruction = 0, next_site = 0;
    LIST_EACH (line, analysis->listing.lines) {
        if (line->kind != LINE_INSTRUCTION)
            continue;
        for (; next_site < analysis->sites.count && analysis->sites.items[next_site].instruction == instruction;
             next_site++)
            line->site = MIN(line->site, next_site);
        const struct site *site = line->site != NONE ? &analysis->sites.items[line->site] : NULL;
        line->place =
            site != NULL && site->place.within.first != NO_OFFSET && !site->in_prolog && site->kind != SITE_UNOPTIMIZED
                ? site->place
                : in_frames(analysis, statements_place(&analysis->statements, instruction));
        line->samples = analysis->samples.items[instruction].own;
        line->callee_samples = analysis->samples.items[instruction++].in_callees;
    }
}

// Offsets mean nothing in other code than was sampled.
static bool repeats_recording(const struct chosen_jit *jit, const struct jit_settings *settings,
                              const struct notes *notes)
{
    LIST_EACH (option, settings->options)
        if (strncmp(option->name, "JitDisasm", strlen("JitDisasm")) != 0)
            return false;
    return !settings->ignore_recorded && chosen_jit_is_recorder(jit, notes);
}

static void compile_watched(struct trace *trace, struct jit *jit, const struct jit_settings *settings,
                            const struct context *context, struct compilation *compilation)
{
    struct jit_settings watched = jit_settings_with(settings, needed_options, COUNT_OF(needed_options));
    watched.listing = LISTING_PLAIN;
    watched.print_directly = false;
    trace_begin(trace, context->has_notes && tier_is_optimized(context->notes.header.tier));
    compilation->observer = &trace->observer;
    compile_context(jit, &watched, context, compilation);
    compilation->observer = NULL;
    LIST_FREE(watched.options);
}

bool explain_compile(const struct chosen_jit *jit, const struct jit_settings *settings, const struct context *context,
                     bool with_lines, struct compilation *compilation, struct buffer *packed)
{
    // One compile runs at a time in a process, and the lists in here are kept for the next.
    static struct analysis it;
    compile_watched(&it.trace, jit->jit, settings, context, compilation);
    if (compilation->outcome != COMPILE_OK || compilation->code_size == 0)
        return false;
    const char *bytes = jit_settings_find(settings, "JitDisasmWithCodeBytes");
    buffer_text(&compilation->printed);
    listing_read(&it.listing, (char *)compilation->printed.bytes, bytes != NULL && strcmp(bytes, "0") != 0);
    it.compilation = compilation;
    statements_build(&it.statements, &it.trace, &it.listing);
    handles_open_with(&it.handles, layout_for_guid(jit_guid(jit->jit)), context, settings);
    gather_profiles(&it);
    analysis_find_sites(&it);
    analysis_place_sites(&it);
    for (uint32_t node = 0; node < it.trace.nodes.count; node++)
        make_frame(&it, &context->notes, node);
    analysis_find_spared(&it);
    analysis_count_merged(&it);
    analysis_find_twins(&it);
    it.paths.own_assemblies = settings->own_assemblies;
    paths_find(&it.paths, &it.statements, &it.handles, it.origins, it.frames.items, it.sites.items, it.sites.count);
    analysis_find_targets(&it);
    bool places_hold = samples_have_places(&context->notes) && !compilation->guard_moved_code &&
                       repeats_recording(jit, settings, &context->notes);
    struct sample_counts samples = analysis_spread_samples(&it, places_hold ? &context->notes : NULL);
    finish_sites(&it);
    if (with_lines)
        finish_lines(&it);
    struct explanation explanation = {
        .key = analysis_key_of(&it, it.frames.items->method),
        .only_throws = it.listing.blocks.count > 0 && it.listing.blocks.items->only_throws,
        .guards = it.paths.guards.all.items,
        .guard_count = it.paths.guards.all.count,
        .filled = it.paths.guards.filled.items,
        .filled_count = it.paths.guards.filled.count,
        .emptied = it.paths.guards.emptied,
        .code_size = compilation->code_size,
        .instructions = it.listing.instruction_count,
        .frame_bytes = it.listing.frame_bytes,
        .prolog_zeroed_bytes = it.moves.prolog.bytes,
        .samples = samples.own,
        .total_samples = samples.own + samples.in_callees,
        .frames = it.frames.items,
        .frame_count = it.frames.count,
        .sites = it.sites.items,
        .site_count = it.sites.count,
        .targets = it.targets.items,
        .target_count = it.targets.count,
        .lines = it.listing.lines.items,
        .line_count = with_lines ? it.listing.lines.count : 0,
        .handlers = with_lines ? analysis_name_lines(&it) : "",
    };
    memcpy(explanation.loose_bytes, it.moves.loose_bytes, sizeof explanation.loose_bytes);
    explanation_identify_sites(&explanation);
    explanation_pack(&explanation, packed);
    compilation->printed.size = 0;
    return true;
}
