#include <ctype.h>

#include "replay/explain/code/listing.h"
#include "replay/explain/code/moving_numbers.h"
#include "replay/explain/code/stable.h"

// As in the JIT's diffable listings, which hide every large constant too and so cannot be compared.
#define HIDDEN_NUMBER "0xD1FFAB1E"

enum {
    ARGUMENT_LINES = 4, // how far before its call an argument is set, not counting the later parts of a number
    DATA_WORD_DIGITS = 16,
};

// Whether `line` stores or copies the register that `setter` sets. Its two widths differ in their first letter.
static bool passes_on(const struct code_line *line, const struct code_line *setter)
{
    const char *source = strstr(line->code.operands, ", ");
    size_t length = strcspn(setter->code.operands, ",");
    return source != NULL && isalpha((unsigned char)source[2]) &&
           strncmp(source + 3, setter->code.operands + 1, length - 1) == 0 &&
           !isalnum((unsigned char)source[2 + length]);
}

// These helpers take an offset in the module's strings, or a number that a class got when it was built or loaded.
static bool sets_moving_argument(const struct code_line *line, const struct code_line *end)
{
    static const char *const first_arguments[] = {"edi,", "esi,", "ecx,", "edx,", "rdi,", "rsi,",
                                                  "rcx,", "rdx,", "w0,",  "w1,",  "x0,",  "x1,"};
    bool sets_argument = false;
    for (size_t i = 0; i < COUNT_OF(first_arguments); i++)
        sets_argument |= starts_with(line->code.operands, first_arguments[i]);
    int left = ARGUMENT_LINES;
    for (const struct code_line *next = line + 1; sets_argument && left > 0 && next < end; next++) {
        // The JIT can put a label anywhere in a long block.
        if (next->kind != LINE_INSTRUCTION || instruction_is(&next->code, "movk"))
            continue;
        if (!starts_with(next->code.mnemonic, "mov") && !instruction_is(&next->code, "ldr"))
            return line_calls_helper(next, "STRCNS") || line_calls_helper(next, "STATIC_BASE") ||
                   line_calls_helper(next, "CLASSINIT");
        left = passes_on(next, line) ? 0 : left - 1;
    }
    return false;
}

static void append_hiding(struct buffer *to, const char *text, size_t length, const struct draws *draws, bool hides_all)
{
    const char *kept = text;
    const char *end = text + length;
    for (const char *at = text + 1; at < end; at++) {
        if (!isdigit((unsigned char)*at) || strchr(" [#+-", at[-1]) == NULL ||
            (at - text >= 5 && starts_with(at - 5, "LSL #")))
            continue;
        char *after;
        uint64_t number = strtoull(at, &after, 0);
        bool is_relocated = at - text >= 7 && (starts_with(at - 6, "reloc ") || starts_with(at - 7, "RELOC #"));
        bool is_last = after == end || at[-1] == '#';
        if (after <= end &&
            (is_relocated || number_moves(draws, number) || (hides_all && is_last && at[-1] != '+' && at[-1] != '-'))) {
            stable_name_append(to, kept, (size_t)(at - kept));
            buffer_append(to, HIDDEN_NUMBER, strlen(HIDDEN_NUMBER));
            kept = after;
        }
        at = after - 1;
    }
    stable_name_append(to, kept, (size_t)(end - kept));
}

// Whether the line loads the part of a virtual table that holds the slot of `call`. Any new virtual method moves both.
static bool loads_slots(const struct code_line *line, const struct code_line *end, const struct site *call)
{
    if (call->kind != SITE_CALL || call->dispatch != DISPATCH_VIRTUAL || !instruction_is(&line->code, "mov") ||
        strstr(line->code.operands, ", qword ptr [r") == NULL)
        return false;
    const char *target = line->code.operands;
    while (++line < end && line->site == NONE)
        if (line->kind == LINE_INSTRUCTION && !starts_with(line->code.mnemonic, "pop") &&
            !starts_with(line->code.operands, "rsp, "))
            return false;
    return line < end && line->code.operands[0] == '[' &&
           strncmp(line->code.operands + 1, target, strcspn(target, ",")) == 0;
}

// Up to the end of the register in brackets.
static void append_without_slot(struct buffer *to, const char *text)
{
    size_t bracket = strcspn(text, "[");
    buffer_printf(to, "%.*s+slot]", (int)(bracket + strcspn(text + bracket, "+]")), text);
}

