#include "replay/jit/host.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "shared/support/shared_memory.h"
#include "shared/support/text.h"

enum {
    OPTION_LIMIT = 4096, // a Checked JIT has some hundreds
    NAME_SIZE = 127,
};

struct known_option {
    char name[NAME_SIZE];
    bool is_integer;
};

struct known_options {
    atomic_size_t count; // may pass the limit
    struct known_option items[OPTION_LIMIT];
};

struct known_options *known_options_create(struct error *error)
{
    return shared_memory_map(sizeof(struct known_options), error);
}

static size_t count_of(const struct known_options *known)
{
    size_t count = atomic_load(&known->count);
    return count < OPTION_LIMIT ? count : OPTION_LIMIT;
}

static const struct known_option *find(const struct known_options *known, const char *name)
{
    for (size_t i = 0, count = count_of(known); i < count; i++) {
        if (strncmp(known->items[i].name, name, NAME_SIZE - 1) == 0)
            return &known->items[i];
    }
    return NULL;
}

void known_options_add(struct known_options *known, const char *name, bool is_integer)
{
    if (find(known, name) != NULL)
        return;
    size_t index = atomic_fetch_add(&known->count, 1);
    if (index < OPTION_LIMIT) {
        memcpy(known->items[index].name, name, strnlen(name, NAME_SIZE - 1));
        known->items[index].is_integer = is_integer;
    }
}

static bool is_hexadecimal(const char *text)
{
    char *end;
    long long value = strtoll(text, &end, 16);
    return end != text && *end == '\0' && value >= INT32_MIN && value <= UINT32_MAX;
}

bool known_options_doubt(const struct known_options *known, const struct jit_option *option, struct buffer *why)
{
    const struct known_option *found = find(known, option->name);
    if (found != NULL && found->is_integer && !is_hexadecimal(option->value)) {
        buffer_printf(why, "the option %s takes a 32-bit hexadecimal number, not '%s'", option->name, option->value);
        return true;
    }
    if (found != NULL)
        return false;
    buffer_printf(why, "the JIT never read the option %s, so it had no effect.", option->name);
    static const char *names[OPTION_LIMIT];
    size_t count = count_of(known);
    for (size_t i = 0; i < count; i++)
        names[i] = known->items[i].name;
    const char *nearest = text_nearest(option->name, names, count);
    if (nearest != NULL)
        buffer_printf(why, " Did you mean %s?", nearest);
    else
        buffer_printf(why, " It may be an option of the runtime, or of Checked builds only.");
    return true;
}
