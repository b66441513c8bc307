#include "mcs/print/print.h"

#include <inttypes.h>

#include "shared/support/describe.h"

struct dump {
    FILE *stream;
    struct packets packets;
    struct buffer line;
};

static void add(struct dump *dump, const char *text)
{
    buffer_append(&dump->line, text, strlen(text));
}

static void end_line(struct dump *dump)
{
    add(dump, "\n");
    fwrite(dump->line.bytes, 1, dump->line.size, dump->stream);
    dump->line.size = 0;
}

static void print_entry(struct dump *dump, unsigned id, const void *key, const void *value)
{
    const struct packet_layout *packet = &dump->packets.layout->packets[id];
    struct map pool = packets_map(&dump->packets, packet->pool);
    add(dump, packet->name);
    if (packet->key.field_count > 0) {
        add(dump, " key ");
        layout_describe(&dump->line, &packet->key, key, &pool, dump->packets.context);
        add(dump, ",");
    }
    add(dump, " value ");
    layout_describe(&dump->line, &packet->value, value, &pool, dump->packets.context);
    end_line(dump);
}

static void dump_maps(struct dump *dump, bool results)
{
    for (unsigned id = 0; id < MAP_ID_COUNT; id++) {
        struct map map = packet_is_result(id) == results ? packets_map(&dump->packets, id) : (struct map){0};
        // The notes are shown parsed.
        if (map.count == 0 || (id == PACKET_NOTES && dump->packets.context->has_notes))
            continue;
        packet_append_title(&dump->line, dump->packets.layout, id, "");
        buffer_printf(&dump->line, " - %" PRIu32, map.count);
        end_line(dump);
        for (uint32_t i = 0; i < map.count; i++) {
            buffer_printf(&dump->line, "%" PRIu32 "-", i);
            print_entry(dump, id, map_key(&map, i), map_value(&map, i));
        }
    }
}

static void dump_later_answers(struct dump *dump)
{
    struct span rest = dump->packets.context->notes.sections[NOTE_LATER_ANSWERS];
    if (rest.size > 0)
        fputs("Later answers\n", dump->stream);
    struct later_answer answer;
    const uint8_t *key;
    const uint8_t *value;
    while (layout_next_later_answer(dump->packets.layout, &rest, &answer, &key, &value)) {
        buffer_printf(&dump->line, "from call %" PRIu32 "%s: ", answer.call_number, answer.threw ? ", threw" : "");
        print_entry(dump, answer.map_id, key, value);
    }
}

bool dump_context(FILE *stream, const struct context *context, uint64_t number, bool simple, struct error *error)
{
    struct dump dump = {.stream = stream};
    if (!packets_open(&dump.packets, context, error))
        return false;
    buffer_printf(&dump.line, "***************************************** method context #%" PRIu64, number);
    if (!simple) {
        buffer_printf(&dump.line, " ");
        names_append_compiled_method(&dump.line, context);
    }
    end_line(&dump);

    if (context->has_notes)
        notes_print(stream, &context->notes);
    dump_maps(&dump, false);
    dump_later_answers(&dump);
    if (context->has_results)
        fputs("Compile results\n", stream);
    dump_maps(&dump, true);
    buffer_free(&dump.line);
    // Last, so that whatever does fit has been shown.
    return packets_check(&dump.packets, error);
}
