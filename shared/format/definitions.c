#include "shared/format/definitions.h"

// Takes a fixed part and the text after it. NULL when the section does not hold both.
static const char *take_entry(struct span *section, void *fixed, size_t fixed_size)
{
    if (section->size <= fixed_size)
        return NULL;
    const uint8_t *text = section->bytes + fixed_size;
    const uint8_t *end = memchr(text, '\0', section->size - fixed_size);
    if (end == NULL)
        return NULL;
    memcpy(fixed, section->bytes, fixed_size);
    *section = (struct span){end + 1, section->size - (size_t)(end + 1 - section->bytes)};
    return (const char *)text;
}

static bool complete(const struct notes *notes, struct stored_definition stored, const char *signature,
                     struct method_definition *definition)
{
    *definition = (struct method_definition){.method = stored.method, .token = stored.token, .signature = signature};
    struct span modules = notes->sections[NOTE_MODULES];
    for (unsigned place = 0; place <= stored.module; place++)
        if ((definition->assembly = take_entry(&modules, &definition->module, sizeof definition->module)) == NULL)
            return false;
    return true;
}

bool definitions_next(const struct notes *notes, struct span *section, struct method_definition *definition)
{
    struct stored_definition stored;
    const char *signature = take_entry(section, &stored, sizeof stored);
    return signature != NULL && complete(notes, stored, signature, definition);
}

bool definitions_find(const struct notes *notes, uint64_t method, struct method_definition *definition)
{
    struct span section = notes->sections[NOTE_DEFINITIONS];
    struct stored_definition stored;
    for (const char *signature; (signature = take_entry(&section, &stored, sizeof stored)) != NULL;)
        if (stored.method == method)
            return complete(notes, stored, signature, definition);
    return false;
}

bool definition_of_compiled(const struct notes *notes, struct method_definition *definition)
{
    struct span section = notes->sections[NOTE_DEFINITIONS];
    return definitions_next(notes, &section, definition);
}

bool class_names_next(struct span *section, uint64_t *class, const char **name)
{
    return (*name = take_entry(section, class, sizeof *class)) != NULL;
}

const char *class_names_find(const struct notes *notes, uint64_t class)
{
    struct span section = notes->sections[NOTE_CLASS_NAMES];
    uint64_t stored;
    for (const char *name; class_names_next(&section, &stored, &name);)
        if (stored == class)
            return name;
    return NULL;
}

bool uncompiled_next(struct span *section, struct uncompiled_method *method)
{
    return (method->name = take_entry(section, &method->il_hash, sizeof method->il_hash)) != NULL &&
           (method->reason = take_entry(section, method, 0)) != NULL &&
           (method->assembly = take_entry(section, method, 0)) != NULL;
}

bool contents_next(struct span *section, struct known_content *content)
{
    if (section->size < sizeof content->whole)
        return false;
    memcpy(&content->whole, section->bytes, sizeof content->whole);
    *section = (struct span){section->bytes + sizeof content->whole, section->size - sizeof content->whole};
    size_t size = content->whole.size < CONTENT_HEAD_LIMIT ? content->whole.size : CONTENT_HEAD_LIMIT;
    if (size > section->size)
        return false;
    content->head = (struct span){section->bytes, size};
    *section = (struct span){section->bytes + size, section->size - size};
    return true;
}
