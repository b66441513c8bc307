// Finds the other costs in the code: helpers, divisions, copies and zeroing, locks, and the lack of optimisation.
#include "replay/explain/analysis.h"
#include "shared/interface/rows.h"

// By a part of the helper's name. The first that fits decides.
static const struct {
    const char *part;
    enum site_kind kind; // SITE_KIND_COUNT for no site
} helper_kinds[] = {
    {"ASSIGN_", SITE_WRITE_BARRIER},
    {"BULK_WRITEBARRIER", SITE_WRITE_BARRIER},
    {"NOCTOR", SITE_KIND_COUNT},
    {"STATIC_BASE", SITE_CLASS_INIT},
    {"INITCLASS", SITE_CLASS_INIT},
    {"INITINSTCLASS", SITE_CLASS_INIT},
    {"CLASSINIT", SITE_CLASS_INIT},
    {"_EXCEPTION", SITE_KIND_COUNT},
    {"ISINSTANCEOF", SITE_CAST},
    {"CHKCAST", SITE_CAST},
    {"UNBOX_NULLABLE", SITE_CAST},
    {"ARRADDR_ST", SITE_STORE_CHECK},
    {"LDELEMA_REF", SITE_STORE_CHECK},
    {"RUNTIMEHANDLE_", SITE_GENERIC_LOOKUP},
    {"GENERIC_HANDLE", SITE_GENERIC_LOOKUP},
    {"MON_ENTER", SITE_LOCK},
    {"THROW", SITE_KIND_COUNT},
    {"DIV", SITE_DIVISION},
    {"MOD", SITE_DIVISION},
};

static enum site_kind kind_of_helper(const char *helper)
{
    for (size_t i = 0; i < COUNT_OF(helper_kinds); i++)
        if (strstr(helper, helper_kinds[i].part) != NULL)
            return helper_kinds[i].kind;
    return SITE_KIND_COUNT;
}

// .NET 8 names a class to these helpers by its module, and its number there.
static uint64_t class_of_shared_statics(struct analysis *analysis, uint32_t call)
{
    struct handles *handles = &analysis->handles;
    struct packet modules = packet_named(handles->layout, handles->context, "getClassModuleIdForStatics");
    struct subjects classes =
        handles_subjects(handles, SUBJECTS_CLASS_IDS, listing_second_argument(&analysis->listing, call));
    LIST_EACH (cls, classes) {
        struct row module = packet_find(&modules, cls->known.handle);
        if (row_number(&module, "result") == listing_first_argument(&analysis->listing, call))
            return cls->known.handle;
    }
    return 0;
}

// The row of the frame's slot that an operand starts with. Other operands share one with an empty text.
static struct string_row *slot_at(struct string_table *slots, const char *operand)
{
    bool is_slot = starts_with(operand, "qword ptr [rbp") || starts_with(operand, "qword ptr [rsp");
    char *text = must_format("%.*s", is_slot ? (int)strcspn(operand, "]") : 0, operand);
    struct string_row *row = string_table_add(slots, text);
    free(text);
    return row;
}

// Short of registers, x64 keeps a class that it needs often in the frame. Constants that disagree give no handle.
static uint64_t spilled_argument(struct analysis *analysis, uint32_t call)
{
    const struct listing *listing = &analysis->listing;
    const struct machine_instruction *load = &listing->instructions.items[call - (call > 0)];
    if (!starts_with(load->operands, listing_argument_register(listing, 0)) ||
        !starts_with(second_operand(load), "qword ptr [r"))
        return 0;
    for (uint32_t i = analysis->slots.count > 0 ? NONE : 0; i < listing->instructions.count; i++) {
        struct string_row *slot = slot_at(&analysis->slots, listing->instructions.items[i].operands);
        uint64_t *value = string_row_value(slot, sizeof *value);
        uint64_t stored = slot->text[0] != '\0' ? listing_result(listing, i) : 0;
        *value = stored == 0 ? *value : *value == 0 || *value == stored ? stored : UINT64_MAX;
    }
    return *(uint64_t *)string_row_value(slot_at(&analysis->slots, second_operand(load)), sizeof(uint64_t));
}

static uint64_t class_for(struct analysis *analysis, uint32_t call, const char *helper, uint64_t made_for)
{
    if (starts_with(helper, "READYTORUN"))
        return made_for;
    if (strstr(helper, "SHARED") != NULL)
        return class_of_shared_statics(analysis, call);
    uint64_t number = strcmp(helper, "UNBOX_NULLABLE") == 0 ? listing_second_argument(&analysis->listing, call)
                                                            : listing_first_argument(&analysis->listing, call);
    if (number == 0 && strstr(helper, "STATIC_BASE") != NULL)
        number = spilled_argument(analysis, call);
    struct known_number known = handles_find(&analysis->handles, number);
    // The helpers for a class whose statics are allocated late take a record of those.
    bool takes_record = starts_with(helper, "GETDYNAMIC") || starts_with(helper, "GETPINNED");
    return known.kind == (takes_record ? NUMBER_OTHER : NUMBER_CLASS) ? known.handle : 0;
}

static bool class_is(const struct handles *handles, uint64_t cls, const char *flag)
{
    struct packet packet = packet_named(handles->layout, handles->context, "getClassAttribs");
    struct row flags = packet_find(&packet, cls);
    return row_is(&flags, "result", flag);
}

// A class with only initialisers of fields, as that of cached lambdas, leaves the runtime free to run them early. What
// a class of the framework has is not the program's choice.
static bool has_chosen_constructor(const struct analysis *analysis, uint64_t cls)
{
    const struct handles *handles = &analysis->handles;
    return !class_is(handles, cls, "BEFORE_FIELD_INIT") &&
           (!starts_with(handles_name(handles, cls), "System.") ||
            starts_with(handles_name(handles, analysis->trace.nodes.items->method), "System."));
}

