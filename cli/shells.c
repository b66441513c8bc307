#include "cli/shells.h"

#include <limits.h>
#include <stdio.h>
#include <strings.h>

#include "shared/support/encodings.h"

static void print_for_sh(const char *name, const char *value, char separator)
{
    printf("export %s=", name);
    if (separator != '\0')
        printf("\"${%s:+$%s%c}\"", name, name, separator);
    putchar('\'');
    for (; *value != '\0'; value++)
        printf(*value == '\'' ? "'\\'%c" : "%c", *value);
    puts("'");
}

// Before the old part of a list.
static void end_entry(const char *value, char separator)
{
    if (value[strlen(value) - 1] != separator)
        putchar(separator);
}

// In ASCII, since PowerShell reads a program's output in the console's code page.
static void print_for_powershell(const char *name, const char *value, char separator)
{
    AUTO_FREE_BY(buffer_free) struct buffer wide = {0};
    utf16_from_utf8(&wide, (struct span){(const uint8_t *)value, strlen(value)});
    printf("$env:%s = \"", name);
    uint16_t unit;
    for (struct span rest = {wide.bytes, wide.size}; span_take(&rest, &unit, sizeof unit);)
        printf(unit < ' ' || unit > '~' ? "$([char]0x%04X)" : strchr("\"`$", unit) != NULL ? "`%c" : "%c", unit);
    if (separator != '\0') {
        end_entry(value, separator);
        printf("$env:%s", name);
    }
    puts("\"");
}

// For a script, which cmd reads in the console's code page.
static void print_for_cmd(const char *name, const char *value, char separator)
{
    bool is_ascii = true, is_quoted = true;
    for (const char *at = value; *at != '\0'; at++)
        is_ascii &= (unsigned char)*at <= SCHAR_MAX;
    printf("%s@set \"%s=", is_ascii ? "" : "@chcp 65001 >nul\r\n", name);
    for (const char *at = value; *at != '\0'; at++) {
        is_quoted ^= *at == '"';
        printf(*at == '%' ? "%%%c" : !is_quoted && strchr("&|<>^", *at) != NULL ? "^%c" : "%c", *at);
    }
    if (separator != '\0') {
        end_entry(value, separator);
        printf("%%%s%%", name);
    }
    fputs("\"\r\n", stdout);
}

const struct shell *shell_named(const char *name)
{
    static const struct shell shells[] = {
        {"sh", true, print_for_sh},
        {"powershell", true, print_for_powershell},
        {"cmd", false, print_for_cmd},
    };
    for (size_t i = 0; i < COUNT_OF(shells); i++)
        if (strcasecmp(name, shells[i].name) == 0)
            return &shells[i];
    return NULL;
}
