#include "mcs/packets.h"

#include <ctype.h>

bool packets_open(struct packets *packets, const struct context *context, struct error *error)
{
    *packets = (struct packets){context, layout_for_context(context, error)};
    return packets->layout != NULL;
}

struct map packets_map(const struct packets *packets, unsigned id)
{
    struct map map;
    return layout_open_map(packets->layout, packets->context, id, &map) ? map : (struct map){0};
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
    struct map map = packets_map(packets, PACKET_COMPILE_METHOD);
    if (map.count == 0)
        return error_set(error, "it does not say which method was compiled");
    const struct compile_method_value *value = map_value(&map, 0);
    *method = (struct compiled_method){value->info, value->os, map_blob(&map, value->info.il)};
    if (method->il.size < value->info.il_size)
        return error_set(error, "its IL is shorter than it claims");
    method->il.size = value->info.il_size;
    return true;
}

void packet_append_title(struct buffer *text, const struct interface_layout *layout, unsigned id,
                         const char *result_prefix)
{
    // Every other title is the name of the packet's query with a capital.
    static const char *const irregular[MAP_ID_COUNT] = {
        [PACKET_NOTES] = "ErrorList",
        [PACKET_RESULT_CHECKSUM] = "MessageLog",
        [PACKET_COMPILE_RESULT] = "CompileMethod",
        [PACKET_INSTANTIATIONS] = "SigInstHandleMap",
        [PACKET_RESULT_INSTANTIATIONS] = "CrSigInstHandleMap",
        [PACKET_CALL_SITE_WITH_SIGNATURE] = "RecordCallSiteWithSignature",
        [PACKET_CALL_SITE_WITHOUT_SIGNATURE] = "RecordCallSiteWithoutSignature",
    };
    const char *name = irregular[id] != NULL ? irregular[id] : layout->packets[id].name;
    buffer_printf(text, "%s%c%s", packet_is_result(id) ? result_prefix : "", toupper((unsigned char)name[0]), name + 1);
}