// Shared generic code looks up the class whose statics it needs, so that may be any of those that it shares.
static bool may_look_up_chosen_constructor(const struct analysis *analysis)
{
    const struct handles *handles = &analysis->handles;
    struct packet fields = packet_named(handles->layout, handles->context, "getFieldInfo");
    bool has_shared = false;
    for (uint32_t i = 0; i < fields.map.count; i++) {
        struct row key = packet_key(&fields, i), value = packet_value(&fields, i);
        uint64_t cls = row_number(&key, "token.cls");
        if (!row_is(&value, "info.flags", "STATIC") || !class_is(handles, cls, "SHARED"))
            continue;
        if (has_chosen_constructor(analysis, cls))
            return true;
        has_shared = true;
    }
    return !has_shared;
}

static void rate_class_inits(struct analysis *analysis)
{
    bool has_looked_up = false;
    LIST_EACH (site, analysis->sites)
        has_looked_up |= site->kind == SITE_CLASS_INIT && site->handle == 0;
    bool looked_up_run_once = has_looked_up && !may_look_up_chosen_constructor(analysis);
    LIST_EACH (site, analysis->sites)
        if (site->kind == SITE_CLASS_INIT &&
            (site->handle != 0 ? !has_chosen_constructor(analysis, site->handle)
                               : looked_up_run_once && strstr(site->helper, "STATIC_BASE") != NULL))
            site->how_often = RUNS_ONCE;
}

void analysis_read_helper(struct analysis *analysis, uint32_t call, uint64_t made_for)
{
    const struct listing *listing = &analysis->listing;
    const char *helper = analysis->helpers.items[call];
    enum site_kind kind = kind_of_helper(helper);
    // A cast to a sealed class is one comparison, and its helper only throws.
    bool never_returns =
        call + 1 < listing->instructions.count && listing->instructions.items[call + 1].flow == FLOW_TRAP;
    if (kind == SITE_KIND_COUNT || (kind == SITE_CAST && never_returns))
        return;
    struct site *site = analysis_add_site(analysis, kind, call);
    site->helper = helper;
    if (kind != SITE_CAST && kind != SITE_CLASS_INIT)
        return;
    site->handle = class_for(analysis, call, helper, made_for);
    site->name = handles_name(&analysis->handles, site->handle);
}

bool is_of_lock_class(const char *method)
{
    return starts_with(method, "System.Threading.Monitor:") || starts_with(method, "System.Threading.Lock:");
}

// Where the way into a lock was inlined, its fast path stands for it.
static bool takes_lock(const char *callee)
{
    if (!is_of_lock_class(callee))
        return false;
    const char *member = strchr(callee, ':') + 1;
    return (starts_with(member, "Enter") || starts_with(member, "TryEnter") || starts_with(member, "ReliableEnter")) &&
           strstr(member, "Slow") == NULL;
}

static void add_move(struct analysis *analysis, const struct block_move *move, bool in_prolog)
{
    const struct listing *listing = &analysis->listing;
    struct site *site = analysis_add_site(analysis, move->zeroes ? SITE_ZEROING : SITE_STRUCT_COPY, move->instruction);
    site->last_instruction = move->last_instruction;
    site->bytes = move->bytes;
    site->helper = move->helper;
    site->in_prolog = in_prolog;
    if (in_prolog || move->is_loop) {
        site->in_loop =
            !in_prolog && move->block + 1 < listing->blocks.count && listing->blocks.items[move->block + 1].in_loop;
        site->how_often = site->in_loop ? RUNS_IN_LOOP : RUNS_EVERY_CALL;
    }
}

// Tier0 is on its way to better code, and a class's constructor runs once.
static bool stays_unoptimized(const struct listing *listing)
{
    LIST_EACH (line, listing->lines) {
        const char *tier = strrchr(line->text, '(');
        if (starts_with(line->text, "; Assembly listing for method ") && tier != NULL)
            return (strstr(tier, "MinOpts)") != NULL || starts_with(tier, "(Debug)")) &&
                   strstr(line->text, ":.cctor(") == NULL;
    }
    return false;
}

static bool divides(const struct machine_instruction *it)
{
    return strcmp(it->mnemonic + (strchr("isu", it->mnemonic[0]) != NULL), "div") == 0;
}

void analysis_find_costs(struct analysis *analysis)
{
    const struct listing *listing = &analysis->listing;
    string_table_free(&analysis->slots);
    rate_class_inits(analysis);
    for (uint32_t i = 0, count = analysis->sites.count; i < count; i++)
        if (analysis->sites.items[i].kind == SITE_CALL && takes_lock(analysis->sites.items[i].name))
            analysis_add_site(analysis, SITE_LOCK, analysis->sites.items[i].instruction);
    for (uint32_t i = 0; i < listing->instructions.count; i++)
        if (divides(&listing->instructions.items[i]))
            analysis_add_site(analysis, SITE_DIVISION, i);
    block_moves_find(&analysis->moves, listing, analysis->statements.mappings.items, analysis->helpers.items);
    LIST_EACH (move, analysis->moves)
        add_move(analysis, move, false);
    if (analysis->moves.prolog.bytes >= LEAST_MOVED_BYTES)
        add_move(analysis, &analysis->moves.prolog, true);
    if (listing->instructions.count > 0 && stays_unoptimized(listing))
        analysis_add_site(analysis, SITE_UNOPTIMIZED, 0)->only_throws = false;
}
