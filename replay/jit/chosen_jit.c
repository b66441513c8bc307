// Gives each context the JIT that it needs, and loads each JIT of a side once.
#include <stdio.h>

#include "replay/jit/find_jit.h"
#include "replay/jit/installed_jits.h"
#include "shared/dotnet/dotnet_install.h"

enum {
    NEED_LIMIT = 256
};

struct route {
    struct jit_need need;
    size_t position; // in the list
    bool fits;
};

static struct jit_need need_of(const struct chosen_jit *first, const struct notes *notes)
{
    struct origin origin = notes != NULL ? notes_origin(notes) : target_native();
    if (first->architecture != NULL && (notes == NULL || first->is_alternate))
        origin.architecture = (uint8_t)*first->architecture;
    struct jit_need need = {.target = {.architecture = origin.architecture, .system = origin.system}};
    need.target.host = first->name == NULL ? origin.host : HOST_RUNTIME;
    if (notes != NULL)
        need.guid = notes->header.interface_guid;
    if (notes != NULL && first->name == NULL) {
        strncpy(need.recorder.version, notes_text(notes, NOTE_JIT_VERSION), sizeof need.recorder.version - 1);
        strncpy(need.recorder.build_id, notes_text(notes, NOTE_JIT_BUILD_ID), sizeof need.recorder.build_id - 1);
    }
    return need;
}

static const struct route *find_route(const struct chosen_jit *first, const struct jit_need *need)
{
    LIST_EACH (route, first->routes)
        if (memcmp(&route->need, need, sizeof *need) == 0)
            return route;
    return NULL;
}

static const struct chosen_jit *jit_at(const struct chosen_jit *chosen, size_t position)
{
    while (position-- > 0)
        chosen = chosen->next;
    return chosen;
}

static bool load(struct chosen_jit *chosen, struct error *error)
{
    path_examine(chosen->path, &chosen->file);
    // What is not a library is for jit_load to explain.
    bool is_local = jit_build_read(&chosen->build, chosen->path) && jit_build_is_local(&chosen->build);
    struct guid guid;
    if (is_local && chosen->is_distrusted && jit_probe(chosen->path, &guid) == PROBE_DIED)
        return error_set(error, "cannot load the JIT %s: it crashes or hangs as it starts", chosen->path);
    chosen->jit = jit_load(chosen->path, error);
    if (chosen->jit != NULL)
        jit_target(chosen->jit, chosen->target);
    return chosen->jit != NULL;
}

bool jit_choose(struct chosen_jit *chosen, notify_function *notify, struct error *error)
{
    return jit_find(chosen, NULL, notify, error) && load(chosen, error);
}

static bool find_or_add(struct chosen_jit *first, struct route *route, notify_function *notify, struct error *error)
{
    if (first->jit == NULL)
        return jit_find(first, &route->need, notify, error) && load(first, error);
    struct chosen_jit found = {.name = first->name, .is_distrusted = first->is_distrusted};
    if (!jit_find(&found, &route->need, notify, error))
        return false;
    for (struct chosen_jit *chosen = first; strcmp(chosen->path, found.path) != 0; chosen = chosen->next) {
        route->position++;
        if (chosen->next == NULL) {
            chosen->next = memcpy(must_allocate(1, sizeof found), &found, sizeof found);
            return load(chosen->next, error);
        }
    }
    free(found.path);
    return true;
}

const struct interface_layout *chosen_jit_likely_layout(const struct chosen_jit *chosen)
{
    if (chosen->name == NULL)
        return NULL;
    struct error ignored;
    bool is_version = version_is_exact(chosen->name) || version_is_major(chosen->name);
    char *path = is_version ? NULL : jit_locate(chosen->name, NULL, &ignored);
    struct jit_build build;
    struct guid guid;
    bool is_library = path != NULL && jit_build_read(&build, path);
    bool is_probed =
        is_library && jit_build_is_local(&build) && chosen->is_distrusted && jit_probe(path, &guid) == PROBE_LOADED;
    free(path);
    if (is_probed)
        return layout_for_guid(&guid);
    size_t index = 0;
    while (layout_at(index) != NULL &&
           layout_at(index)->major != strtoul(is_library ? build.version : chosen->name, NULL, 10))
        index++;
    return layout_at(index);
}

bool chosen_jit_fits(const struct chosen_jit *chosen, const struct interface_layout *layout, struct error *error)
{
    if (guid_equal(jit_guid(chosen->jit), &layout->guid))
        return true;
    char needed[GUID_TEXT_SIZE];
    char offered[GUID_TEXT_SIZE];
    bool is_local = jit_build_is_local(&chosen->build);
    return error_set(error, "it needs a JIT of %s (JIT-EE GUID %s), but %s is %s%s (JIT-EE GUID %s)", layout->name,
                     guid_format(&layout->guid, needed), chosen->path, is_local ? "a local build" : "of .NET ",
                     is_local ? "" : chosen->build.version, guid_format(jit_guid(chosen->jit), offered));
}

