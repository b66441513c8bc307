// A process gets its arguments as one text. Most programs split it as the C library does, but cmd has its own rules.
#include <errno.h>

#include "shared/base/path.h"
#include "shared/support/files.h"
#include "shared/support/windows/spawn.h"

static bool needs_quotes(const char *word, const char *separators)
{
    return word[0] == '\0' || strpbrk(word, separators) != NULL;
}

// A backslash is special only in a run of them before a quote. `closing` follows the word.
static bool leads_to_quote(const char *at, const char *closing)
{
    char next = at[strspn(at, "\\")];
    return (next != '\0' ? next : closing[0]) == '"';
}

void shell_append_word(struct buffer *line, const char *word)
{
    const char *quote = needs_quotes(word, " \t\n\v\"'`&|<>(){}^$#*?,;") ? "\"" : "";
    buffer_printf(line, "%s", quote);
    for (const char *at = word; *at != '\0'; at++)
        buffer_printf(line, leads_to_quote(at, quote) ? "\\%c" : "%c", *at);
    buffer_printf(line, "%s", quote);
}

// The words are cmd's to interpret, and it knows no escape for a quote.
static void append_for_cmd(struct buffer *line, const char *word)
{
    buffer_printf(line, needs_quotes(word, " \t") ? "\"%s\"" : "%s", word);
}

// They are not. An empty part of %cd% keeps it from taking the text between two percent signs for a variable. A script
// hands its words on as they are written, so backslashes before a quote are doubled here too.
static void append_for_script(struct buffer *line, const char *word)
{
    const char *quote = needs_quotes(word, " \t\"&|<>()^%!,;=") ? "\"" : "";
    buffer_printf(line, "%s", quote);
    for (const char *at = word; *at != '\0'; at++)
        buffer_printf(line, leads_to_quote(at, quote) ? "%c%c" : *at == '%' ? "%%%ccd:~,%%" : "%c", *at, *at);
    buffer_printf(line, "%s", quote);
}

void path_use_backslashes(char *path)
{
    while ((path = strchr(path, '/')) != NULL)
        *path = '\\';
}

bool program_is_script(const char *program)
{
    return path_ends_with(program, ".cmd") || path_ends_with(program, ".bat");
}

char *command_line_of(const char *program, char *const *arguments)
{
    bool is_script = program_is_script(program);
    // cmd would drop the rest of the command.
    errno = EINVAL;
    for (char *const *word = arguments; is_script && *word != NULL; word++)
        if (strpbrk(*word, "\r\n") != NULL)
            return NULL;
    void (*append)(struct buffer * line, const char *word) = is_script ? append_for_script
                                                             : strcasecmp(path_file_name(program), "cmd.exe") == 0
                                                                 ? append_for_cmd
                                                                 : shell_append_word;
    // cmd would take a slash for an option.
    AUTO_FREE char *first = must_duplicate(program);
    path_use_backslashes(first);
    struct buffer line = {0};
    buffer_printf(&line, "%s", is_script ? "cmd /d /e:on /v:off /s /c \"" : "");
    append(&line, first);
    while (*++arguments != NULL) {
        buffer_printf(&line, " ");
        append(&line, *arguments);
    }
    buffer_printf(&line, "%s", is_script ? "\"" : "");
    return (char *)buffer_text(&line);
}
