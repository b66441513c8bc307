#include "replay/explain/code/listing.h"

#include <ctype.h>

enum {
    X64_INDENT = 7,
    ARM_INDENT = 12,
    // A switch takes its base label this few instructions before it jumps.
    SWITCH_REACH = 4,
    LABEL_LIMIT = 1 << 24,
};

struct reading {
    struct listing *listing;
    bool keeps_bytes;
    bool starts_block;
    uint32_t groups;
    uint32_t offset;
    uint32_t last_constant; // of the prolog
};

uint32_t label_in(const char *text)
{
    const char *label = strstr(text, "G_M");
    const char *number = label != NULL ? label + strlen("G_M") + strspn(label + strlen("G_M"), "0123456789") : "";
    unsigned long value = starts_with(number, "_IG") ? strtoul(number + strlen("_IG"), NULL, 10) : LABEL_LIMIT;
    return value < LABEL_LIMIT ? (uint32_t)value : NONE;
}

static bool follows_switch_base(const struct listing *listing)
{
    for (uint32_t back = 1; back <= SWITCH_REACH && back <= listing->instructions.count; back++) {
        const struct machine_instruction *earlier = &listing->instructions.items[listing->instructions.count - back];
        if (earlier->flow != FLOW_NEXT)
            return false;
        if (earlier->label != NONE)
            return true;
    }
    return false;
}

static enum flow flow_of(const struct listing *listing, const struct machine_instruction *it)
{
    bool has_label = it->label != NONE;
    char first = it->mnemonic[0];
    if (instruction_is(it, "call") ||
        (first == 'b' && (instruction_is(it, "bl") || instruction_is(it, "blr") || instruction_is(it, "blx"))))
        return has_label ? FLOW_NEXT : FLOW_CALL; // a label is a finally's
    if (instruction_is(it, "jmp") ||
        (first == 'b' && (instruction_is(it, "b") || instruction_is(it, "br") || instruction_is(it, "bx"))))
        return has_label                         ? FLOW_JUMP
               : strcmp(it->operands, "lr") == 0 ? FLOW_RETURN
               : follows_switch_base(listing)    ? FLOW_SWITCH
                                                 : FLOW_TAIL_CALL;
    if (starts_with(it->mnemonic, "tail.") || starts_with(it->mnemonic, "rex.jmp"))
        return FLOW_TAIL_CALL;
    if (starts_with(it->mnemonic, "ret") || (listing->is_arm && strstr(it->operands, "pc}") != NULL))
        return FLOW_RETURN;
    if (instruction_is(it, "int3") || starts_with(it->mnemonic, "brk") || instruction_is(it, "bkpt"))
        return FLOW_TRAP;
    return has_label && strchr("jbct", first) != NULL ? FLOW_BRANCH : FLOW_NEXT;
}

static uint32_t number_after(const char *text, const char *mark)
{
    const char *found = strstr(text, mark);
    if (found == NULL)
        return 0;
    uint32_t number = (uint32_t)strtoull(found + strlen(mark), NULL, 0);
    return strstr(found, "LSL #12") != NULL ? number << 12 : strstr(found, "LSL #16") != NULL ? number << 16 : number;
}

// How far an instruction of the prolog lowers the stack pointer.
static uint32_t frame_growth(struct reading *reading, const struct machine_instruction *it)
{
    const char *operands = it->operands;
    if (instruction_is(it, "push"))
        return reading->listing->is_32_bit ? 4 : 8;
    if (instruction_is(it, "sub") && (starts_with(operands, "rsp, ") || starts_with(operands, "esp, ")))
        return number_after(operands, ", ");
    if (instruction_is(it, "lea") && starts_with(operands, "r11, [rsp-")) // before a probe of the stack
        return number_after(operands, "-");
    if (instruction_is(it, "sub") && starts_with(operands, "sp, sp, "))
        return strchr(operands, '#') != NULL ? number_after(operands, "#") : reading->last_constant;
    if (starts_with(it->mnemonic, "mov") && strchr(operands, '#') != NULL)
        reading->last_constant =
            (instruction_is(it, "movk") ? reading->last_constant : 0) | number_after(operands, "#");
    return strstr(operands, "]!") != NULL ? number_after(operands, "[sp, #-") : 0;
}

static void start_block(struct listing *listing)
{
    uint32_t first = listing->instructions.count;
    LIST_ADD(listing->blocks) = (struct flow_block){.first = first, .end = first};
}

static void read_label(struct reading *reading, const char *text, uint32_t label)
{
    struct listing *listing = reading->listing;
    while (listing->label_blocks.count <= label)
        LIST_ADD(listing->label_blocks) = NONE;
    listing->label_blocks.items[label] = listing->blocks.count;
    start_block(listing);
    reading->starts_block = false;
    reading->groups++;
    const char *offset = strstr(text, "offset=");
    if (offset != NULL)
        reading->offset = (uint32_t)strtoul(offset + strlen("offset="), NULL, 16);
}

