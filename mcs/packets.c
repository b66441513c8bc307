#include "mcs/packets.h"

#include <ctype.h>

bool packets_open(struct packets *packets, const struct context *context, struct error *error)
{
    *packets = (struct packets){context, layout_for_context(context, error)};
    return packets->layout != NULL;
}

struct packet packets_get(const struct packets *packets, const char *name)
{
    return packet_named(packets->layout, packets->context, name);
}

struct rows packets_rows(const struct packets *packets, const char *name)
{
    return (struct rows){.packet = packets_get(packets, name)};
}

bool rows_next(struct rows *rows)
{
    rows->key = packet_key(&rows->packet, rows->next);
    rows->value = packet_value(&rows->packet, rows->next);
    return rows->next++ < rows->packet.map.count;
}

struct rows packets_search(const struct packets *packets, const char *name, const char *field, uint64_t number)
{
    struct rows rows = packets_rows(packets, name);
    while (rows_next(&rows) && row_number(&rows.key, field) != number)
        continue;
    return rows;
}

struct row packets_find(const struct packets *packets, const char *name, uint64_t handle)
{
    struct packet packet = packets_get(packets, name);
    return packet_find(&packet, handle);
}

struct row packets_first(const struct packets *packets, const char *name)
{
    struct packet packet = packets_get(packets, name);
    return packet_value(&packet, 0);
}

struct map packets_map(const struct packets *packets, unsigned id)
{
    return packet_numbered(packets->layout, packets->context, id).map;
}

bool packets_check(const struct packets *packets, struct error *error)
{
    for (unsigned id = 0; id < MAP_ID_COUNT; id++) {
        struct map map;
        if (!layout_open_map(packets->layout, packets->context, id, &map))
            return error_set(error, "packet %u does not fit the layout of %s", id, packets->layout->name);
    }
    struct span rest = packets->context->notes.sections[NOTE_LATER_ANSWERS];
    struct later_answer answer;
    const uint8_t *key;
    const uint8_t *value;
    while (rest.size > 0)
        if (!layout_next_later_answer(packets->layout, &rest, &answer, &key, &value))
            return error_set(error, "its later answers do not fit the layout of %s", packets->layout->name);
    return true;
}

bool packets_compiled_method(const struct packets *packets, struct compiled_method *method, struct error *error)
{
    struct row request = packets_first(packets, "compileMethod");
    if (request.bytes == NULL)
        return error_set(error, "it does not say which method was compiled");
    *method = (struct compiled_method){request, row_number(&request, "info.method"), row_number(&request, "info.scope"),
                                       row_blob(&request, "info.il")};
    if (method->il.size < row_number(&request, "info.il_size"))
        return error_set(error, "its IL is shorter than it claims");
    method->il.size = row_number(&request, "info.il_size");
    return true;
}

void packet_append_title(struct buffer *text, const struct interface_layout *layout, unsigned id,
                         const char *result_prefix)
{
    // Every other title is the name of the packet's query with a capital.
    static const char *const irregular[][2] = {
        {"notes", "ErrorList"},
        {"resultChecksum", "MessageLog"},
        {"compileResult", "CompileMethod"},
        {"instantiations", "SigInstHandleMap"},
        {"resultInstantiations", "CrSigInstHandleMap"},
        {"callSiteWithSignature", "RecordCallSiteWithSignature"},
        {"callSiteWithoutSignature", "RecordCallSiteWithoutSignature"},
    };
    const char *name = layout->packets[id].name;
    for (size_t i = 0; i < COUNT_OF(irregular); i++)
        if (strcmp(name, irregular[i][0]) == 0)
            name = irregular[i][1];
    buffer_printf(text, "%s%c%s", packet_is_result(id) ? result_prefix : "", toupper((unsigned char)name[0]), name + 1);
}
