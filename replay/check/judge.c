// Holds one compiled method to the rules that cover it.
#include <inttypes.h>

#include "replay/check/check.h"
#include "replay/compare/changes/marked_explanation.h"
#include "replay/explain/rules/findings.h"
#include "shared/base/hash.h"
#include "shared/support/stable_name.h"

struct trial {
    struct check *check;
    const struct checked_assembly *assembly;
    const struct explanation *explanation;
    struct covers covers;
    struct string_table met; // for the order among equal notices, which another instantiation has too
};

// The rules over one site of the method.
struct demands {
    unsigned sure, possible; // the kinds that they forbid
    const struct rule *rules[CHANGE_KIND_COUNT];
    unsigned allowed;
    unsigned everywhere; // those that are forbidden in all of the method
};

static struct demands demands_on(const struct trial *it, const struct site *site)
{
    struct demands demands = {.sure = it->check->forbidden, .everywhere = it->check->forbidden};
    struct il_range range = sources_root_range(it->explanation, site);
    struct site twin = *site;
    twin.in_prolog = false;
    LIST_EACH (cover, it->covers) {
        const struct rule *rule = cover->rule;
        if (cover->is_left_to_calls)
            continue;
        enum coverage coverage = cover_site(*cover, it->assembly->rules, it->explanation, range, site);
        if (coverage == COVERS_NOT && site->twins.last != 0 &&
            cover_site(*cover, it->assembly->rules, it->explanation, site->twins, &twin) != COVERS_NOT)
            coverage = COVERS_PERHAPS;
        demands.allowed |= rule->allows && coverage != COVERS_NOT ? rule->kinds : 0;
        if (rule->allows || coverage == COVERS_NOT)
            continue;
        for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
            if (rule->kinds & 1U << kind && (coverage == COVERS_SURELY || !(demands.sure & 1U << kind)))
                demands.rules[kind] = rule;
        demands.everywhere |= cover->is_whole ? rule->kinds : 0;
        *(coverage == COVERS_SURELY ? &demands.sure : &demands.possible) |= rule->kinds;
    }
    return demands;
}

// It stands on a line of the method under the rule, whether or not a callee was inlined.
static void place(const struct trial *it, const struct found_site *found, struct change *site)
{
    struct result *result = &it->check->result;
    const struct module_rules *module = it->assembly->rules;
    struct il_range range =
        found->root->in_prolog ? (struct il_range){0} : sources_root_range(it->explanation, found->root);
    struct nearby_statements near = {0};
    if (module->symbols != NULL)
        near = sources_statements(module->symbols, it->explanation, range, found->root);
    struct sequence_point point = near.count > 0 ? near.items->point : (struct sequence_point){0};
    const char *path = rules_path(module, point.document);
    site->file = result_text(result, path != NULL ? path : it->assembly->path);
    site->line = path != NULL ? point.line : 0;
    site->column = path != NULL ? point.column : 0;
    uint32_t last = point.line;
    LIST_EACH (each, near)
        last = each->point.line > last ? each->point.line : last;
    if (last > point.line) {
        AUTO_FREE char *text = must_format("%s, on this line or one up to %" PRIu32, site->text, last);
        site->text = result_text(result, text);
    }
    LIST_FREE(near);
    if (path != NULL && found->root->twins.last != 0)
        near = sources_statements(module->symbols, it->explanation, found->root->twins, found->root);
    if (near.count > 0 && near.items->point.line != point.line) {
        AUTO_FREE char *text = must_format("%s, merged with that of line %" PRIu32, site->text, near.items->point.line);
        site->text = result_text(result, text);
    }
    LIST_FREE(near);
}

static bool starts_async_body(const char *callee)
{
    return strstr(callee, "MethodBuilder") != NULL;
}

static struct change describe(const struct trial *it, const struct found_site *found)
{
    struct check *check = it->check;
    const struct frame *frames = it->explanation->frames;
    struct chain through = {0};
    for (uint32_t frame = holder_of(&found->site.place); frame > 0; frame = frames[frame].parent)
        LIST_ADD(through) = frames[frame].name;
    // That turns it round.
    chain_to_own_code(&through, it->explanation, (struct place){0});
    LIST_EACH (name, found->through)
        LIST_ADD(through) = *name;
    // With a rule on every method of a long chain, all their calls together grow as its square.
    if (through.count > 1 && !check->lists_calls && !starts_async_body(through.items[0]))
        through.count = 1;
    struct site told = found->site;
    const char *first_refusal = refusals_find_first(&check->survey.refusals, &told);
    told.reason = told.dispatch != DISPATCH_DIRECT ? "" : first_refusal != NULL ? first_refusal : told.reason;
    struct change site = change_of_site(&check->result, NULL, it->explanation, &told, &through, NULL, SIDE_DIFF);
    place(it, found, &site);
    const struct source_place *own = found->site.remarks.line;
    if (own != NULL && through.count > 0 && own->line != site.line)
        site.related =
            (struct related){"in a callee", site.through.items[0], result_text(&check->result, own->file), own->line};
    AUTO_FREE_BY(buffer_free) struct buffer name = {0};
    stable_name_append(&name, frames->name, strlen(frames->name));
    site.id = hash_pair(hash_64(name.bytes, name.size), site.id);
    LIST_FREE(through);
    return site;
}

