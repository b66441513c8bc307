#include "shared/support/machine.h"

#include <gnu/libc-version.h>
#include <stdio.h>
#include <sys/utsname.h>

#include "shared/support/files.h"

// What follows `separator` in the first line that has `key`. The caller frees it.
static char *read_field(const char *path, const char *key, const char *separator)
{
    struct buffer text = {0};
    file_read_whole(path, &text, SIZE_MAX);
    const char *line = strstr(buffer_text(&text), key);
    const char *start = line ? strstr(line, separator) : NULL;
    start = start ? start + strlen(separator) : "unknown";
    char *value = must_format("%.*s", (int)strcspn(start, "\"\n"), start);
    buffer_free(&text);
    return value;
}

char *machine_system(void)
{
    struct utsname kernel = {0};
    uname(&kernel);
    AUTO_FREE char *name = read_field("/etc/os-release", "PRETTY_NAME", "=\"");
    return must_format("%s, Linux %s, %s, glibc %s", name, kernel.release, kernel.machine, gnu_get_libc_version());
}

char *machine_processor(void)
{
    return read_field("/proc/cpuinfo", "model name", ": ");
}

struct text_list machine_processor_features(void)
{
    AUTO_FREE char *flags = read_field("/proc/cpuinfo", "\nflags", ": ");
    struct text_list features = {0};
    text_list_add_parts(&features, flags, " ");
    return features;
}

void machine_append_processor_facts(struct buffer *facts)
{
    static const char *const keys[] = {"vendor_id", "cpu family", "model", "flags", "Features", "CPU "};
    FILE *file = fopen("/proc/cpuinfo", "re");
    AUTO_FREE char *line = NULL;
    for (size_t size = 0; file != NULL && getline(&line, &size, file) > 1;)
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            if (strncmp(line, keys[i], strlen(keys[i])) == 0)
                buffer_printf(facts, "%s", line);
    if (file != NULL)
        fclose(file);
}
