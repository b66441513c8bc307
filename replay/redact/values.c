// Gives stand-ins to the program's data: literals, statics, constant objects and the numbers in its IL.
#include <inttypes.h>

#include "replay/redact/rewrite.h"
#include "shared/metadata/opcodes.h"
#include "shared/support/describe.h"
#include "shared/support/encodings.h"
#include "shared/support/text.h"

void values_find_fields(struct rewrite *rewrite)
{
    struct packet accesses = packet_named(rewrite->layout, rewrite->original, "getFieldInfo");
    for (uint32_t i = 0; i < accesses.map.count; i++) {
        struct row question = packet_key(&accesses, i);
        *number_under_handle(&rewrite->fields, row_number(&question, "token.field")) = i + 1;
    }
}

static void append_utf16(struct buffer *to, struct span characters)
{
    AUTO_FREE_BY(buffer_free) struct buffer text = {0};
    utf8_from_utf16(&text, characters);
    text_append_safe(to, (const char *)text.bytes, text.size);
}

static void rewrite_literal(struct rewrite *rewrite, struct buffer *blob)
{
    struct span characters = {blob->bytes, blob->size};
    struct edit *edit = edits_meet(&rewrite->edits, EDIT_LITERAL, characters);
    if (edit->text.size == 0)
        append_utf16(&edit->text, characters);
    for (size_t at = 0; edit->is_made && at + sizeof(uint16_t) <= blob->size; at += sizeof(uint16_t)) {
        uint16_t character;
        memcpy(&character, blob->bytes + at, sizeof character);
        memcpy(blob->bytes + at, &(uint16_t){edit_character(edit, character, at)}, sizeof character);
    }
}

// A string that the JIT reads a character at a time has one edit, under its address. No literal has an odd size.
static void rewrite_character(struct rewrite *rewrite, const struct answer *answer, uint8_t *bytes)
{
    uint64_t object = row_number(&answer->key, "object");
    struct edit *edit = edits_meet(&rewrite->edits, EDIT_LITERAL, (struct span){(uint8_t *)&object, sizeof object - 1});
    if (edit->is_made)
        store_u32(bytes, edit_character(edit, (uint16_t)load_u32(bytes), row_number(&answer->key, "index")));
    else
        append_utf16(&edit->text, (struct span){bytes, sizeof(uint16_t)});
}

static struct edit *rewrite_value(struct rewrite *rewrite, uint8_t *bytes, size_t size, const struct row *field)
{
    struct edit *edit = edits_meet(&rewrite->edits, EDIT_VALUE, (struct span){bytes, size});
    if (edit->text.size == 0)
        describe_value(&edit->text, (struct span){bytes, size}, field);
    // Any stand-in for true would be true.
    if (row_is(field, "info.type", "BOOL"))
        edit->reason = "it is a flag";
    if (edit->is_made)
        edit_fill_value(edit, bytes, size);
    return edit;
}

static const char *name_of_field(const struct notes *notes, uint64_t field)
{
    uint64_t member;
    const char *name;
    for (struct span rest = notes->sections[NOTE_MEMBER_NAMES]; class_names_next(&rest, &member, &name);)
        if (member == field)
            return name;
    return "";
}

static void rewrite_content(struct rewrite *rewrite, const struct answer *answer, struct buffer *blob)
{
    struct packet accesses = packet_named(rewrite->layout, rewrite->original, "getFieldInfo");
    uint64_t handle = row_number(&answer->key, "field");
    struct row field = packet_value(&accesses, (uint32_t)*number_under_handle(&rewrite->fields, handle) - 1);
    bool is_address = row_is(&field, "info.type", "CLASS") && blob->size == sizeof handle && load_u64(blob->bytes) != 0;
    struct edit *edit = is_address ? NULL : rewrite_value(rewrite, blob->bytes, blob->size, &field);
    if (edit != NULL && !edit->is_made && edit->field == NULL)
        edit->field = name_of_field(&rewrite->original->notes, handle);
}

// With another number, the same instructions might be right. But '0' and 'x' are runs of bits too.
static bool is_limit_or_mask(uint64_t bits, size_t size)
{
    if (size == 1)
        return __builtin_popcountll(bits) == 1 || __builtin_popcountll(bits + 1) == 1;
    return __builtin_popcountll(bits ^ bits >> 1) <= 2;
}

