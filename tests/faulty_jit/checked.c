// What a Checked build asks and reports beyond a release build. Its PerfScore is 1.5 for each byte of code.
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "tests/faulty_jit/faulty_jit.h"

enum {
    LOG_LEVEL = 6
};

struct token_question {
    struct jit_info *info;
    const struct resolved_token *token;
};

static struct jit_info_vtable next;

static void log_message(struct jit_info *info, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    info->vt->log_msg(info, LOG_LEVEL, format, arguments);
    va_end(arguments);
}

static void ask_names(void *argument)
{
    const struct token_question *question = argument;
    struct jit_info *info = question->info;
    char name[TEXT_SIZE];
    if (question->token->method != 0)
        method_name(info, question->token->method, name);
    if (question->token->field != 0)
        info->vt->print_field_name(info, question->token->field, name, sizeof name, NULL);
    if (question->token->cls != 0)
        info->vt->print_class_name(info, question->token->cls, name, sizeof name, NULL);
}

static void resolve_token(struct jit_info *self, struct resolved_token *token)
{
    struct jit_info *info = ((struct proxy *)self)->inner;
    next.resolve_token(self, token);
    if (settings.checked)
        info->vt->run_with_spmi_error_trap(info, ask_names, &(struct token_question){info, token});
}

static int32_t can_inline(struct jit_info *self, method_handle caller, method_handle callee)
{
    struct jit_info *info = ((struct proxy *)self)->inner;
    if (settings.checked)
        log_message(info, "Considering %08x for inlining\n", info->vt->get_method_hash(info, callee));
    return next.can_inline(self, caller, callee);
}

void checked_hook(struct jit_info_vtable *vt)
{
    next = *vt;
    vt->resolve_token = resolve_token;
    vt->can_inline = can_inline;
}

static void dump(const char *name, uint32_t hash)
{
    FILE *file = settings.dump_file[0] != '\0' ? fopen(settings.dump_file, "a") : NULL;
    fprintf(file != NULL ? file : stdout, "****** START compiling %s (MethodHash=%08x)\n", name, hash);
    if (file != NULL)
        fclose(file);
    fflush(stdout);
}

void checked_begin(struct proxy *proxy)
{
    struct jit_info *info = proxy->inner;
    char name[TEXT_SIZE];
    method_name(info, proxy->method, name);
    uint32_t hash = info->vt->get_method_hash(info, proxy->method);
    log_message(info, "Compiling %s\n", name);
    info->vt->report_metadata(info, "MethodFullName", (const uint8_t *)name, strlen(name));
    if (settings.dump[0] != '\0' && method_matches(info, proxy->method, settings.dump))
        dump(name, hash);
}

void checked_finish(struct proxy *proxy, uint32_t code_size)
{
    struct jit_info *info = proxy->inner;
    double perf_score = 1.5 * code_size;
    info->vt->report_metadata(info, "ActualCodeBytes", (const uint8_t *)&code_size, sizeof code_size);
    info->vt->report_metadata(info, "PerfScore", (const uint8_t *)&perf_score, sizeof perf_score);
}
