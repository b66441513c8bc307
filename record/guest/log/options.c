// The host that a recorded JIT starts with. It keeps the options that differ from their defaults.
#include <stdatomic.h>
#include <stdlib.h>

#include "interface/wire.h"
#include "record/guest/log/capture.h"
#include "shared/format/jit_options.h"

struct option {
    const struct option *next;
    const char *text; // NULL for an integer
    int32_t fallback;
    int32_t value;
    char name[];
};

static struct jit_host *runtime_host;
static _Atomic(const struct option *) options;

static void keep_option(const char *name, const char *text, int32_t fallback, int32_t value)
{
    if (jit_option_makes_output(name))
        return;
    for (const struct option *kept = options; kept != NULL; kept = kept->next)
        if (strcmp(kept->name, name) == 0 && kept->fallback == fallback)
            return;
    struct option *option = malloc(sizeof *option + strlen(name) + 1 + (text != NULL ? strlen(text) + 1 : 0));
    if (option == NULL)
        return;
    *option = (struct option){.next = options, .fallback = fallback, .value = value};
    char *after_name = stpcpy(option->name, name) + 1;
    if (text != NULL)
        option->text = memcpy(after_name, text, strlen(text) + 1);
    while (!atomic_compare_exchange_weak(&options, &option->next, option)) {
    }
}

void capture_add_options(struct capture *capture)
{
    for (const struct option *option = options; option != NULL; option = option->next) {
        unsigned id = option->text != NULL ? PACKET_GET_STRING_CONFIG_VALUE : PACKET_GET_INT_CONFIG_VALUE;
        uint32_t name = capture_encode_string(capture, id, option->name);
        if (option->text != NULL)
            call_log_add(
                &capture->log, id, ENTRY_FIRST_ANSWER, RECORD(&(struct get_string_config_value_key){name}),
                RECORD(&(struct get_string_config_value_value){capture_encode_string(capture, id, option->text)}));
        else
            call_log_add(&capture->log, id, ENTRY_FIRST_ANSWER,
                         RECORD(&(struct get_int_config_value_key){name, option->fallback}),
                         RECORD(&(struct get_int_config_value_value){option->value}));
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
    return runtime_host->vt->allocate_slab(runtime_host, size, actual_size);
}

static void free_slab(struct jit_host *self, void *slab, size_t size)
{
    (void)self;
    runtime_host->vt->free_slab(runtime_host, slab, size);
}

struct jit_host *recorder_wrap_host(struct jit_host *host)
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
    return &wrapper;
}