static bool fits_target(const struct chosen_jit *first, const struct chosen_jit *chosen, const struct context *context,
                        struct origin target, struct error *error)
{
    char needed[TARGET_TEXT_SIZE];
    if (first->architecture != NULL && target.architecture != *first->architecture)
        return error_set(error, "it is for %s, not for %s", origin_target(target, needed),
                         architecture_name(*first->architecture));
    bool is_known = context->has_notes && !first->is_alternate;
    struct origin on_windows = {.architecture = target.architecture, .system = SYSTEM_WINDOWS};
    if (target_fits(chosen->target, target) ||
        (!is_known && (first->architecture == NULL || target_fits(chosen->target, on_windows))))
        return true;
    char *library = target_cross_library(target);
    error_set(error, "it needs a JIT for %s, such as %s, but %s makes code for %s", origin_target(target, needed),
              library, chosen->path, chosen->target);
    free(library);
    return false;
}

enum provision chosen_jit_provide(struct chosen_jit *first, const struct context *context,
                                  const struct interface_layout *layout, notify_function *notify, struct error *error)
{
    struct route route = {.need = need_of(first, context->has_notes ? &context->notes : NULL)};
    const struct route *known = find_route(first, &route.need);
    if (known != NULL && known->fits && context->has_notes)
        return PROVISION_KNOWN;
    if (known != NULL) {
        route = *known;
    } else if (first->routes.count == NEED_LIMIT) {
        error_set(error, "the contexts come from more than %d builds of the JIT: name one", NEED_LIMIT);
        return PROVISION_FAILED;
    } else if (!find_or_add(first, &route, notify, error)) {
        return PROVISION_FAILED;
    }
    const struct chosen_jit *chosen = jit_at(first, route.position);
    route.fits =
        chosen_jit_fits(chosen, layout, error) && fits_target(first, chosen, context, route.need.target, error);
    if (known == NULL)
        LIST_ADD(first->routes) = route;
    return !route.fits ? PROVISION_UNFIT : known != NULL ? PROVISION_KNOWN : PROVISION_NEW;
}

bool chosen_jit_is_provided(const struct chosen_jit *first, const struct context *context)
{
    struct jit_need need = need_of(first, &context->notes);
    const struct route *route = find_route(first, &need);
    return context->has_notes && route != NULL && route->fits;
}

const struct chosen_jit *chosen_jit_for(const struct chosen_jit *first, const struct context *context)
{
    if (first->next == NULL)
        return first;
    struct jit_need need = need_of(first, context->has_notes ? &context->notes : NULL);
    const struct route *route = find_route(first, &need);
    return jit_at(first, route != NULL ? route->position : 0);
}

void chosen_jit_describe(const struct chosen_jit *chosen, struct buffer *text)
{
    for (; chosen != NULL; chosen = chosen->next) {
        buffer_printf(text, "%s (%s)", jit_build_is_local(&chosen->build) ? "a local build" : chosen->build.version,
                      chosen->path);
        if (chosen->reason != NULL)
            buffer_printf(text, ", %s", chosen->reason);
        if (chosen->next != NULL)
            buffer_printf(text, "; ");
    }
}

bool chosen_jit_doubts_option(const struct chosen_jit *first, const struct jit_option *option, struct buffer *why)
{
    for (const struct chosen_jit *chosen = first; chosen != NULL && chosen->jit != NULL; chosen = chosen->next) {
        size_t size = why->size;
        if (first->next != NULL)
            buffer_printf(why, "with %s, ", chosen->path);
        if (jit_option_is_suspect(chosen->jit, option, why))
            return true;
        why->size = size;
    }
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the list is long
void chosen_jits_carry(struct parcel *parcel, struct chosen_jit *const *jits, size_t count)
{
    if (!CARRY(parcel, *jits, count))
        return;
    for (struct chosen_jit *chosen = *jits; chosen < *jits + count; chosen++) {
        parcel_text(parcel, &chosen->name);
        parcel_text(parcel, &chosen->path);
        parcel_text(parcel, &chosen->reason);
        CARRY(parcel, chosen->architecture, 1);
        CARRY_LIST(parcel, chosen->routes);
        jit_carry(parcel, &chosen->jit);
        chosen_jits_carry(parcel, &chosen->next, 1);
    }
}

void chosen_jit_free(struct chosen_jit *first)
{
    if (first->next != NULL)
        chosen_jit_free(first->next);
    free(first->next);
    free(first->path);
    LIST_FREE(first->routes);
}

bool chosen_jit_stands_in(const struct chosen_jit *chosen)
{
    return target_is_of_other_system(chosen->target) && !jit_build_is_local(&chosen->build);
}

bool chosen_jit_is_recorder(const struct chosen_jit *chosen, const struct notes *notes)
{
    return strcmp(chosen->build.build_id, notes_text(notes, NOTE_JIT_BUILD_ID)) == 0 ||
           (chosen_jit_stands_in(chosen) && strcmp(chosen->build.version, notes_text(notes, NOTE_JIT_VERSION)) == 0);
}
