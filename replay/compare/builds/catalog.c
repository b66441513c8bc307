#include "replay/compare/builds/catalog.h"

#include "replay/compare/changes/osr.h"
#include "replay/explain/code/stable.h"
#include "replay/explain/rules/rules.h"
#include "shared/format/jit_options.h"
#include "shared/support/describe.h"

#define DRIVER_ASSEMBLY "jitrr-driver"

struct reading {
    struct catalog *catalog;
    struct inputs *inputs;
    uint64_t run_id; // of the last context
    struct buffer text;
};

static void note_features(struct catalog *catalog, const struct context *context)
{
    struct packet packet = packet_named(catalog->layout, context, "getJitFlags");
    struct row value = packet_value(&packet, 0);
    struct row flags = row_element(&value, "flags", 0);
    catalog->feature_bits[0] = row_number(&flags, "instruction_sets[0]");
    catalog->feature_bits[1] = row_number(&flags, "instruction_sets[1]");
    const struct meanings *sets = layout_meanings(catalog->layout, "instruction_set");
    for (uint32_t i = 0; sets != NULL && i < sets->count; i++) {
        uint64_t bit = sets->items[i].value;
        if (catalog->feature_bits[bit / 64 % 2] >> bit % 64 & 1)
            text_list_add_safe(&catalog->features, sets->items[i].name);
    }
}

static void note_run(struct reading *reading, const struct context *context, const struct interface_layout *layout)
{
    struct catalog *catalog = reading->catalog;
    struct origin origin = notes_origin(&context->notes);
    if (catalog->layout == NULL) {
        catalog->layout = layout;
        note_features(catalog, context);
    }
    catalog->is_ahead_of_time |= origin.host != HOST_RUNTIME;
    catalog->has_run |=
        origin.host == HOST_RUNTIME && strcmp(notes_text(&context->notes, NOTE_ENTRY_ASSEMBLY), DRIVER_ASSEMBLY) != 0;
    string_table_add(&catalog->jits, notes_text(&context->notes, NOTE_JIT_VERSION));
    string_table_add(&catalog->jit_builds, notes_text(&context->notes, NOTE_JIT_BUILD_ID));
    catalog->lacks_subjects |= notes_predate(&context->notes, FEATURE_SUBJECTS);
    catalog->is_lean |= origin.is_lean;
    string_table_add(&catalog->programs, notes_text(&context->notes, NOTE_ENTRY_ASSEMBLY));
    string_table_printf(&catalog->targets, "%s (%s)", origin_target(origin, (char[TARGET_TEXT_SIZE]){0}),
                        origin_host_name(origin));

    reading->text.size = 0;
    describe_recorded_options(&reading->text, layout, context);
    struct span options = {reading->text.bytes, reading->text.size};
    for (const char *name, *value; text_take_pair(&options, &name, &value);) {
        char *option = must_format("%s=%s", name, value);
        if (!jit_option_makes_output(name) && !text_list_has(&catalog->options, option))
            text_list_add_safe(&catalog->options, option);
        free(option);
    }
}

static void note_modules(struct reading *reading, const struct notes *notes)
{
    struct span rest = notes->sections[NOTE_DEFINITIONS];
    const char *last = NULL;
    for (struct method_definition each; definitions_next(notes, &rest, &each); last = each.assembly) {
        if (each.assembly == last)
            continue;
        reading->text.size = 0;
        buffer_printf(&reading->text, "%s\n%016llx", each.assembly,
                      (unsigned long long)hash_64(&each.module.id, sizeof each.module.id));
        if (string_table_add(&reading->catalog->modules, buffer_text(&reading->text))->count > 1)
            continue;
        *(struct guid *)string_row_value(string_table_add(&reading->catalog->modules, each.assembly),
                                         sizeof(struct guid)) = each.module.id;
    }
}

