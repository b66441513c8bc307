// The host that a recorded JIT starts with. It keeps the options that differ from their defaults.
#include <stdatomic.h>
#include <stdlib.h>

#include "record/guest/log/capture.h"
#include "shared/format/jit_options.h"

// The texts are in the version's own encoding.
struct read_option {
    const struct read_option *next;
    int32_t fallback;
    int32_t value;
    size_t name_size;
    size_t text_size; // 0 for an integer
    char name[];      // and then the text
};

static struct jit_host *runtime_host;
static bool is_utf16;
static _Atomic(const struct read_option *) options;

static bool makes_output(const char *name, size_t size)
{
    char ascii[128] = "";
    for (size_t i = 0; i < size >> is_utf16 && i < sizeof ascii - 1; i++)
        ascii[i] = name[i << is_utf16];
    return jit_option_makes_output(ascii);
}

static void keep_option(const char *name, const char *text, int32_t fallback, int32_t value)
{
    size_t name_size = option_text_size(name, is_utf16);
    size_t text_size = text != NULL ? option_text_size(text, is_utf16) : 0;
    if (makes_output(name, name_size))
        return;
    for (const struct read_option *kept = options; kept != NULL; kept = kept->next)
        if (kept->name_size == name_size && memcmp(kept->name, name, name_size) == 0 && kept->fallback == fallback)
            return;
    struct read_option *option = malloc(sizeof *option + name_size + text_size);
    if (option == NULL)
        return;
    *option = (struct read_option){options, fallback, value, name_size, text_size};
    memcpy(mempcpy(option->name, name, name_size), text != NULL ? text : "", text_size);
    while (!atomic_compare_exchange_weak(&options, &option->next, option)) {
    }
}

void capture_add_options(struct capture *capture)
{
    for (const struct read_option *option = options; option != NULL; option = option->next) {
        unsigned id = option->text_size > 0 ? PACKET_GET_STRING_CONFIG_VALUE : PACKET_GET_INT_CONFIG_VALUE;
        // A string's key ends before the default.
        uint32_t key[] = {capture_encode_blob(capture, id, option->name, option->name_size),
                          (uint32_t)option->fallback};
        uint32_t value = option->text_size > 0
                             ? capture_encode_blob(capture, id, option->name + option->name_size, option->text_size)
                             : (uint32_t)option->value;
        call_log_add(&capture->log, id, ENTRY_FIRST_ANSWER,
                     (struct span){(const uint8_t *)key, option->text_size > 0 ? sizeof key[0] : sizeof key},
                     RECORD(&value));
    }
}

static int32_t get_int_config_value(struct jit_host *self, const char *name, int32_t fallback)
{
    (void)self;
    int32_t value = runtime_host->vt->get_int_config_value(runtime_host, name, fallback);
    if (value != fallback)
        keep_option(name, NULL, fallback, value);
    return value;
}

static const char *get_string_config_value(struct jit_host *self, const char *name)
{
    (void)self;
    const char *value = runtime_host->vt->get_string_config_value(runtime_host, name);
    if (value != NULL)
        keep_option(name, value, 0, 0);
    return value;
}

static void free_string_config_value(struct jit_host *self, const char *value)
{
    (void)self;
    runtime_host->vt->free_string_config_value(runtime_host, value);
}

static void *allocate_memory(struct jit_host *self, size_t size)
{
    (void)self;
    return runtime_host->vt->allocate_memory(runtime_host, size);
}

static void free_memory(struct jit_host *self, void *block)
{
    (void)self;
    runtime_host->vt->free_memory(runtime_host, block);
}

static void *allocate_slab(struct jit_host *self, size_t size, size_t *actual_size)
{
    (void)self;
    struct capture *capture = capture_innermost();
    if (capture != NULL)
        watchdog_count_arena(capture, size);
    return runtime_host->vt->allocate_slab(runtime_host, size, actual_size);
}

static void free_slab(struct jit_host *self, void *slab, size_t size)
{
    (void)self;
    runtime_host->vt->free_slab(runtime_host, slab, size);
}

struct jit_host *recorder_wrap_host(struct jit_host *host, const struct interface_layout *layout)
{
    static const struct jit_host_vtable slots = {
        .allocate_memory = allocate_memory,
        .free_memory = free_memory,
        .get_int_config_value = get_int_config_value,
        .get_string_config_value = get_string_config_value,
        .free_string_config_value = free_string_config_value,
        .allocate_slab = allocate_slab,
        .free_slab = free_slab,
    };
    static struct jit_host wrapper = {&slots};
    runtime_host = host;
    is_utf16 = layout_has_utf16_options(layout);
    return &wrapper;
}
