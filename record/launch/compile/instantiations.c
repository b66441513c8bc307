// --instantiate: which methods each one means, and what came of it. The driver's TypeNames.cs finds the types.
#include <inttypes.h>

#include "record/launch/compile/compile_steps.h"
#include "shared/base/name_glob.h"

// A class or a method, with or without [TYPE,...].
static bool split_part(const char *part, int length, struct buffer *glob, struct buffer *types)
{
    const char *opening = memchr(part, '[', (size_t)length);
    int name_length = opening != NULL ? (int)(opening - part) : length;
    buffer_printf(glob, "%s%.*s", glob->size > 0 ? ":" : "", name_length, part);
    if (opening == NULL)
        return length > 0;
    int inner_length = length - name_length - 2;
    if (name_length == 0 || inner_length <= 0 || part[length - 1] != ']')
        return false;
    buffer_printf(types, "%s%.*s", types->size > 0 ? "," : "", inner_length, opening + 1);
    return true;
}

bool compile_add_instantiation(struct compile_job *job, const char *text)
{
    struct instantiation *added = &LIST_ADD(job->instantiations);
    *added = (struct instantiation){.text = text};
    const char *colon = strchr(text, ':');
    return colon != NULL && strchr(text, '\n') == NULL &&
           split_part(text, (int)(colon - text), &added->glob, &added->types) &&
           split_part(colon + 1, (int)strlen(colon + 1), &added->glob, &added->types) && added->types.size > 0;
}

static bool means(struct instantiation *wanted, const struct compile_method *method)
{
    return method->is_generic && glob_matches_method_or_body(buffer_text(&wanted->glob), method->name);
}

bool instantiations_have_methods(struct compile_job *job, struct error *error)
{
    LIST_EACH (wanted, job->instantiations) {
        bool has_method = false;
        for (const struct compile_input *input = job->inputs; input < job->inputs + job->input_count; input++) {
            LIST_EACH (method, input->methods)
                has_method = has_method || means(wanted, method);
        }
        if (!has_method)
            return error_set(error, "--instantiate %s: no generic method, or method of a generic class, is named %s",
                             wanted->text, buffer_text(&wanted->glob));
    }
    return true;
}

struct buffer instantiations_for_driver(struct compile_job *job, const struct compile_input *input)
{
    struct buffer lines = {0};
    LIST_EACH (wanted, job->instantiations) {
        LIST_EACH (method, input->methods)
            if (means(wanted, method))
                buffer_printf(&lines, "%" PRIu32 " ", method->token);
        buffer_printf(&lines, ":%s\n", buffer_text(&wanted->types));
    }
    return lines;
}

void instantiations_note(struct compile_job *job, const struct compile_method *method, const char *outcome)
{
    char *reason;
    size_t index = strtoul(outcome, &reason, 10);
    if (index >= job->instantiations.count || method == NULL)
        return;
    struct instantiation *wanted = &job->instantiations.items[index];
    if (*reason == '\0')
        wanted->is_compiled = true;
    else
        text_list_printf(&wanted->failures, "%s%s", method->name, reason);
}

// A name may mean overloads, and methods that have more type parameters.
bool instantiations_conclude(const struct compile_job *job, struct error *error)
{
    LIST_EACH (wanted, job->instantiations) {
        if (!wanted->is_compiled)
            return error_set(error, "--instantiate %s: %s", wanted->text,
                             wanted->failures.count > 0 ? wanted->failures.items[0] : "the JIT did not finish it");
        LIST_EACH (failure, wanted->failures)
            job->notify("warning: --instantiate %s: %s", wanted->text, *failure);
    }
    return true;
}

void instantiations_free(struct compile_job *job)
{
    LIST_EACH (wanted, job->instantiations) {
        buffer_free(&wanted->glob);
        buffer_free(&wanted->types);
        text_list_free(&wanted->failures);
    }
    LIST_FREE(job->instantiations);
}
