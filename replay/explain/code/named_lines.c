// Writes each line of a listing again, with names in place of the numbers that the runtime chose.
#include <ctype.h>
#include <inttypes.h>

#include "replay/explain/analysis.h"
#include "replay/explain/code/stable.h"
#include "shared/support/text.h"

enum {
    LEAST_ADDRESS = 1 << 12,
    DATA_WORD_DIGITS = 16,
    ARM_REGISTER_COUNT = 32,
};

struct naming {
    struct analysis *analysis;
    struct buffer *text; // each line's named text and note, with their terminators
    struct code_line *line;
    uint32_t instruction;
    struct buffer note;
    struct subject handle;                       // that subject_at gave last
    uint64_t last_constants[ARM_REGISTER_COUNT]; // in the order of the text, so only a hint
};

static void append(struct naming *naming, const char *text)
{
    buffer_append(naming->text, text, strlen(text));
}

static void describe(struct buffer *text, struct handles *handles, const struct subject *subject, uint64_t number,
                     bool is_stable)
{
    subject_describe(text, handles, subject, is_stable);
    if (number != subject->known.number)
        buffer_printf(text, " + %" PRIu64, number - subject->known.number);
}

static void append_name(struct naming *naming, const struct subject *subject, uint64_t number)
{
    struct handles *handles = &naming->analysis->handles;
    append(naming, "{");
    describe(naming->text, handles, subject, number, true);
    append(naming, "}");
    // A call says itself what it calls, and a slot is no news.
    bool is_worth_noting = subject->known.kind <= NUMBER_ENTRY && !instruction_calls(&naming->line->code) &&
                           !starts_with(subject->role, "slot") && !instruction_is(&naming->line->code, "adrp");
    if (is_worth_noting && naming->note.size == 0 && naming->line->kind == LINE_INSTRUCTION)
        describe(&naming->note, handles, subject, number, false);
    if (naming->line->constant.kind == NUMBER_UNKNOWN && number == subject->known.number && is_worth_noting)
        naming->line->constant = subject->known;
}

static const struct subject *subject_at(struct naming *naming, uint64_t number, bool is_relocated)
{
    struct handles *handles = &naming->analysis->handles;
    if (!is_relocated && (number < LEAST_ADDRESS || -number < LEAST_ADDRESS || !handles->in_runtime))
        return NULL;
    naming->handle = (struct subject){handles_named(handles, number), "", .detail = ""};
    enum number_kind kind = naming->handle.known.kind;
    if (kind != NUMBER_UNKNOWN && kind != NUMBER_MEMBER)
        return &naming->handle;
    const struct subject *subject = handles_subject_at(handles, number);
    // A member's name may lack its type arguments.
    if (kind == NUMBER_MEMBER)
        return subject != NULL && subject->known.handle == number ? subject : &naming->handle;
    if ((subject == NULL || subject->known.number != number) &&
        (is_relocated || (number > UINT32_MAX && -number > UINT32_MAX))) {
        struct subjects others = handles_subjects(handles, SUBJECTS_OTHER_ANSWERS, number);
        subject = others.count > 0 ? others.items : subject;
    }
    return subject == NULL && is_relocated ? &naming->handle : subject;
}

static void append_naming_numbers(struct naming *naming, const char *text, const char *end)
{
    const char *kept = text;
    for (const char *at = text + 1; at < end; at++) {
        if (!isdigit((unsigned char)*at) || strchr(" [#+-", at[-1]) == NULL)
            continue;
        char *after;
        const char *start = at - (at[-1] == '-' && at - text > 1 && strchr(" #", at[-2]) != NULL);
        uint64_t number = strtoull(start, &after, 0);
        bool is_relocated = at - text >= 7 && (starts_with(at - 6, "reloc ") || starts_with(at - 7, "RELOC #"));
        const struct subject *subject = after <= end ? subject_at(naming, number, is_relocated) : NULL;
        if (subject != NULL) {
            stable_name_append(naming->text, kept, (size_t)(start - kept));
            append_name(naming, subject, number);
            kept = after;
        }
        at = after - 1;
    }
    stable_name_append(naming->text, kept, (size_t)(end - kept));
}

// The line up to its second operand, with another mnemonic.
static void append_as(struct naming *naming, const char *other)
{
    const struct machine_instruction *it = &naming->line->code;
    const char *text = naming->line->text, *mnemonic = strstr(text, it->mnemonic);
    buffer_printf(naming->text, "%.*s%-*s%.*s, ", (int)(mnemonic - text), text, (int)(it->operands - mnemonic), other,
                  (int)strcspn(it->operands, ","), it->operands);
}