// A password may be spelt a character at a time, and a character is a number like any other.
static void rewrite_number(struct rewrite *rewrite, enum operand operand, uint8_t *bytes, size_t size)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, size);
    int64_t integer = size == 1 ? (int8_t)bits : size == sizeof(int32_t) ? (int32_t)bits : (int64_t)bits;
    if (integer >= INT8_MIN && integer <= ' ')
        return;
    if (bits <= INT8_MAX)
        size = 1;
    struct edit *edit = edits_meet(&rewrite->edits, EDIT_NUMBER, (struct span){bytes, size});
    if (edit->text.size == 0 && operand == OPERAND_FLOAT32)
        buffer_printf(&edit->text, "%.9g", *(float *)memcpy(&(float){0}, &bits, sizeof(float)));
    else if (edit->text.size == 0 && operand == OPERAND_FLOAT64)
        buffer_printf(&edit->text, "%.17g", *(double *)memcpy(&(double){0}, &bits, sizeof(double)));
    else if (edit->text.size == 0 && size == 1)
        describe_value(&edit->text, (struct span){bytes, size}, &(struct row){0});
    else if (edit->text.size == 0)
        buffer_printf(&edit->text, "%" PRId64, integer);
    if (is_limit_or_mask(bits, size))
        edit->reason = "it is a limit or a mask, on which faults often depend";
    if (edit->is_made)
        edit_fill_value(edit, bytes, size);
}

static void rewrite_il(struct rewrite *rewrite, struct buffer *il)
{
    struct instruction instruction;
    for (size_t at = 0; at < il->size; at = instruction.end) {
        if (!il_decode((struct span){il->bytes, il->size}, at, &instruction)) {
            AUTO_FREE_BY(buffer_free) struct buffer text = {0};
            describe_value(&text, (struct span){il->bytes + at, il->size - at}, &(struct row){0});
            edits_keep(&rewrite->edits, (struct span){text.bytes, text.size}, "it is IL that cannot be read");
            return;
        }
        size_t start = (size_t)(instruction.operand_bytes - il->bytes);
        if (instruction.operand >= OPERAND_INT8 && instruction.operand <= OPERAND_FLOAT64)
            rewrite_number(rewrite, instruction.operand, il->bytes + start, instruction.end - start);
    }
}

// No two may become equal, since they are parts of keys. The shortest have no room for anything.
static void rewrite_signature(struct rewrite *rewrite, struct buffer *blob)
{
    struct edit *edit = edits_meet(&rewrite->edits, EDIT_SIGNATURES, (struct span){(const uint8_t *)"", 0});
    if (edit->text.size == 0)
        buffer_printf(&edit->text, "the bytes of signatures");
    if (!edit->is_made || blob->size < sizeof(uint32_t))
        return;
    uint32_t number = ordinal_of(&rewrite->signatures, (struct span){blob->bytes, blob->size});
    store_u32(memset(blob->bytes, 0, blob->size), number);
}

void values_rewrite_blob(struct rewrite *rewrite, const struct answer *answer, const struct field *field,
                         struct buffer *blob)
{
    if (field->kind == FIELD_SIGNATURE)
        rewrite_signature(rewrite, blob);
    else if (strcmp(field->name, "characters") == 0)
        rewrite_literal(rewrite, blob);
    else if (strcmp(field->name, "content") == 0)
        rewrite_content(rewrite, answer, blob);
    else if (strcmp(field->name, "info.il") == 0 &&
             !names_is_core_method(rewrite, row_number(&answer->value, "info.method")))
        rewrite_il(rewrite, blob);
}

void values_rewrite_scalar(struct rewrite *rewrite, const struct answer *answer, const struct field *field,
                           uint8_t *bytes)
{
    if (strcmp(answer->query, "getStringChar") == 0 && strcmp(field->name, "character") == 0 &&
        row_number(&answer->value, "result"))
        rewrite_character(rewrite, answer, bytes);
    else if (strcmp(answer->query, "getArrayOrStringLength") == 0 && field->kind == FIELD_SIGNED &&
             (int32_t)load_u32(bytes) >= 0)
        rewrite_value(rewrite, bytes, field->size, &(struct row){0});
}
