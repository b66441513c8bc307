// Sites and inlines as JSON.
#include "report/explain/explain.h"
#include "report/json/json.h"

static void set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new_nocheck(object, key, value);
}

static json_t *text_or_null(const char *text)
{
    return text[0] != '\0' ? json_safe_text(text) : json_null();
}

static json_t *with_line(json_t *object, const struct source_place *source)
{
    set(object, "file", json_string(source->file));
    set(object, "line", json_integer(source->line));
    return object;
}

static json_t *place_to_json(struct symbols *symbols, const struct explanation *explanation, const struct place *place)
{
    json_t *object = json_object();
    const struct il_range *owner = &place->owner;
    set(object, "method", text_or_null(owner->frame != NO_FRAME ? explanation->frames[owner->frame].name : ""));
    if (owner->frame != NO_FRAME && owner->first != NO_OFFSET && owner->first == owner->last)
        set(object, "il_offset", json_integer(owner->first));
    struct source_place source;
    if (sources_find(symbols, explanation, *owner, &source))
        with_line(object, &source);
    else if (symbols != NULL && sources_find_nearest(symbols, explanation, place, &source))
        set(object, "near", with_line(json_object(), &source));
    if (place->within.frame > 0)
        set(object, "inline", json_integer(place->within.frame - 1));
    return object;
}

static void add_profile(json_t *object, const struct explanation *explanation, struct profile profile)
{
    if (profile.count == 0)
        return;
    json_t *seen = json_array();
    for (const struct seen_target *it = explanation->targets + profile.first; profile.count-- > 0; it++)
        json_array_append_new(seen, json_pack("{s:o, s:i}", "name", text_or_null(it->name), "percent", it->percent));
    set(object, "profile", seen);
}

json_t *site_to_json(struct symbols *symbols, const struct explanation *explanation, const struct site *site)
{
    json_t *object = place_to_json(symbols, explanation, &site->place);
    if (site->id != 0)
        set(object, "id", site_id_json(site->id));
    if (site->kind == SITE_CALL) {
        set(object, "callee", text_or_null(site->name));
        set(object, "dispatch", json_string(site->guarded ? "guarded" : dispatch_name(site->dispatch)));
        if (site->guarded)
            set(object, "arm", json_string(dispatch_name(site->dispatch)));
        set(object, "reason", text_or_null(site->reason));
        if (site->reason_is_of_guess && site->reason[0] != '\0')
            set(object, "reason_is_of_guess", json_true());
        add_profile(object, explanation, site->profile);
    } else if (site->kind == SITE_ALLOCATION) {
        set(object, "type", text_or_null(site->name));
        set(object, "form", json_string(allocation_form_name(site->form)));
    }
    set(object, "offset", json_integer(site->offset));
    set(object, "only_throws", json_boolean(site->only_throws));
    set(object, "in_loop", json_boolean(site->in_loop));
    if (explanation->samples > 0)
        set(object, "samples", json_integer((json_int_t)site->samples));
    return object;
}

json_t *inline_to_json(struct symbols *symbols, const struct explanation *explanation, const struct frame *frame)
{
    struct place call = frame_place(frame);
    json_t *object = place_to_json(symbols, explanation, &call);
    set(object, "callee", text_or_null(frame->name));
    set(object, "depth", json_integer(frame->depth));
    set(object, "reason", text_or_null(frame->reason));
    if (frame->guarded)
        set(object, "dispatch", json_string("guarded"));
    add_profile(object, explanation, frame->profile);
    if (explanation->samples > 0)
        set(object, "samples", json_integer((json_int_t)frame->samples));
    return object;
}