static char *key_of_subject(const struct notice *notice, const char *method)
{
    return must_format("%d %d %s %s %s", notice->kind, notice->site.kind, notice->site.type, notice->site.callee,
                       method);
}

// An async method calls its own body, which was judged before it.
static bool is_told_of_body(struct check *check, const struct notice *notice)
{
    AUTO_FREE char *own = key_of_subject(notice, notice->name);
    string_table_add(&check->told, own);
    if (notice->site.through.count == 0 || !starts_async_body(notice->site.through.items[0]))
        return false;
    LIST_EACH (name, notice->site.through) {
        AUTO_FREE char *key = key_of_subject(notice, *name);
        if (strstr(*name, ":MoveNext(") != NULL)
            return string_table_find(&check->told, key) != NULL;
    }
    return false;
}

static void add_notice(struct trial *it, const struct found_site *found, enum notice_kind kind, const struct rule *rule,
                       const struct rule *allowance)
{
    struct result *result = &it->check->result;
    struct notice notice = {kind, describe(it, found), result_text(result, it->explanation->frames->name),
                            result_text(result, rule != NULL ? rule->file : ""),
                            rule != NULL ? line_of(rule->start) : 0};
    const struct change *site = &notice.site;
    if (kind == NOTICE_UNCHECKED && rule != NULL)
        check_tell(it->check, kind, rule->file, rule->start,
                   "the JIT does not tell whether this line has the %s, near line %" PRIu32
                   "; a rule for the whole method can be checked",
                   change_kind_nouns[site->kind], site->line);
    if (kind == NOTICE_UNCHECKED || is_told_of_body(it->check, &notice)) {
        LIST_FREE(notice.site.through);
        return;
    }
    notice.site.allowance = allowance == NULL
                                ? (struct allowance){0}
                                : (struct allowance){allowance->reason, allowance->file, line_of(allowance->start)};
    AUTO_FREE char *like = must_format("%d %s %" PRIx32 " %" PRIu32 " %" PRIu32 " %s", kind, it->assembly->name,
                                       it->explanation->frames->token, site->line, site->column, site->text);
    AUTO_FREE char *key = must_format("%s %" PRIu64, like, string_table_add(&it->met, like)->count);
    check_add_notice(it->check, key, notice);
}

// An allowance is needed as long as it accepts something, since `diff` may be what it is for.
static void judge_found(struct trial *it, const struct found_site *found, const struct demands *demands)
{
    unsigned kinds = found_site_kinds(found);
    unsigned broken = kinds & demands->sure ? kinds & demands->sure : kinds & demands->possible;
    struct rule *allowance = found_site_allowance(found, broken != 0 ? broken : demands->allowed);
    if (allowance != NULL)
        allowance->is_needed = true;
    if (broken == 0)
        return;
    enum notice_kind kind = allowance != NULL        ? NOTICE_ALLOWED
                            : found->is_unfollowed   ? NOTICE_UNFOLLOWED
                            : broken & demands->sure ? NOTICE_VIOLATION
                                                     : NOTICE_UNCHECKED;
    add_notice(it, found, kind, demands->rules[__builtin_ctz(broken)], allowance);
}

void check_judge(struct check *check, const struct checked_assembly *assembly, struct explanation *explanation)
{
    struct trial it = {check, assembly, explanation, rules_of_method(assembly->rules, explanation->frames->token), {0}};
    call_graph_settle(&check->survey.graph, explanation);
    struct distinct_sites sites = explanation_distinct_sites(explanation, false);
    LIST_EACH (site, sites) {
        struct demands demands = demands_on(&it, *site);
        struct found_sites found = {0};
        found_sites_add(&found, &check->survey.graph, explanation, *site,
                        demands.sure | demands.possible | demands.allowed, (demands.sure & ~demands.everywhere) != 0);
        LIST_EACH (each, found)
            judge_found(&it, each, &demands);
        found_sites_free(&found);
    }
    LIST_FREE(sites);
    string_table_free(&it.met);
}
