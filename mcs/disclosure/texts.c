// Lists the names and the other text of a context.
#include "mcs/disclosure/disclosure.h"
#include "shared/format/definitions.h"
#include "shared/format/method_name.h"
#include "shared/support/describe.h"
#include "shared/support/text.h"

void disclosure_end_line(struct disclosure *disclosure, enum topic topic)
{
    if (disclosure->line.size > 0)
        string_table_add(&disclosure->topics[topic], buffer_text(&disclosure->line));
    disclosure->line.size = 0;
}

static void add_text(struct disclosure *disclosure, enum topic topic, const char *text)
{
    text_append_safe(&disclosure->line, text, strlen(text));
    disclosure_end_line(disclosure, topic);
}

static void add_notes(struct disclosure *disclosure, const struct notes *notes)
{
    add_text(disclosure, TOPIC_PROGRAMS, notes_text(notes, NOTE_ENTRY_ASSEMBLY));
    add_text(disclosure, TOPIC_ASSEMBLIES, notes_text(notes, NOTE_ASSEMBLY));
    add_text(disclosure, TOPIC_NAMES, notes_text(notes, NOTE_METHOD_NAME));
    uint64_t handle;
    struct method_name method;
    for (struct span rest = notes->sections[NOTE_METHOD_NAMES]; method_names_next(&rest, &handle, &method);)
        add_text(disclosure, TOPIC_NAMES, method.text);
    // A signature names the classes of parameters that the JIT's spelling leaves out.
    struct method_definition definition;
    for (struct span rest = notes->sections[NOTE_DEFINITIONS]; definitions_next(notes, &rest, &definition);) {
        add_text(disclosure, TOPIC_ASSEMBLIES, definition.assembly);
        add_text(disclosure, TOPIC_NAMES, definition.signature);
    }
    const char *name;
    for (struct span rest = notes->sections[NOTE_CLASS_NAMES]; class_names_next(&rest, &handle, &name);)
        add_text(disclosure, TOPIC_NAMES, name);
    for (struct span rest = notes->sections[NOTE_MEMBER_NAMES]; class_names_next(&rest, &handle, &name);)
        add_text(disclosure, TOPIC_NAMES, name);
    struct uncompiled_method uncompiled;
    for (struct span rest = notes->sections[NOTE_UNCOMPILED]; uncompiled_next(&rest, &uncompiled);) {
        add_text(disclosure, TOPIC_NAMES, uncompiled.name);
        add_text(disclosure, TOPIC_OTHER_TEXT, uncompiled.reason);
        add_text(disclosure, TOPIC_ASSEMBLIES, uncompiled.assembly);
    }
    for (unsigned tag = NOTE_FIRST_UNKNOWN; tag < NOTE_TAG_COUNT; tag++) {
        if (notes->sections[tag].size > 0)
            buffer_printf(&disclosure->line, "(notes of kind %u, which only a newer jitrr can list)", tag);
        disclosure_end_line(disclosure, TOPIC_OTHER_TEXT);
    }
}

static void add_options(struct disclosure *disclosure, const struct packets *packets)
{
    struct buffer options = {0};
    describe_recorded_options(&options, packets->layout, packets->context);
    struct span rest = {options.bytes, options.size};
    for (const char *name, *value; text_take_pair(&rest, &name, &value);) {
        text_append_safe(&disclosure->line, name, strlen(name));
        buffer_append(&disclosure->line, "=", 1);
        add_text(disclosure, TOPIC_OPTIONS, value);
    }
    buffer_free(&options);
}

// TOPIC_COUNT for a packet whose text is listed in another way.
static enum topic topic_of(const char *packet)
{
    if (strstr(packet, "ConfigValue") != NULL || strcmp(packet, "printObjectDescription") == 0)
        return TOPIC_COUNT;
    if (strcmp(packet, "processName") == 0)
        return TOPIC_PROGRAMS;
    if (strstr(packet, "Assembly") != NULL)
        return TOPIC_ASSEMBLIES;
    return strstr(packet, "Name") != NULL ? TOPIC_NAMES : TOPIC_OTHER_TEXT;
}

// NOLINTNEXTLINE(misc-no-recursion): the elements of an array hold no arrays.
static void add_row(struct disclosure *disclosure, enum topic topic, struct row row)
{
    for (uint32_t i = 0; i < row.layout->field_count; i++) {
        const struct field *field = &row.layout->fields[i];
        struct span blob = field->kind >= FIELD_STRING ? row_blob(&row, field->name) : (struct span){0};
        if (field->kind == FIELD_STRING)
            blob_append_text(&disclosure->line, blob);
        else if (field->kind == FIELD_UTF16 && blob.size > 0)
            text_append_quoted_utf16(&disclosure->line, blob);
        disclosure_end_line(disclosure, topic);
        for (size_t at = 0; field->kind == FIELD_ARRAY && at < blob.size / field->element->size; at++)
            add_row(disclosure, topic, row_element(&row, field->name, at));
    }
}

void disclosure_add(struct disclosure *disclosure, const struct packets *packets, bool with_names)
{
    if (with_names)
        add_notes(disclosure, &packets->context->notes);
    struct known_content content;
    for (struct span rest = packets->context->notes.sections[NOTE_CONTENTS]; contents_next(&rest, &content);) {
        describe_content(&disclosure->line, &content, CONTENT_HEAD_LIMIT);
        disclosure_end_line(disclosure, content.whole.token != 0 ? TOPIC_LITERALS : TOPIC_VALUES);
    }
    if (packets->layout == NULL)
        return;
    add_options(disclosure, packets);
    disclosure_add_values(disclosure, packets);
    for (unsigned id = 0; with_names && id < MAP_ID_COUNT; id++) {
        struct packet packet = packet_numbered(packets->layout, packets->context, id);
        enum topic topic =
            packet.map.count > 0 && packet.pool.pool_size > 0 ? topic_of(packet.layout->name) : TOPIC_COUNT;
        for (uint32_t i = 0; topic != TOPIC_COUNT && i < packet.map.count; i++) {
            add_row(disclosure, topic, packet_key(&packet, i));
            add_row(disclosure, topic, packet_value(&packet, i));
        }
    }
}

void disclosure_free(struct disclosure *disclosure)
{
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        string_table_free(&disclosure->topics[topic]);
    buffer_free(&disclosure->line);
}