// "Name", "[Name]", "[rax+0x20]Name", "rax ; Name", or only a register.
static void find_callee(struct machine_instruction *it)
{
    bool is_bracketed = it->operands[0] == '[';
    const char *name = it->operands + is_bracketed;
    // A class may be named like a register, but a colon or its arguments follow it at once.
    it->calls_register = islower((unsigned char)*name) && strcspn(name, "] ") <= strcspn(name, ":[");
    if (it->calls_register) {
        name += strcspn(name, is_bracketed ? "]" : ";");
        name += *name != '\0' ? 1 + strspn(name + 1, " ") : 0;
    }
    it->callee_start = (uint32_t)(name - it->operands);
    it->callee_length = (uint32_t)strlen(name) - (is_bracketed && !it->calls_register && *name != '\0');
}

static struct machine_instruction take_apart(const struct listing *listing, const char *text)
{
    size_t length = strcspn(text, " ");
    struct machine_instruction it = {.operands = text + length + strspn(text + length, " ")};
    memcpy(it.mnemonic, text, length < sizeof it.mnemonic ? length : sizeof it.mnemonic - 1);
    const char *end = strstr(text, " // ");
    end = end != NULL ? end : strstr(text, " ; ");
    it.operands_length = (uint32_t)trimmed_length(it.operands, end != NULL ? end : text + strlen(text));
    // A method's name, which has a colon, holds no label whatever it is.
    it.label = strchr(it.operands, ':') == NULL ? label_in(it.operands) : NONE;
    it.flow = flow_of(listing, &it);
    if (instruction_calls(&it))
        find_callee(&it);
    return it;
}

// Leaves the line alone if it is no instruction.
static bool read_instruction(struct reading *reading, char *text, struct code_line *line)
{
    struct listing *listing = reading->listing;
    uint32_t digits = 0;
    char *mnemonic = text;
    for (; *mnemonic == ' ' || isdigit((unsigned char)*mnemonic) || (*mnemonic >= 'A' && *mnemonic <= 'F'); mnemonic++)
        digits += *mnemonic != ' ';
    if (!islower((unsigned char)*mnemonic))
        return false;
    struct machine_instruction it = take_apart(listing, mnemonic);
    it.offset = reading->offset;
    it.size = digits / 2;
    if (reading->starts_block)
        start_block(listing);
    it.block = listing->blocks.count - 1;
    LIST_ADD(listing->instructions) = it;
    listing->blocks.items[it.block].end = listing->instructions.count;
    listing->instruction_count += !instruction_is(&it, "align");
    listing->frame_bytes += reading->groups == 1 ? frame_growth(reading, &it) : 0;
    reading->starts_block = it.flow > FLOW_CALL;
    reading->offset += it.size;

    size_t indent = listing->is_arm ? ARM_INDENT : X64_INDENT;
    if (!reading->keeps_bytes && (size_t)(mnemonic - text) >= indent)
        line->text = memset(mnemonic - indent, ' ', indent);
    line->code = it;
    return true;
}

static void read_line(struct reading *reading, char *text)
{
    struct listing *listing = reading->listing;
    struct code_line line = {
        LINE_OTHER, text,         .code.operands = text + strlen(text), .site = NONE, .constant.name = "",
        .note = "", .named = text};
    if (starts_with(text, "; Emitting ")) {
        listing->is_arm = strstr(text, "ARM") != NULL;
        listing->is_32_bit = strstr(text, "X64") == NULL && strstr(text, "ARM64") == NULL;
        listing->is_windows = strstr(text, "Windows") != NULL;
    } else if (starts_with(text, "G_M") && label_in(text) != NONE) {
        read_label(reading, text, label_in(text));
        line.kind = LINE_LABEL;
    } else if (text[0] == ' ' && reading->groups > 0 && read_instruction(reading, text, &line)) {
        line.kind = LINE_INSTRUCTION;
    } else if (text[0] != ';' && label_in(text) != NONE) {
        LIST_ADD(listing->case_labels) = label_in(text);
    }
    LIST_ADD(listing->lines) = line;
}

void listing_read(struct listing *listing, char *text, bool keeps_bytes)
{
    listing->lines.count = listing->instructions.count = listing->blocks.count = 0;
    listing->label_blocks.count = listing->case_labels.count = 0;
    listing->frame_bytes = listing->instruction_count = 0;
    struct reading reading = {listing, keeps_bytes, .groups = 0};
    while (text != NULL && *text != '\0')
        read_line(&reading, strsep(&text, "\n"));
    listing_connect(listing);
}
