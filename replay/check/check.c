// Finds the methods under the rules, has each judged, and sees to it that no rule passes unchecked.
#include "replay/check/check.h"

#include <inttypes.h>

#include "shared/base/hash.h"
#include "shared/base/path.h"
#include "shared/support/files.h"

enum {
    ASSEMBLY_SIZE_LIMIT = 1 << 30
};

void check_add_notice(struct check *check, const char *key, struct notice notice)
{
    if (string_table_add(&check->told, key)->count > 1) {
        LIST_FREE(notice.site.through);
        return;
    }
    AUTO_FREE char *id = must_format("%" PRIx64, notice.site.id);
    notice.site.id = hash_pair(notice.site.id, string_table_add(&check->told, id)->count);
    check->notices.counts[notice.kind]++;
    LIST_ADD(check->notices) = notice;
}

void check_tell(struct check *check, enum notice_kind kind, const char *file, position start, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = must_vformat(format, arguments);
    va_end(arguments);
    AUTO_FREE char *key = must_format("%s %" PRIx64 " %s", file, start, text);
    const char *name = path_file_name(file);
    struct change site = {.id = hash_pair(hash_64(name, strlen(name)), hash_64(text, strlen(text))),
                          .text = result_text(&check->result, text),
                          .method = "",
                          .file = result_text(&check->result, file),
                          .line = line_of(start),
                          .column = column_of(start)};
    check_add_notice(check, key, (struct notice){kind, site, "", "", 0});
}

static struct checked_assembly *assembly_of(const struct check *check, const struct guid *module)
{
    LIST_EACH (assembly, check->assemblies)
        if (guid_equal(&assembly->rules->id, module))
            return assembly;
    return NULL;
}

void check_count_as_own(struct check *check, const char *path)
{
    AUTO_FREE char *name = path_with_suffix(path_file_name(path), "");
    string_table_add(&check->survey.graph.own_assemblies, name);
}

bool check_add_assembly(struct check *check, const char *path, const struct filter *filter, struct error *error)
{
    AUTO_FREE_BY(buffer_free) struct buffer file = {0};
    struct image image;
    if (!file_read_whole(path, &file, ASSEMBLY_SIZE_LIMIT))
        return error_errno(error, "cannot read %s", path);
    if (!image_open(&image, (struct span){file.bytes, file.size}) || metadata_version_id(&image.metadata) == NULL)
        return error_set(error, "%s is not a .NET assembly, or is damaged", path);
    struct method_definition module = {.assembly = metadata_assembly_name(&image.metadata)};
    memcpy(&module.module.id, metadata_version_id(&image.metadata), sizeof module.module.id);
    if (!filter_takes_assembly(filter, module.assembly) || assembly_of(check, &module.module.id) != NULL)
        return true;
    uint32_t first_fault = check->rules.faults.count;
    struct module_rules *rules = rulebook_module(&check->rules, &module);
    LIST_ADD(check->assemblies) = (struct checked_assembly){path, must_duplicate(module.assembly), .rules = rules};
    check_note_needed(check, rules, &image.metadata);
    check_leave_local_functions(rules, &image);
    if (rules->symbols == NULL && check->forbidden == 0)
        check_tell(check, NOTICE_UNCHECKED, path, 0,
                   "without a portable PDB of this build, its rules cannot be read: set DebugType to portable or "
                   "embedded, or use --forbid");
    for (uint32_t i = first_fault; i < check->rules.faults.count; i++) {
        const struct rule_fault *fault = &check->rules.faults.items[i];
        if (fault->kind != FAULT_MISSING_FILE || check->forbidden == 0)
            check_tell(check, fault->kind == FAULT_OTHER_FRAMEWORK ? NOTICE_OTHER_FRAMEWORK : NOTICE_UNCHECKED,
                       fault->file, fault->start, "%s", fault->text);
    }
    return true;
}

bool check_has_rules(const struct check *check)
{
    LIST_EACH (assembly, check->assemblies) {
        if (check->forbidden != 0)
            return true;
        LIST_EACH (rule, assembly->rules->rules)
            if (!(*rule)->allows)
                return true;
    }
    return false;
}

static int by_token(const void *left, const void *right)
{
    return ORDER(((const struct checked_method *)left)->token, ((const struct checked_method *)right)->token);
}

static struct checked_method *method_of(const struct checked_assembly *assembly, uint32_t token)
{
    return assembly == NULL || assembly->methods.count == 0
               ? NULL
               : bsearch(&(struct checked_method){.token = token}, assembly->methods.items, assembly->methods.count,
                         sizeof *assembly->methods.items, by_token);
}

struct choosing {
    struct check *check;
    const struct filter *filter;
    struct ranges *numbers;
};

// A generic method has a context for each instantiation that was compiled or is called. The filter goes by the whole
// name, which only a context has.
static bool choose(void *state, struct entry *entry, struct error *error)
{
    (void)error;
    struct choosing *it = state;
    const struct notes *notes = &entry->context.notes;
    struct method_definition definition;
    if (!definition_of_compiled(notes, &definition))
        return true;
    struct checked_assembly *assembly = assembly_of(it->check, &definition.module.id);
    struct checked_method *method = method_of(assembly, definition.token);
    if (method == NULL || !filter_takes(it->filter, notes) ||
        (it->check->forbidden == 0 && rules_of_method(assembly->rules, method->token).count == 0))
        return true;
    method->is_taken = true;
    assembly->is_debug_build |= notes->header.tier == TIER_DEBUG;
    ranges_add(it->numbers, entry->number, entry->number);
    return true;
}