// Each version spells methods in its own way, so the signature takes the place of the name.
static void append_call(struct buffer *to, const struct code_line *line, const struct site *site,
                        const struct context *context)
{
    const struct machine_instruction *it = &line->code;
    bool is_in_place = it->callee_length > 0 && it->callee_start < it->operands_length;
    const char *name = it->operands + (is_in_place ? it->callee_start : it->operands_length);
    if (site->dispatch == DISPATCH_VIRTUAL && it->calls_register && starts_with(it->operands, "[r"))
        append_without_slot(to, line->text);
    else
        append_hiding(to, line->text, (size_t)(name - line->text), &(struct draws){0}, false);
    buffer_printf(to, "%s", is_in_place ? "" : " ; ");
    stable_method_append(to, context, site->handle, site->name);
    buffer_printf(to, "%s", is_in_place ? name + it->callee_length : "");
}

static void append_instruction(struct buffer *to, const struct code_line *line, const struct code_line *end,
                               const struct draws *draws, uint64_t method)
{
    size_t start = to->size;
    size_t length = trimmed_length(line->text, line->code.operands + line->code.operands_length);
    bool moves = starts_with(line->code.mnemonic, "mov") && strchr(line->code.operands, '[') == NULL;
    bool builds_moving_number =
        number_moves(draws, line->whole_number) || could_be_arm64_address(line->whole_number, method);
    append_hiding(to, line->text, length, draws,
                  moves && (line->note[0] != '\0' || sets_moving_argument(line, end) || builds_moving_number));
    buffer_text(to);
    char *renamed = strstr((char *)to->bytes + start, "NEWARR_1_OBJ");
    if (renamed != NULL)
        memcpy(renamed, "NEWARR_1_PTR", sizeof "NEWARR_1_PTR" - 1);
    if (line->note[0] != '\0') {
        buffer_printf(to, " ; ");
        stable_name_append(to, line->note, strlen(line->note));
    }
}

// The JIT stores two addresses at once, as those of a new delegate, from one vector among the method's data.
static void append_other(struct buffer *to, const char *text, const struct context *context)
{
    const char *offset = strstr(text, ";; offset=");
    const char *end = text + trimmed_length(text, offset != NULL ? offset : text + strlen(text));
    for (const char *at = strstr(text, "\tdq\t"); at != NULL && at < end; at = strchr(at, ',')) {
        at += strcspn(at, "0123456789ABCDEF");
        if (at + DATA_WORD_DIGITS <= end && is_answered_address(context, strtoull(at, NULL, 16))) {
            buffer_printf(to, "%.*s%s", (int)(at - text), text, HIDDEN_NUMBER);
            text = at + DATA_WORD_DIGITS + (at[DATA_WORD_DIGITS] == 'h');
        }
    }
    buffer_append(to, text, (size_t)(end - text));
}

void stable_listing_append(struct buffer *to, const struct explanation *explanation, const struct context *context,
                           bool with_comments)
{
    const struct code_line *end = explanation->lines + explanation->line_count;
    struct draws draws;
    find_draws(&draws, context);
    uint32_t next_site = 0;
    for (const struct code_line *line = explanation->lines; line < end; line++) {
        const struct site *site = next_site < explanation->site_count ? &explanation->sites[next_site] : NULL;
        next_site += line->site != NONE;
        if (with_comments ? starts_with(line->text, "; Emitting ") : line->text[0] == ';' || line->text[0] == '\0')
            continue;
        if (starts_with(line->text, "; Assembly listing for method ")) {
            buffer_printf(to, "; Assembly listing for method ");
            stable_method_append(to, context, explanation->frames[0].method, explanation->frames[0].name);
        } else if (line->kind != LINE_INSTRUCTION) {
            append_other(to, line->text, context);
        } else if (site != NULL && line->site != NONE && site->kind == SITE_CALL && site->handle != 0) {
            append_call(to, line, site, context);
        } else if (site != NULL && loads_slots(line, end, site)) {
            append_without_slot(to, line->text);
        } else {
            append_instruction(to, line, end, &draws, explanation->frames[0].method);
        }
        buffer_append(to, "\n", 1);
    }
}
