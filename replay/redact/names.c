// Gives every name a stand-in, but for the core library's. Any other assembly may be the user's, whatever it is called.
#include <sys/param.h>

#include "replay/redact/rewrite.h"
#include "shared/format/definitions.h"
#include "shared/format/method_name.h"
#include "shared/support/text.h"

#define CORE_LIBRARY "System.Private.CoreLib"
#define PUNCTUATION "[](),:&*"

static struct span span_of(const char *text)
{
    return (struct span){(const uint8_t *)text, strlen(text)};
}

bool names_is_core_method(struct rewrite *rewrite, uint64_t method)
{
    return *number_under_handle(&rewrite->core_methods, method) != 0;
}

void names_find_core(struct rewrite *rewrite)
{
    const struct notes *notes = &rewrite->original->notes;
    // A stub or a dynamic method has no token, and may be in the core library under the user's name.
    struct method_definition definition;
    for (struct span rest = notes->sections[NOTE_DEFINITIONS]; definitions_next(notes, &rest, &definition);)
        *number_under_handle(&rewrite->core_methods, definition.method) =
            definition.token != 0 && strcmp(definition.assembly, CORE_LIBRARY) == 0 &&
            strncmp(definition.signature, "System.", strlen("System.")) == 0;
    static const char *const classes[] = {"System.Object", "System.String", "System.__Canon"};
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        string_table_add(&rewrite->core_classes, classes[i]);
    uint64_t method;
    struct method_name name;
    for (struct span rest = notes->sections[NOTE_METHOD_NAMES]; method_names_next(&rest, &method, &name);)
        if (names_is_core_method(rewrite, method))
            string_table_printf(&rewrite->core_classes, "%.*s", (int)name.parts.class_end, name.text);
}

void names_append(struct rewrite *rewrite, struct span name, bool is_core, struct buffer *to)
{
    if (name.size == 0)
        return;
    struct edit *edit = is_core ? NULL : edits_meet(&rewrite->edits, EDIT_NAME, name);
    if (is_core)
        edits_keep(&rewrite->edits, name, CORE_REASON);
    else if (edit->text.size == 0)
        text_append_safe(&edit->text, (const char *)name.bytes, name.size);
    if (edit != NULL && edit->is_made)
        buffer_printf(to, "N%u", ordinal_of(rewrite->names, name));
    else
        buffer_append(to, name.bytes, name.size);
}

static bool is_jits_word(const struct rewrite *rewrite, const char *word)
{
    const struct meanings *types = layout_meanings(rewrite->layout, "jit_type");
    for (uint32_t i = 0; i < types->count; i++)
        if (strcmp(types->items[i].text, word) == 0)
            return true;
    static const char *const others[] = {"this", "dynamicClass", ".ctor", ".cctor"};
    return text_index(word, others, COUNT_OF(others)) < COUNT_OF(others);
}

static void append_types(struct rewrite *rewrite, const char *text, const char *end, struct buffer *to)
{
    while (text < end) {
        AUTO_FREE char *word = must_format("%.*s", (int)MIN(strcspn(text, PUNCTUATION), (size_t)(end - text)), text);
        size_t length = word[0] != '\0' ? strlen(word) : 1;
        if (word[0] == '\0' || is_jits_word(rewrite, word))
            buffer_append(to, text, length);
        else
            names_append(rewrite, span_of(word), string_table_find(&rewrite->core_classes, word) != NULL, to);
        text += length;
    }
}

static struct name_parts append_method(struct rewrite *rewrite, uint64_t method, const struct method_name *name,
                                       struct buffer *to)
{
    uint32_t ends[sizeof name->parts / sizeof(uint32_t)];
    memcpy(ends, &name->parts, sizeof ends);
    for (uint32_t i = 0, start = 0; i < COUNT_OF(ends); i++) {
        if (i * sizeof *ends != offsetof(struct name_parts, method_end)) {
            append_types(rewrite, name->text + start, name->text + ends[i], to);
        } else {
            AUTO_FREE char *own = must_format("%.*s", (int)(ends[i] - start - 1), name->text + start + 1);
            buffer_printf(to, ":%s", is_jits_word(rewrite, own) ? own : "");
            if (!is_jits_word(rewrite, own))
                names_append(rewrite, span_of(own), names_is_core_method(rewrite, method), to);
        }
        start = ends[i];
        ends[i] = (uint32_t)to->size;
    }
    buffer_append(to, "", 1);
    return *(struct name_parts *)memcpy(&(struct name_parts){0}, ends, sizeof ends);
}

static void append_assembly(struct rewrite *rewrite, const char *assembly, struct buffer *to)
{
    names_append(rewrite, span_of(assembly), strcmp(assembly, CORE_LIBRARY) == 0, to);
    buffer_append(to, "", 1);
}

// All that is not the core library's counts as one module, and no module has an id.
void names_rewrite_notes(struct rewrite *rewrite, struct buffer sections[NOTE_TAG_COUNT])
{
    const struct notes *notes = &rewrite->original->notes;
    append_assembly(rewrite, notes_text(notes, NOTE_ASSEMBLY), &sections[NOTE_ASSEMBLY]);
    append_assembly(rewrite, notes_text(notes, NOTE_ENTRY_ASSEMBLY), &sections[NOTE_ENTRY_ASSEMBLY]);
    bool has_definitions = !notes_predate(notes, FEATURE_DEFINITIONS);
    const char *const modules[] = {notes_text(notes, NOTE_ASSEMBLY), CORE_LIBRARY};
    for (size_t i = 0; has_definitions && i < COUNT_OF(modules); i++) {
        buffer_append(&sections[NOTE_MODULES], &(struct stored_module){0}, sizeof(struct stored_module));
        append_assembly(rewrite, modules[i], &sections[NOTE_MODULES]);
    }
    uint64_t method;
    struct method_name name;
    for (struct span rest = notes->sections[NOTE_METHOD_NAMES]; method_names_next(&rest, &method, &name);) {
        AUTO_FREE_BY(buffer_free) struct buffer text = {0};
        struct stored_method_name stored = {method, append_method(rewrite, method, &name, &text)};
        if (sections[NOTE_METHOD_NAME].size == 0)
            buffer_append(&sections[NOTE_METHOD_NAME], text.bytes, text.size);
        buffer_append(&sections[NOTE_METHOD_NAMES], &stored, sizeof stored);
        buffer_append(&sections[NOTE_METHOD_NAMES], text.bytes, text.size);
        if (has_definitions) {
            struct stored_definition definition = {method, .module = names_is_core_method(rewrite, method)};
            buffer_append(&sections[NOTE_DEFINITIONS], &definition, sizeof definition);
            buffer_append(&sections[NOTE_DEFINITIONS], text.bytes, text.size);
        }
    }
}