// From the last, since the body of an async method comes after the method.
static bool judge_all(struct check *check, struct error *error)
{
    struct survey *survey = &check->survey;
    for (uint32_t i = survey->methods.count; i-- > 0;) {
        if (!survey_read(survey, &survey->methods.items[i], error))
            return false;
        const struct frame *frame = survey->loaded.frames;
        const struct checked_assembly *assembly = assembly_of(check, &frame->module.id);
        struct checked_method *judged = method_of(assembly, frame->token);
        if (judged == NULL || (assembly->is_debug_build && check->forbidden != 1U << CHANGE_UNOPTIMIZED))
            continue;
        judged->is_judged = true;
        check_judge(check, assembly, &survey->loaded);
    }
    return true;
}

enum pool_ending check_run(struct check *check, const struct pool_options *pool, struct error *error)
{
    struct pool_options chosen = {pool->inputs, .selection.has_numbers = true, .workers = pool->workers,
                                  .timeout_seconds = pool->timeout_seconds};
    struct choosing choosing = {check, &pool->selection.filter, &chosen.selection.numbers};
    struct chosen_jit jit = {0};
    struct jit_settings settings = {.own_assemblies = &check->survey.graph.own_assemblies};
    struct explain_job job = {
        &chosen, &jit, &settings, DETAIL_SITES, survey_add, &check->survey, .activity = "Checking"};
    check->survey.lists_callees = check->survey.graph.joins_own_assemblies = true;
    check->survey.graph.rules = &check->rules;
    enum pool_ending ending = !reader_visit(&pool->inputs, (struct reader_options){0}, choose, &choosing, NULL, error)
                                  ? POOL_FAILED
                              : chosen.selection.numbers.count > 0 ? explain_run(&job, error)
                                                                   : POOL_FINISHED;
    if (ending == POOL_FINISHED && (!survey_finish(&check->survey, &job, error) || !judge_all(check, error)))
        ending = POOL_FAILED;
    if (ending == POOL_FINISHED && job.result.failed + job.result.missed + job.result.damaged > 0)
        check_tell(check, NOTICE_UNCHECKED, check->assemblies.items->path, 0,
                   "the code of some methods under a rule could not be read; 'jitrr explain' names them");
    result_free(&job.result);
    chosen_jit_free(&jit);
    selection_free(&chosen.selection);
    return ending;
}

static void tell_unchecked(struct check *check, const struct checked_assembly *assembly,
                           const struct checked_method *method, const struct rule *rule)
{
    const char *file = rule != NULL ? rule->file : assembly->path;
    position start = rule != NULL ? rule->start : 0;
    if (assembly->is_debug_build)
        check_tell(check, NOTICE_UNCHECKED, file, start,
                   "%s is a Debug build, which the JIT does not optimise: build it with -c Release", assembly->name);
    else
        check_tell(check, NOTICE_UNCHECKED, file, start, "%s cannot be checked, since it %s", method->name,
                   method->reason != NULL ? method->reason : "has no code that could be read");
}

static void account_for(struct check *check, const struct checked_assembly *assembly,
                        const struct checked_method *method)
{
    bool is_forbidden = check->forbidden != 0, is_missed = method->is_taken && !method->is_judged;
    if (is_missed && is_forbidden)
        tell_unchecked(check, assembly, method, NULL);
    struct covers covers = rules_of_method(assembly->rules, method->token);
    LIST_EACH (cover, covers) {
        struct rule *rule = cover->rule;
        is_forbidden |= !rule->allows;
        rule->is_examined |= method->is_taken;
        rule->is_spared |= !method->is_judged;
        if (is_missed && !rule->allows)
            tell_unchecked(check, assembly, method, rule);
    }
    check->notices.checked += is_forbidden && method->is_judged;
}

static int by_place(const void *left, const void *right)
{
    const struct notice *a = left, *b = right;
    int order = strcmp(a->site.file, b->site.file);
    if (order == 0)
        order = ORDER(position_at(a->site.line, a->site.column), position_at(b->site.line, b->site.column));
    return order != 0 ? order : a->kind != b->kind ? ORDER(a->kind, b->kind) : ORDER(a->site.id, b->site.id);
}

void check_finish(struct check *check)
{
    bool takes_any = false;
    LIST_EACH (assembly, check->assemblies) {
        LIST_EACH (method, assembly->methods) {
            account_for(check, assembly, method);
            takes_any |= method->is_taken;
        }
        LIST_EACH (each, assembly->rules->rules) {
            const struct rule *rule = *each;
            check->notices.rules += rule->is_examined && !rule->allows;
            if (rule->allows && rule->is_examined && !rule->is_spared && !rule->is_needed)
                check_tell(check, NOTICE_UNNEEDED, rule->file, rule->start,
                           "this 'allow' is no longer needed: its code has no such site, or one that runs only rarely");
        }
    }
    check->notices.rules += takes_any && check->forbidden != 0;
    LIST_SORT(check->notices, by_place);
}

void check_free(struct check *check)
{
    LIST_EACH (assembly, check->assemblies) {
        free(assembly->name);
        LIST_FREE(assembly->methods);
    }
    LIST_FREE(check->assemblies);
    LIST_EACH (notice, check->notices)
        LIST_FREE(notice->site.through);
    LIST_FREE(check->notices);
    filter_free(&check->needed);
    survey_free(&check->survey);
    string_table_free(&check->told);
    result_free(&check->result);
    rulebook_free(&check->rules);
}
