#include "replay/explain/code/handles.h"

#include "shared/format/method_name.h"
#include "shared/interface/rows.h"

enum {
    // In a histogram, a number below this stands for a class that can be unloaded.
    LOWEST_HANDLE = 0x100,
    PERCENT = 100,
};

// Where an answer gives an address. A version lacks some of these fields.
static const struct address_source {
    const char *packet;
    const char *addresses[3];
    enum number_kind kind;
    const char *handle; // in the key
} address_sources[] = {
    {"getHelperFtn", {"entry.target", "result", "indirection"}, NUMBER_HELPER, ""},
    {"getReadyToRunHelper", {"lookup.target"}, NUMBER_HELPER, "token.cls"},
    {"getReadyToRunDelegateCtorHelper", {"lookup.constant.target"}, NUMBER_HELPER, ""},
    {"getFieldInfo", {"info.lookup.target"}, NUMBER_HELPER, "token.cls"},
    {"getFunctionEntryPoint", {"entry.target"}, NUMBER_ENTRY, "method"},
    {"getFunctionFixedEntryPoint", {"entry.target"}, NUMBER_ENTRY, "method"},
    {"getAddressOfPInvokeTarget", {"entry.target"}, NUMBER_ENTRY, "method"},
    {"embedClassHandle", {"result", "indirection"}, NUMBER_CLASS, "cls"},
};

static int compare_numbers(const void *left, const void *right)
{
    return ORDER(((const struct known_number *)left)->number, ((const struct known_number *)right)->number);
}

static struct known_number search(const struct known_numbers *all, uint64_t number)
{
    struct known_number unknown = {number, .name = ""};
    const struct known_number *found =
        all->count > 0 ? bsearch(&unknown, all->items, all->count, sizeof unknown, compare_numbers) : NULL;
    return found != NULL ? *found : unknown;
}

void handles_open(struct handles *handles, const struct interface_layout *layout, const struct context *context)
{
    handles->context = context;
    handles->layout = layout;
    handles->has_addresses = false;
    handles->names.count = handles->addresses.count = handles->profile.count = 0;
    uint64_t handle;
    struct method_name method;
    for (struct span rest = context->notes.sections[NOTE_METHOD_NAMES]; method_names_next(&rest, &handle, &method);)
        LIST_ADD(handles->names) = (struct known_number){handle, NUMBER_METHOD, handle, method.text};
    const char *name;
    for (struct span rest = context->notes.sections[NOTE_CLASS_NAMES]; class_names_next(&rest, &handle, &name);)
        LIST_ADD(handles->names) = (struct known_number){handle, NUMBER_CLASS, handle, name};
    LIST_SORT(handles->names, compare_numbers);
}

const char *handles_name(const struct handles *handles, uint64_t handle)
{
    return search(&handles->names, handle).name;
}

static void add_address(struct handles *handles, uint64_t address, enum number_kind kind, uint64_t handle,
                        const char *helper)
{
    if (address != 0)
        LIST_ADD(handles->addresses) =
            (struct known_number){address, kind, handle, helper != NULL ? helper : handles_name(handles, handle)};
}

static void add_source(struct handles *handles, const struct address_source *source)
{
    struct packet packet = packet_named(handles->layout, handles->context, source->packet);
    const struct meanings *helpers = layout_meanings(handles->layout, "helper");
    for (uint32_t i = 0; i < packet.map.count; i++) {
        struct row key = packet_key(&packet, i), value = packet_value(&packet, i);
        const struct meaning *helper =
            meaning_of(helpers, row_number(&key, "helper") | row_number(&value, "info.helper"));
        // A static field's lookup is its own address, unless a helper finds it.
        if (row_number(&value, "info.lookup.target") != 0 && row_number(&value, "info.helper") == 0)
            continue;
        for (size_t field = 0; field < COUNT_OF(source->addresses) && source->addresses[field] != NULL; field++)
            add_address(handles, row_number(&value, source->addresses[field]), source->kind,
                        row_number(&key, source->handle),
                        source->kind != NUMBER_HELPER          ? NULL
                        : helper != NULL && helper->value != 0 ? helper->name
                                                               : "");
    }
}

static void read_addresses(struct handles *handles)
{
    handles->has_addresses = true;
    for (size_t i = 0; i < COUNT_OF(address_sources); i++)
        add_source(handles, &address_sources[i]);
    struct packet packet = packet_named(handles->layout, handles->context, "getCallInfo");
    for (uint32_t i = 0; i < packet.map.count; i++) {
        struct row value = packet_value(&packet, i);
        add_address(handles, row_number(&value, "info.stub_lookup.constant.target"),
                    row_is(&value, "info.kind", "DIRECT") ? NUMBER_ENTRY : NUMBER_STUB,
                    row_number(&value, "info.method"), NULL);
    }
    packet = packet_named(handles->layout, handles->context, "embedGenericHandle");
    for (uint32_t i = 0; i < packet.map.count; i++) {
        struct row value = packet_value(&packet, i);
        struct known_number subject = search(&handles->names, row_number(&value, "handle.compile_time_handle"));
        if (subject.kind != NUMBER_UNKNOWN)
            add_address(handles, row_number(&value, "handle.lookup.constant.target"), subject.kind, subject.handle,
                        NULL);
    }
    LIST_SORT(handles->addresses, compare_numbers);
}

struct known_number handles_find(struct handles *handles, uint64_t number)
{
    struct known_number found = search(&handles->names, number);
    if (found.kind != NUMBER_UNKNOWN || number == 0)
        return found;
    if (!handles->has_addresses)
        read_addresses(handles);
    return search(&handles->addresses, number);
}

// A histogram is a sample of what the call saw. A static profile has only the likeliest, with its percentage.
static void add_histogram(struct handles *handles, uint64_t method, const struct row *entry, struct span data)
{
    bool is_likeliest = row_is(entry, "kind", "LIKELY_CLASS") || row_is(entry, "kind", "LIKELY_METHOD");
    if (!is_likeliest && !row_is(entry, "kind", "CLASS_HISTOGRAM") && !row_is(entry, "kind", "METHOD_HISTOGRAM"))
        return;
    uint64_t offset = row_number(entry, "offset"), count = row_number(entry, "count");
    uint32_t il_offset = (uint32_t)row_number(entry, "il_offset");
    uint32_t weight = is_likeliest ? (uint8_t)row_number(entry, "other") : 1;
    for (; count > 0 && offset < data.size && data.size - offset >= sizeof(uint64_t); count--) {
        uint64_t handle = load_u64(data.bytes + offset);
        offset += sizeof handle;
        if (handle != 0)
            LIST_ADD(handles->profile) =
                (struct profile_entry){method, il_offset, handle >= LOWEST_HANDLE ? handle : 0, weight};
    }
    if (is_likeliest && weight < PERCENT)
        LIST_ADD(handles->profile) = (struct profile_entry){method, il_offset, 0, PERCENT - weight};
}

bool handles_read_profile(struct handles *handles, uint64_t method)
{
    struct packet packet = packet_named(handles->layout, handles->context, "getPgoInstrumentationResults");
    struct row value = packet_find(&packet, method);
    uint64_t count = row_number(&value, "count");
    LIST_EACH (entry, handles->profile)
        if (entry->method == method)
            return true;
    struct span data = row_blob(&value, "data");
    struct row entry;
    for (size_t i = 0; i < count && (entry = row_element(&value, "schema", i)).bytes != NULL; i++)
        add_histogram(handles, method, &entry, data);
    return count > 0;
}
