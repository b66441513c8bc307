#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/faulty_jit/faulty_jit.h"

struct settings settings;

static bool read_option(struct jit_host *host, const char *name, char value[TEXT_SIZE])
{
    const char *found = host->vt->get_string_config_value(host, name);
    snprintf(value, TEXT_SIZE, "%s", found != NULL ? found : "");
    if (found != NULL)
        host->vt->free_string_config_value(host, found);
    return value[0] != '\0';
}

static bool read_setting(struct jit_host *host, const char *setting, char value[TEXT_SIZE])
{
    char name[32];
    snprintf(name, sizeof name, "FaultyJit%s", setting);
    if (read_option(host, name, value))
        return true;
    snprintf(name, sizeof name, "FAULTY_JIT_%s", setting);
    for (char *letter = name; *letter != '\0'; letter++)
        *letter = (char)toupper(*letter);
    const char *found = getenv(name);
    snprintf(value, TEXT_SIZE, "%s", found != NULL ? found : "");
    return value[0] != '\0';
}

static enum action parse_action(const char *name)
{
    static const char *const names[ACTION_COUNT] = {
        "",     "segv",  "abort", "hang",      "kill",      "exit",        "error",   "assert",  "miss",       "garble",
        "burn", "touch", "grow",  "flip-code", "flip-data", "flip-unwind", "flip-gc", "flip-eh", "flip-debug",
    };
    for (enum action action = 0; action < ACTION_COUNT; action++)
        if (strcmp(name, names[action]) == 0)
            return action;
    fprintf(stderr, "faulty JIT: there is no action '%s'\n", name);
    abort();
}

void settings_read(struct jit_host *host)
{
    char value[TEXT_SIZE];
    settings.action = read_setting(host, "Action", value) ? parse_action(value) : ACTION_NONE;
    settings.nth = read_setting(host, "Nth", value) ? strtoul(value, NULL, 10) : 0;
    settings.after = read_setting(host, "After", value) ? strtoul(value, NULL, 10) : 0;
    settings.amount = read_setting(host, "Amount", value) ? strtoul(value, NULL, 10) : 0;
    settings.host = host;
    settings.other_guid = read_setting(host, "Guid", value);
    settings.checked = read_setting(host, "Checked", value);
    read_setting(host, "Method", settings.method);
    if (!read_setting(host, "Text", settings.text))
        snprintf(settings.text, sizeof settings.text, "tree != nullptr");
    if (settings.checked) {
        read_option(host, "JitDump", settings.dump);
        read_option(host, "JitStdOutFile", settings.dump_file);
    }
}

void method_name(struct jit_info *info, method_handle method, char name[TEXT_SIZE])
{
    size_t length =
        info->vt->print_class_name(info, info->vt->get_method_class(info, method), name, TEXT_SIZE / 2, NULL);
    name[length++] = ':';
    info->vt->print_method_name(info, method, name + length, TEXT_SIZE - length, NULL);
}

bool method_matches(struct jit_info *info, method_handle method, const char *pattern)
{
    char name[TEXT_SIZE];
    if (strchr(pattern, ':') != NULL)
        method_name(info, method, name);
    else
        info->vt->print_method_name(info, method, name, sizeof name, NULL);
    return fnmatch(pattern, name, 0) == 0;
}