// However many instructions build it, and from whatever other number.
static void append_move(struct naming *naming, const struct subject *subject, uint64_t number)
{
    append_as(naming, naming->line->is_later_part ? "movk" : "mov");
    append_name(naming, subject, number);
}

// As the JIT writes it for any other offset.
static void append_zero_offset(struct naming *naming, const struct subject *subject)
{
    bool is_arm = naming->analysis->listing.is_arm;
    const char *base = second_operand(&naming->line->code);
    append_as(naming, is_arm ? "add" : "lea");
    buffer_printf(naming->text, is_arm ? "%.*s, " : "bword ptr [%.*s+", (int)strcspn(base, " "), base);
    append_name(naming, subject, 0);
    append(naming, is_arm ? "" : "]");
}

// Returns where the brackets end.
static const char *append_displacement(struct naming *naming, const struct subject *subject)
{
    const struct code_line *line = naming->line;
    const char *base = strchr(line->code.operands, '[');
    buffer_append(naming->text, line->text, (size_t)(base + strcspn(base, "+,]") - line->text));
    append(naming, naming->analysis->listing.is_arm ? ", " : "+");
    append_name(naming, subject, subject->known.number);
    return strchr(base, ']');
}

static unsigned arm_register(const char *text)
{
    return (unsigned)strtoul(text + (text[0] != '\0'), NULL, 10) % ARM_REGISTER_COUNT;
}

// Whether it builds a named number, or a part of one.
static bool name_arm_constant(struct naming *naming)
{
    const struct listing *listing = &naming->analysis->listing;
    const struct machine_instruction *all = listing->instructions.items, *it = &all[naming->instruction];
    bool is_move = starts_with(it->mnemonic, "mov");
    uint32_t last = naming->instruction;
    while (is_move && last + 1 < listing->instructions.count && instruction_is(&all[last + 1], "movk"))
        last++;
    uint64_t number = 0;
    // The JIT derives a constant from a nearby one, which it has put in a register above.
    bool is_worth_a_look = is_move || naming->last_constants[arm_register(second_operand(it))] >= LEAST_ADDRESS;
    if (!is_worth_a_look || !listing_builds(listing, last, &number))
        return false;
    naming->last_constants[arm_register(it->operands)] = number;
    const struct small_number *small = &naming->analysis->small_numbers.items[last];
    const struct subject *subject = small->place == SMALL_RESULT ? &small->subject : subject_at(naming, number, false);
    if (subject == NULL || (!is_move && subject->known.number != number))
        return false;
    naming->line->is_later_part = instruction_is(it, "movk");
    append_move(naming, subject, number);
    naming->note.size = last == naming->instruction ? naming->note.size : 0;
    return true;
}

// Each version spells methods in its own way, so the signature takes the place of the name.
static void append_call(struct naming *naming, const char *from, const struct site *site)
{
    struct analysis *analysis = naming->analysis;
    const struct machine_instruction *it = &naming->line->code;
    const char *end = it->operands + it->operands_length;
    bool is_in_place = it->callee_length > 0 && it->callee_start < it->operands_length;
    bool has_callee = site != NULL && site->kind == SITE_CALL && site->handle != 0;
    const char *name = has_callee && is_in_place ? it->operands + it->callee_start : end;
    append_naming_numbers(naming, from, name);
    if (has_callee) {
        const char *signature = handles_signature(&analysis->handles, site->handle);
        append(naming, is_in_place ? "" : " ; ");
        stable_name_append(naming->text, signature, strlen(signature));
        append(naming, is_in_place ? name + it->callee_length : "");
        return;
    }
    // A compiler makes a helper for each class, and the listing does not say for which.
    struct subjects helper = handles_subjects(&analysis->handles, SUBJECTS_ADDRESSES, relocation_target(analysis, it));
    if (helper.count > 0 && (helper.items->detail[0] != '\0' || helper.items->written[0] != NULL)) {
        append(naming, " ; ");
        append_name(naming, helper.items, helper.items->known.number);
    }
}

