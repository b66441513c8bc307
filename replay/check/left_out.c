// The rules of a project that is not compiled must not pass unchecked.
#include "replay/check/check.h"
#include "shared/base/path.h"

// Projects may share a file.
static bool is_compiled(const struct check *check, const char *file)
{
    LIST_EACH (assembly, check->assemblies) {
        const struct module_rules *rules = assembly->rules;
        for (uint32_t row = 1; rules->symbols != NULL && rules_path(rules, row) != NULL; row++)
            if (strcmp(rules_path(rules, row), file) == 0)
                return true;
    }
    return false;
}

static bool any_lines(const void *state, uint32_t first_line, uint32_t last_line)
{
    (void)state, (void)first_line, (void)last_line;
    return true;
}

void check_add_left_out(struct check *check, const char *source, const char *project, const char *reason)
{
    AUTO_FREE_BY(source_copy_free) struct source_copy copy = source_read_file(source, rule_words);
    if (copy.lines.count == 0 || is_compiled(check, copy.path))
        return;
    AUTO_FREE_BY(source_text_free) struct source_text text = {.copy = &copy, .has_code = any_lines};
    source_text_split(&text);
    LIST_EACH (comment, text.comments) {
        struct rule rule = {0};
        if (rule_read(&rule, comment, &check->rules.texts, &(struct error){0}) && !rule.allows)
            check_tell(check, NOTICE_UNCHECKED, copy.path, comment->start,
                       "the rule lies in %s, %s, so it was left out: name that project too", path_file_name(project),
                       reason);
    }
}
