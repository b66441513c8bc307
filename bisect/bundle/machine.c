// What a bug report says about the machine and the settings, leaving out all that is not the JIT's business.
#include <fnmatch.h>
#include <gnu/libc-version.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "bisect/bundle/bundle.h"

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

void bundle_describe_machine(struct buffer *text)
{
    static const char instruction_sets[] =
        "@(sse|ssse|avx|bmi|fma|f16c|popcnt|abm|?(v)aes|?(v)pclmulqdq|sha_ni|gfni|movbe|apx|serialize|waitpkg)*";
    struct utsname kernel = {0};
    uname(&kernel);
    char *system = read_field("/etc/os-release", "PRETTY_NAME", "=\"");
    char *model = read_field("/proc/cpuinfo", "model name", ": ");
    char *flags = read_field("/proc/cpuinfo", "\nflags", ": ");
    buffer_printf(text, "- System: %s, Linux %s, %s, glibc %s\n", system, kernel.release, kernel.machine,
                  gnu_get_libc_version());
    buffer_printf(text, "- CPU: %s\n- CPU features:", model);
    char *rest;
    for (const char *flag = strtok_r(flags, " ", &rest); flag; flag = strtok_r(NULL, " ", &rest)) {
        if (fnmatch(instruction_sets, flag, FNM_EXTMATCH) == 0)
            buffer_printf(text, " %s", flag);
    }
    buffer_printf(text, "\n");
    free(system);
    free(model);
    free(flags);
}

// The runtime reads these itself, so they are not among the JIT's recorded options.
// Apps take their own configuration from DOTNET_ too, so only switches and numbers of the runtime's get through.
static bool steers_code(const char *variable)
{
    static const char knobs[] =
        "@(DOTNET|COMPlus)_@(@(Enable|TieredCompilation|ReadyToRun|gcServer)*([[:alnum:]_])=[01]|"
        "@(TieredPGO|TC_|OSR_|GCgen0size|MaxVectorT|PreferredVector)*([[:alnum:]_])=?(0x)+([[:xdigit:]]))";
    return strstr(variable, "__") == NULL && fnmatch(knobs, variable, FNM_EXTMATCH) == 0;
}

void bundle_describe_settings(const struct bundle *bundle, struct buffer *text)
{
    struct string_table lines = {0};
    for (char **variable = environ; *variable; variable++) {
        if (steers_code(*variable))
            string_table_add(&lines, *variable);
    }
    for (const struct setting *added = bundle->bisection->trials.settings; added->name; added++)
        string_table_printf(&lines, "%s=%s    (set by bisect)", added->name, added->value);
    for (size_t i = 0; i < bundle->jit_options.count; i++)
        string_table_add(&lines, bundle->jit_options.rows[i]->text);
    buffer_printf(text, "\nOptions:%s\n", lines.count > 0 ? "\n" : " none in the environment.");
    for (size_t i = 0; i < lines.count; i++)
        bundle_write_block_line(text, "", lines.rows[i]->text);
    string_table_free(&lines);
}