static struct method_entry *entry_for(struct reading *reading, const struct context *context,
                                      const struct method_definition *definition)
{
    struct buffer *text = &reading->text;
    text->size = 0;
    buffer_printf(text, "%s\n%s\n", definition->assembly, definition->signature);
    // Dynamic methods may share a name.
    if (definition->token == 0)
        buffer_printf(text, "%016llx",
                      (unsigned long long)hash_64(&context->notes.header.identity, sizeof(struct identity)));
    struct string_row *row = string_table_add(&reading->catalog->methods, buffer_text(text));
    if (row->value != NULL)
        return row->value;
    struct method_entry *method = row->value = must_allocate(1, sizeof *method);
    text->size = 0;
    // A dynamic method has no metadata, and its parameters are spelled differently by each version.
    const char *parameters = definition->token == 0 ? strrchr(definition->signature, '(') : NULL;
    stable_name_append(text, definition->signature,
                       parameters != NULL ? (size_t)(parameters - definition->signature)
                                          : strlen(definition->signature));
    *method = (struct method_entry){
        .key = row->text,
        .assembly = string_table_add(&reading->catalog->assemblies, definition->assembly)->text,
        .signature = must_duplicate(definition->signature),
        .token = definition->token,
        .is_callee = true,
    };
    buffer_printf(text, "\n%s", definition->assembly);
    method->family = string_table_add(&reading->catalog->families, buffer_text(text))->text;
    return method;
}

static void add_samples(struct catalog *catalog, struct method_entry *method, const struct context *context)
{
    samples_combine(&method->samples, samples_section(context));
    catalog->lacks_sampled_calls |=
        samples_section(context).size > 0 && notes_predate(&context->notes, FEATURE_SAMPLED_CALLS);
    struct side_samples *time = &method->time;
    uint64_t own = sample_tally_add(&catalog->tally, samples_section(context));
    time->own = saturating_add(time->own, own);
    time->total = saturating_add(time->total, own);
    struct span calls = context->notes.sections[NOTE_SAMPLED_CALLS];
    for (struct stored_call call; sampled_calls_next(&calls, &call);) {
        uint64_t added = sample_tally_add_call(&catalog->tally, &call);
        time->total = saturating_add(time->total, call.kind != CALL_RECURS_IN_OTHER_TIER ? added : 0);
        time->elsewhere = saturating_add(time->elsewhere, call.kind == CALL_LEAVES_ASSEMBLY ? added : 0);
    }
}

static void note_way_in(struct method_entry *method)
{
    method->way_in = must_allocate(1, sizeof *method);
    *method->way_in = (struct method_entry){.number = method->number,
                                            .context_size = method->context_size,
                                            .tier = method->tier,
                                            .name = must_duplicate(method->name)};
}

static bool add_context(struct reading *reading, const struct entry *entry, struct error *error)
{
    const struct context *context = &entry->context;
    const struct interface_layout *layout = layout_for_context(context, error);
    struct method_definition definition;
    if (layout == NULL)
        return error_prefix(error, "%s", entry->input->name);
    if (!definition_of_compiled(&context->notes, &definition))
        return error_set(error,
                         "%s lacks the signatures that pair methods, which recordings have from format 2 on: record it "
                         "again with this jitrr",
                         entry->input->name);
    if (reading->catalog->layout == NULL || context->notes.header.run_id != reading->run_id)
        note_run(reading, context, layout);
    reading->run_id = context->notes.header.run_id;
    note_modules(reading, &context->notes);

    struct method_entry *method = entry_for(reading, context, &definition);
    if (method->is_callee && notes_following(&context->notes) != FOLLOWING_CALLEE) {
        method->is_callee = false;
        reading->catalog->subjects++;
    }
    add_samples(reading->catalog, method, context);
    enum tier tier = (enum tier)context->notes.header.tier;
    uint64_t samples = samples_count(samples_section(context));
    bool threw = context->notes.header.ending == ENDING_THREW;
    int lead = threw != method->threw ? method->threw - threw : tier_merit(tier) - tier_merit(method->tier);
    if (method->number == 0 || lead > 0 || (lead == 0 && samples > method->own_samples)) {
        // A process compiles that first.
        if (tier_is_osr(tier) && method->number != 0 && !method->threw && !tier_is_optimized(method->tier) &&
            method->way_in == NULL)
            note_way_in(method);
        if (tier_is_osr(tier) && method->way_in != NULL)
            osr_find_reach(&method->way_in->osr_reach, layout, context);
        method->osr_entry = tier_is_osr(tier) ? osr_find_entry(layout, context) : (struct osr_entry){0};
        free(method->name);
        method->name = must_duplicate(context_method_name(context, &reading->text));
        method->number = entry->number;
        method->context_size = (uint32_t)context->size;
        method->tier = tier;
        method->threw = threw;
        method->module = definition.module;
        method->own_samples = samples;
        method->summary_key = method_key(&definition);
        method->likeness = notes_likeness(&context->notes);
    }
    return true;
}

