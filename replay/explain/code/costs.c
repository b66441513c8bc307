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
static uint64_t class_of_shared_statics(const struct analysis *analysis, uint32_t call)
{
    const struct handles *handles = &analysis->handles;
    struct packet numbers = packet_named(handles->layout, handles->context, "getClassDomainID");
    struct packet modules = packet_named(handles->layout, handles->context, "getClassModuleIdForStatics");
    uint64_t module = listing_first_argument(&analysis->listing, call);
    uint64_t number = listing_second_argument(&analysis->listing, call);
    for (uint32_t i = 0; i < numbers.map.count; i++) {
        struct row key = packet_key(&numbers, i), value = packet_value(&numbers, i);
        struct row its_module = packet_find(&modules, row_number(&key, "cls"));
        if (row_number(&value, "result") == number && row_number(&its_module, "result") == module)
            return row_number(&key, "cls");
    }
    return 0;
}

// The helpers for a class whose statics are allocated late take a record of those.
static uint64_t class_of_dynamic_statics(const struct analysis *analysis, uint32_t call, const char *helper)
{
    const struct handles *handles = &analysis->handles;
    struct packet records = packet_named(handles->layout, handles->context,
                                         strstr(helper, "THREAD") != NULL ? "getClassThreadStaticDynamicInfo"
                                                                          : "getClassStaticDynamicInfo");
    uint64_t record = listing_first_argument(&analysis->listing, call);
    for (uint32_t i = 0; i < records.map.count; i++) {
        struct row key = packet_key(&records, i), value = packet_value(&records, i);
        if (row_number(&value, "result") == record)
            return row_number(&key, "cls");
    }
    return 0;
}

// Short of registers, x64 keeps a class that it needs often in the frame. 0 unless all that is stored there agrees.
static uint64_t spilled_argument(const struct listing *listing, uint32_t call)
{
    const struct machine_instruction *load = &listing->instructions.items[call - (call > 0)];
    const char *slot = strstr(load->operands, "qword ptr [");
    if (slot == NULL || !starts_with(load->operands, listing->is_windows ? "rcx" : "rdi") ||
        (strstr(slot, "[rbp") == NULL && strstr(slot, "[rsp") == NULL))
        return 0;
    uint64_t value = 0;
    for (uint32_t i = 0; i < listing->instructions.count; i++) {
        uint64_t stored = starts_with(listing->instructions.items[i].operands, slot) ? listing_result(listing, i) : 0;
        if (stored != 0 && value != 0 && stored != value)
            return 0;
        value = stored != 0 ? stored : value;
    }
    return value;
}

static uint64_t class_for(struct analysis *analysis, uint32_t call, const char *helper, uint64_t made_for)
{
    if (starts_with(helper, "READYTORUN"))
        return made_for;
    if (strstr(helper, "SHARED") != NULL)
        return class_of_shared_statics(analysis, call);
    if (starts_with(helper, "GETDYNAMIC") || starts_with(helper, "GETPINNED"))
        return class_of_dynamic_statics(analysis, call, helper);
    uint64_t number = strcmp(helper, "UNBOX_NULLABLE") == 0 ? listing_second_argument(&analysis->listing, call)
                                                            : listing_first_argument(&analysis->listing, call);
    if (number == 0 && strstr(helper, "STATIC_BASE") != NULL)
        number = spilled_argument(&analysis->listing, call);
    struct known_number known = handles_find(&analysis->handles, number);
    return known.kind == NUMBER_CLASS ? known.handle : 0;
}

// A class with only initialisers of fields, as that of cached lambdas, leaves the runtime free to run them early. Code
// that shares a generic class finds its statics by the helper for ever.
static bool only_initializes_fields(const struct handles *handles, uint64_t cls)
{
    struct packet packet = packet_named(handles->layout, handles->context, "getClassAttribs");
    struct row flags = packet_find(&packet, cls);
    return row_is(&flags, "result", "BEFORE_FIELD_INIT") && !row_is(&flags, "result", "SHARED");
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
    if (kind == SITE_CLASS_INIT && only_initializes_fields(&analysis->handles, site->handle))
        site->how_often = RUNS_ONCE;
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
