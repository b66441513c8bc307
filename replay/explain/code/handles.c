#include "replay/explain/code/handles.h"

#include "shared/format/method_name.h"
#include "shared/format/origin.h"
#include "shared/interface/rows.h"

enum {
    // In a histogram, a number below this stands for a class that can be unloaded.
    LOWEST_HANDLE = 0x100,
    PERCENT = 100,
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

static int compare_contents(const void *left, const void *right)
{
    const struct stored_content *a = &((const struct known_content *)left)->whole,
                                *b = &((const struct known_content *)right)->whole;
    return a->owner != b->owner ? ORDER(a->owner, b->owner) : ORDER(a->token, b->token);
}

static void read_subjects_of_notes(struct handles *handles, const struct notes *notes)
{
    uint64_t handle;
    const char *name;
    uint32_t count = handles->names.count;
    for (struct span rest = notes->sections[NOTE_MEMBER_NAMES]; class_names_next(&rest, &handle, &name);)
        if (search(&(struct known_numbers){handles->names.items, .count = count}, handle).kind == NUMBER_UNKNOWN)
            LIST_ADD(handles->names) = (struct known_number){handle, NUMBER_MEMBER, handle, name};
    LIST_SORT(handles->names, compare_numbers);
    struct known_content content;
    for (struct span rest = notes->sections[NOTE_CONTENTS]; contents_next(&rest, &content);)
        LIST_ADD(handles->contents) = content;
    LIST_SORT(handles->contents, compare_contents);
}

void handles_open_with(struct handles *handles, const struct interface_layout *layout, const struct context *context,
                       const struct jit_settings *settings)
{
    const struct notes *notes = &context->notes;
    handles->context = context;
    handles->layout = layout;
    handles->helpers = layout_meanings(layout, "helper");
    handles->in_runtime = notes_origin(notes).host == HOST_RUNTIME;
    handles->has_steady_guard = settings->steadies_guard;
    memset(handles->has_read, 0, sizeof handles->has_read);
    handles->names.count = handles->signatures.count = handles->contents.count = handles->profile.count = 0;
    uint64_t handle;
    struct method_name method;
    for (struct span rest = notes->sections[NOTE_METHOD_NAMES]; method_names_next(&rest, &handle, &method);)
        LIST_ADD(handles->names) = (struct known_number){handle, NUMBER_METHOD, handle, method.text};
    const char *name;
    for (struct span rest = notes->sections[NOTE_CLASS_NAMES]; class_names_next(&rest, &handle, &name);)
        LIST_ADD(handles->names) = (struct known_number){handle, NUMBER_CLASS, handle, name};
    LIST_SORT(handles->names, compare_numbers);
    struct method_definition definition;
    for (struct span rest = notes->sections[NOTE_DEFINITIONS]; definitions_next(notes, &rest, &definition);)
        LIST_ADD(handles->signatures) =
            (struct known_number){definition.method, NUMBER_METHOD, .name = definition.signature};
    LIST_SORT(handles->signatures, compare_numbers);
    if (!settings->ignores_subjects)
        read_subjects_of_notes(handles, notes);
}

void handles_open(struct handles *handles, const struct interface_layout *layout, const struct context *context)
{
    handles_open_with(handles, layout, context, &(struct jit_settings){0});
}

struct known_number handles_named(const struct handles *handles, uint64_t handle)
{
    return search(&handles->names, handle);
}

const char *handles_name(const struct handles *handles, uint64_t handle)
{
    return search(&handles->names, handle).name;
}

const char *handles_signature(const struct handles *handles, uint64_t handle)
{
    struct known_number signature = search(&handles->signatures, handle);
    return signature.kind != NUMBER_UNKNOWN ? signature.name : handles_name(handles, handle);
}

const struct known_content *handles_content(const struct handles *handles, uint64_t owner, uint32_t token)
{
    struct known_content key = {.whole = {owner, .token = token}};
    return handles->contents.count > 0
               ? bsearch(&key, handles->contents.items, handles->contents.count, sizeof key, compare_contents)
               : NULL;
}

// Several things can share a number. Which one names it must not depend on their handles.
static int compare_subjects(const void *left, const void *right, void *handles)
{
    static const uint8_t ranks[] = {
        [NUMBER_ENTRY] = 0,  [NUMBER_STUB] = 1,  [NUMBER_HELPER] = 2, [NUMBER_METHOD] = 3, [NUMBER_CLASS] = 3,
        [NUMBER_MEMBER] = 3, [NUMBER_FIELD] = 4, [NUMBER_DATA] = 5,   [NUMBER_VALUE] = 6,  [NUMBER_OTHER] = 7};
    const struct subject *a = left, *b = right;
    int order = ORDER(a->known.number, b->known.number);
    order = order != 0 ? order : ranks[a->known.kind] - ranks[b->known.kind];
    order = order != 0 ? order : strcmp(a->role, b->role);
    order = order != 0 ? order : strcmp(a->known.name, b->known.name);
    order = order != 0 ? order : strcmp(a->detail, b->detail);
    for (size_t i = 0; order == 0 && i < COUNT_OF(a->written); i++)
        order = strcmp(b->written[i] != NULL ? b->written[i] : "", a->written[i] != NULL ? a->written[i] : "");
    order = order != 0 ? order : strcmp(a->owner != NULL ? a->owner : "", b->owner != NULL ? b->owner : "");
    return order != 0 ? order : strcmp(handles_name(handles, a->exact), handles_name(handles, b->exact));
}

struct subjects handles_subjects(struct handles *handles, enum subject_list list, uint64_t number)
{
    struct subjects *all = &handles->subjects[list];
    if (!handles->has_read[list]) {
        handles->has_read[list] = true;
        all->count = 0;
        subjects_read(handles, list, all);
        LIST_SORT_WITH(*all, compare_subjects, handles);
        LIST_RESIZE(*all, all->count);
    }
    uint32_t first = 0, end = all->count;
    while (first < end) {
        uint32_t middle = first + (end - first) / 2;
        if (all->items[middle].known.number < number)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < all->count && all->items[end].known.number == number)
        end++;
    return (struct subjects){all->items + first, .count = end - first};
}

const struct subject *handles_subject_at(struct handles *handles, uint64_t address)
{
    struct subjects found = handles_subjects(handles, SUBJECTS_ADDRESSES, address);
    if (found.count > 0)
        return found.items;
    const struct subject *first = handles->subjects[SUBJECTS_ADDRESSES].items, *below = found.items;
    // A large constant of the program lies far from all of them, and must not cost a walk over every callee.
    while (below > first && below[-1].reach == 0 && address - below[-1].known.number <= UINT32_MAX)
        below--;
    if (below == first || address - below[-1].known.number >= below[-1].reach)
        return NULL;
    return handles_subjects(handles, SUBJECTS_ADDRESSES, below[-1].known.number).items;
}

struct known_number handles_find(struct handles *handles, uint64_t number)
{
    struct known_number found = search(&handles->names, number);
    if (found.kind != NUMBER_UNKNOWN || number == 0)
        return found;
    struct subjects subjects = handles_subjects(handles, SUBJECTS_ADDRESSES, number);
    return subjects.count > 0 ? subjects.items->known : found;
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