// For every context, whatever the filter takes.
static bool offer_context(void *state, struct entry *entry, struct error *error)
{
    (void)error;
    const struct reading *reading = state;
    struct call_graph *graph = &reading->catalog->graph;
    const struct notes *notes = &entry->context.notes;
    input_note_offset(&reading->inputs->items[entry->input - reading->inputs->items], entry->number, entry->offset);
    call_graph_offer(graph, &entry->context, entry->number);
    // A rule that is misspelt is told of, whether or not its method is replayed.
    struct span rest = notes->sections[NOTE_DEFINITIONS];
    for (struct method_definition each; graph->rules->symbols != NULL && definitions_next(notes, &rest, &each);)
        reading->catalog->has_allowances |= rulebook_module(graph->rules, &each)->allows;
    return true;
}

bool catalog_read(struct catalog *catalog, struct inputs *inputs, const struct filter *filter, notify_function *notify,
                  struct error *error)
{
    struct selection selection = {.filter = *filter};
    struct reader *reader =
        reader_open(inputs, &(struct reader_options){.check = CHECK_INPUTS, .selection = &selection});
    struct reading reading = {catalog, inputs, .run_id = 0};
    bool takes_all = filter_is_empty(filter) && filter->tiers == 0;
    catalog->graph.has_offers = true;
    enum read_result result;
    for (struct entry entry; (result = reader_next(reader, &entry, error)) == READ_CONTEXT || result == READ_DAMAGED;) {
        if (result == READ_DAMAGED) {
            notify("%s", error->text);
            catalog->damaged += entry.count;
        } else if (!add_context(&reading, &entry, error) || (takes_all && !offer_context(&reading, &entry, error))) {
            break;
        }
    }
    reader_close(reader);
    buffer_free(&reading.text);
    return result == READ_END && (takes_all || reader_visit(inputs, (struct reader_options){.warn = warning_ignore},
                                                            offer_context, &reading, NULL, error));
}

bool catalog_was_made_by(const struct catalog *catalog, const struct chosen_jit *jit)
{
    // A distribution's build of a version is not Microsoft's. A JIT with no build id has only its version.
    return catalog->is_ahead_of_time ||
           (string_table_find(&catalog->jits, jit->build.version) != NULL &&
            (chosen_jit_stands_in(jit) || string_table_find(&catalog->jit_builds, jit->build.build_id) != NULL));
}

static void method_free(struct method_entry *method)
{
    buffer_free(&method->samples);
    buffer_free(&method->osr_reach);
    free(method->name);
    free(method->signature);
    outline_free(&method->outline);
    free(method->query);
    free(method->message);
}

void catalog_free(struct catalog *catalog)
{
    for (size_t i = 0; i < catalog->methods.count; i++) {
        struct method_entry *method = catalog->methods.rows[i]->value;
        if (method->way_in != NULL)
            method_free(method->way_in);
        free(method->way_in);
        method_free(method);
    }
    call_graph_free(&catalog->graph);
    sample_tally_free(&catalog->tally);
    string_table_free(&catalog->methods);
    string_table_free(&catalog->families);
    string_table_free(&catalog->modules);
    string_table_free(&catalog->assemblies);
    string_table_free(&catalog->mentions);
    string_table_free(&catalog->programs);
    string_table_free(&catalog->targets);
    string_table_free(&catalog->jits);
    string_table_free(&catalog->jit_builds);
    free(catalog->jit_path);
    text_list_free(&catalog->options);
    text_list_free(&catalog->features);
}