static void name_instruction(struct naming *naming, const struct site *site)
{
    const struct code_line *line = naming->line;
    const struct small_number *small = &naming->analysis->small_numbers.items[naming->instruction];
    const char *from = line->text, *end = from + trimmed_length(from, line->code.operands + line->code.operands_length);
    if (small->place == SMALL_RESULT && !starts_with(line->code.mnemonic, "movk")) {
        append_move(naming, &small->subject, small->subject.known.number);
    } else if (small->place == SMALL_ZERO_OFFSET) {
        append_zero_offset(naming, &small->subject);
    } else if (small->place == SMALL_OPERAND) {
        while (end > from && end[-1] != ' ')
            end--;
        append_naming_numbers(naming, from, end);
        append_name(naming, &small->subject, small->subject.known.number);
    } else if (!naming->analysis->listing.is_arm || !name_arm_constant(naming)) {
        from = small->place == SMALL_DISPLACEMENT ? append_displacement(naming, &small->subject) : from;
        if (instruction_calls(&line->code))
            append_call(naming, from, site);
        else if (instruction_is(&line->code, "movk") || instruction_is(&line->code, "movz"))
            stable_name_append(naming->text, from, (size_t)(end - from));
        else
            append_naming_numbers(naming, from, end);
    }
}

// The JIT stores two addresses at once, as those of a new delegate, from one vector among the method's data.
static void name_other_line(struct naming *naming)
{
    const char *text = naming->line->text, *offset = strstr(text, ";; offset=");
    const char *end = text + trimmed_length(text, offset != NULL ? offset : text + strlen(text));
    for (const char *at = strstr(text, "\tdq\t"); at != NULL && at < end; at = strchr(at, ',')) {
        at += at[0] == ',' ? 1 + strspn(at + 1, " ") : strlen("\tdq\t");
        // The replay's placeholder for a name that was not recorded.
        const char *placeholder = strstr(at, "<method ");
        char *after;
        uint64_t number = strtoull(placeholder != NULL ? placeholder + strlen("<method ") : at, &after, 16);
        bool is_word = after == at + DATA_WORD_DIGITS && *after == 'h';
        const struct subject *subject = placeholder != NULL || is_word ? subject_at(naming, number, !is_word) : NULL;
        if (subject != NULL && after < end) {
            text_append_safe_lines(naming->text, text, (size_t)(at - text));
            append_name(naming, subject, number);
            text = at = is_word ? after + 1 : end;
        }
    }
    text_append_safe_lines(naming->text, text, (size_t)(end - text));
}

static uint64_t constant_of(const struct listing *listing, uint32_t instruction)
{
    const struct machine_instruction *it = &listing->instructions.items[instruction];
    if (instruction_calls(it))
        return listing_call_address(listing, instruction);
    bool has_number = (strstr(it->operands, "0x") != NULL && !instruction_is(it, "adrp")) || instruction_is(it, "movk");
    return has_number ? listing_result(listing, instruction) : 0;
}

// The name of what it allocates or calls, if the text lacks it.
static const char *subject_of_call(const struct code_line *line, const struct site *site)
{
    if (site != NULL && site->name[0] != '\0')
        return strchr(line->code.operands, ':') == NULL ? site->name : "";
    return instruction_calls(&line->code) && line->code.callee_length == 0 ? line->constant.name : "";
}

static void name_line(struct naming *naming)
{
    struct analysis *analysis = naming->analysis;
    struct code_line *line = naming->line;
    naming->note.size = 0;
    if (line->kind == LINE_INSTRUCTION) {
        const struct site *site = line->site != NONE ? &analysis->sites.items[line->site] : NULL;
        line->constant = handles_find(&analysis->handles, constant_of(&analysis->listing, naming->instruction));
        name_instruction(naming, site);
        naming->instruction++;
        const char *subject = subject_of_call(line, site);
        text_append_safe(&naming->note, subject, naming->note.size == 0 ? strlen(subject) : 0);
    } else {
        name_other_line(naming);
    }
    buffer_append(naming->text, "", 1);
    buffer_append(naming->text, buffer_text(&naming->note), naming->note.size + 1);
}

const char *analysis_name_lines(struct analysis *analysis)
{
    struct naming naming = {analysis, .text = &analysis->line_texts};
    naming.text->size = 0;
    analysis_find_small_numbers(analysis);
    LIST_EACH (line, analysis->listing.lines) {
        naming.line = line;
        name_line(&naming);
    }
    analysis_describe_handlers(analysis, naming.text);
    buffer_free(&naming.note);
    struct span texts = {(const uint8_t *)buffer_text(naming.text), naming.text->size};
    LIST_EACH (line, analysis->listing.lines)
        text_take_pair(&texts, &line->named, &line->note);
    return (const char *)texts.bytes;
}
