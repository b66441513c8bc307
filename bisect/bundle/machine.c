// What a bug report says about the machine and the settings, leaving out all that is not the JIT's business.
#include <gnu/libc-version.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "bisect/bundle/bundle.h"
#include "shared/support/memory.h"
#include "shared/support/text.h"

// The rest of the first line that starts with `key`, after `separator`. The caller frees it.
static char *read_field(const char *path, const char *key, const char *separator)
{
    FILE *file = fopen(path, "re");
    char *line = NULL;
    char *value = NULL;
    for (size_t capacity = 0; file && !value && getline(&line, &capacity, file) > 0;) {
        const char *start = strstr(line, separator);
        if (start && strncmp(line, key, strlen(key)) == 0) {
            start += strlen(separator);
            value = must_format("%.*s", (int)strcspn(start, "\"\n"), start);
        }
    }
    free(line);
    if (file)
        fclose(file);
    return value ? value : must_duplicate("unknown");
}

static bool starts_with_any(const char *text, const char *const *starts)
{
    for (; *starts; starts++) {
        if (strncmp(text, *starts, strlen(*starts)) == 0)
            return true;
    }
    return false;
}

void bundle_describe_machine(struct buffer *report)
{
    static const char *const instruction_sets[] = {
        "sse",       "ssse",       "avx",    "bmi",  "fma",   "f16c", "popcnt",    "abm",     "aes", "vaes",
        "pclmulqdq", "vpclmulqdq", "sha_ni", "gfni", "movbe", "apx",  "serialize", "waitpkg", NULL};
    struct utsname kernel = {0};
    uname(&kernel);
    char *system = read_field("/etc/os-release", "PRETTY_NAME", "=\"");
    char *model = read_field("/proc/cpuinfo", "model name", ": ");
    char *flags = read_field("/proc/cpuinfo", "flags", ": ");
    buffer_printf(report, "- System: %s, Linux %s, %s, glibc %s\n", system, kernel.release, kernel.machine,
                  gnu_get_libc_version());
    buffer_printf(report, "- CPU: %s\n- CPU features:", model);
    char *rest;
    for (const char *flag = strtok_r(flags, " ", &rest); flag; flag = strtok_r(NULL, " ", &rest)) {
        if (starts_with_any(flag, instruction_sets))
            buffer_printf(report, " %s", flag);
    }
    buffer_printf(report, "\n");
    free(system);
    free(model);
    free(flags);
}

// The runtime reads these itself, so they are not among the JIT's recorded options.
static bool steers_code(const char *variable)
{
    static const char *const prefixes[] = {"DOTNET_", "COMPlus_", NULL};
    static const char *const knobs[] = {"Tiered",    "TC_",         "OSR_",       "ReadyToRun=",     "Enable",
                                        "gcServer=", "GCgen0size=", "MaxVectorT", "PreferredVector", NULL};
    return starts_with_any(variable, prefixes) && starts_with_any(strchr(variable, '_') + 1, knobs);
}

static void add_setting(struct buffer *lines, const char *text, size_t length)
{
    struct buffer line = {0};
    buffer_printf(&line, "    ");
    text_append_safe(&line, text, length);
    buffer_printf(&line, "\n");
    if (!strstr(buffer_text(lines), buffer_text(&line)))
        buffer_append(lines, line.bytes, line.size);
    buffer_free(&line);
}

void bundle_describe_settings(const struct bundle *bundle, const struct setting *added, struct buffer *report)
{
    struct buffer lines = {0};
    for (char **variable = environ; *variable; variable++) {
        if (steers_code(*variable))
            add_setting(&lines, *variable, strlen(*variable));
    }
    for (; added->name; added++)
        buffer_printf(&lines, "    %s=%s    (set by bisect)\n", added->name, added->value);
    const char *options = (const char *)bundle->jit_options.bytes;
    for (size_t at = 0; at < bundle->jit_options.size;) {
        size_t length = strcspn(options + at, "\n");
        add_setting(&lines, options + at, length);
        at += length + 1;
    }
    if (lines.size > 0)
        buffer_printf(report, "\nOptions:\n\n%s", buffer_text(&lines));
    else
        buffer_printf(report, "\nOptions: none in the environment.\n");
    buffer_free(&lines);
}
