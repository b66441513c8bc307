#include <ctype.h>
#include <stdlib.h>

#include "replay/explain/code/moving_numbers.h"
#include "replay/explain/code/stable.h"

// As in the JIT's diffable listings, which hide every large constant too and so cannot be compared.
#define HIDDEN_NUMBER "0xD1FFAB1E"

enum {
    ARGUMENT_LINES = 4, // how far before its call an argument is set
    DATA_WORD_DIGITS = 16,
};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *mnemonic_of(const struct code_line *line)
{
    return line->text + strspn(line->text, " \t");
}

// These helpers take an offset in the module's strings, or a number that a class got when it was built or loaded.
static bool sets_moving_argument(const struct code_line *line, const struct code_line *end)
{
    for (const struct code_line *next = line + 1; next < end && next <= line + ARGUMENT_LINES; next++) {
        const char *helper = strstr(next->text, "CORINFO_HELP_");
        if (helper != NULL)
            return strstr(helper, "STRCNS") != NULL || strstr(helper, "STATIC_BASE") != NULL ||
                   strstr(helper, "CLASSINIT") != NULL;
        if (next->kind != LINE_INSTRUCTION || !starts_with(mnemonic_of(next), "mov"))
            break;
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
    if (call->kind != SITE_CALL || call->dispatch != DISPATCH_VIRTUAL || !starts_with(mnemonic_of(line), "mov ") ||
        strstr(line->text, ", qword ptr [r") == NULL)
        return false;
    const char *target = mnemonic_of(line) + strlen("mov") + strspn(mnemonic_of(line) + strlen("mov"), " ");
    while (++line < end && (line->kind != LINE_INSTRUCTION || line->offset < call->offset)) {
        if (line->kind == LINE_INSTRUCTION && !starts_with(mnemonic_of(line), "pop") &&
            strstr(line->text, " rsp, ") == NULL)
            return false;
    }
    const char *bracket = line < end ? strchr(line->text, '[') : NULL;
    return bracket != NULL && strncmp(bracket + 1, target, strcspn(target, ",")) == 0;
}

// Up to the end of the register in brackets.
static void append_without_slot(struct buffer *to, const char *text)
{
    size_t bracket = strcspn(text, "[");
    buffer_printf(to, "%.*s+slot]", (int)(bracket + strcspn(text + bracket, "+]")), text);
}

// Each version spells methods in its own way, so the signature takes the place of the name.
static void append_call(struct buffer *to, const char *text, const struct site *site, const struct context *context)
{
    const char *operand = text + strspn(text, " \t");
    operand += strcspn(operand, " ");
    operand += strspn(operand, " ");
    const char *colon = strchr(operand, ':');
    bool is_bracketed = colon != NULL && operand[0] == '[' && operand[strlen(operand) - 1] == ']' &&
                        strcspn(operand + 1, "[]") >= strcspn(operand + 1, "[:");
    const char *comment = strstr(operand, " ; ") != NULL ? strstr(operand, " ; ") : strstr(operand, " // ");
    const char *name = colon == NULL ? operand + strlen(operand) : operand;
    if (comment != NULL)
        name = comment;
    else if (colon != NULL && operand[0] == '[')
        name = is_bracketed ? operand + 1 : operand + strcspn(operand, "]") + (strchr(operand, ']') != NULL);
    if (site->dispatch == DISPATCH_VIRTUAL && starts_with(operand, "[r") && !is_bracketed)
        append_without_slot(to, text);
    else
        append_hiding(to, text, (size_t)(name - text), &(struct draws){0}, false);
    buffer_printf(to, "%s", comment != NULL || colon == NULL ? " ; " : "");
    stable_method_append(to, context, site->handle, site->name);
    buffer_printf(to, "%s", is_bracketed && comment == NULL ? "]" : "");
}

static size_t length_before(const char *text, const char *marker)
{
    const char *found = strstr(text, marker);
    size_t length = found != NULL ? (size_t)(found - text) : strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return length;
}

static void append_instruction(struct buffer *to, const struct code_line *line, const struct code_line *end,
                               const struct draws *draws, uint64_t method)
{
    size_t start = to->size;
    size_t length = length_before(line->text, strstr(line->text, " // ") != NULL ? " // " : " ; ");
    bool moves = starts_with(mnemonic_of(line), "mov") && strchr(line->text, '[') == NULL;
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
    const char *end = text + length_before(text, ";; offset=");
    for (const char *at = strstr(text, "\tdq\t"); at != NULL && at < end; at = strchr(at, ',')) {
        at += strcspn(at, "0123456789ABCDEF");
        if (at + DATA_WORD_DIGITS <= end && is_answered_address(context, strtoull(at, NULL, 16))) {
            buffer_printf(to, "%.*s%s", (int)(at - text), text, HIDDEN_NUMBER);
            text = at + DATA_WORD_DIGITS + (at[DATA_WORD_DIGITS] == 'h');
        }
    }
    buffer_append(to, text, (size_t)(end - text));
}

void stable_listing_append(struct buffer *to, const struct explanation *explanation, const struct context *context)
{
    const struct code_line *end = explanation->lines + explanation->line_count;
    const struct site *site = explanation->sites;
    struct draws draws;
    find_draws(&draws, context);
    const struct site *sites_end = site + explanation->site_count;
    for (const struct code_line *line = explanation->lines; line < end; line++) {
        while (line->kind == LINE_INSTRUCTION && site < sites_end && site->offset < line->offset)
            site++;
        if (starts_with(line->text, "; Emitting "))
            continue;
        if (starts_with(line->text, "; Assembly listing for method ")) {
            buffer_printf(to, "; Assembly listing for method ");
            stable_method_append(to, context, explanation->frames[0].method, explanation->frames[0].name);
        } else if (line->kind != LINE_INSTRUCTION) {
            append_other(to, line->text, context);
        } else if (site < sites_end && site->offset == line->offset && site->kind == SITE_CALL && site->handle != 0 &&
                   !starts_with(mnemonic_of(line), "align")) {
            append_call(to, line->text, site, context);
        } else if (site < sites_end && loads_slots(line, end, site)) {
            append_without_slot(to, line->text);
        } else {
            append_instruction(to, line, end, &draws, explanation->frames[0].method);
        }
        buffer_append(to, "\n", 1);
    }
}
