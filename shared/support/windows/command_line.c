// A process gets its arguments as one text. Most programs split it as the C library does, but cmd has its own rules.
#include "shared/base/path.h"
#include "shared/support/files.h"
#include "shared/support/windows/spawn.h"

static bool needs_quotes(const char *word, const char *separators)
{
    return word[0] == '\0' || strpbrk(word, separators) != NULL;
}

// A backslash is special only in a run of them before a quote.
void shell_append_word(struct buffer *line, const char *word)
{
    const char *quote = needs_quotes(word, " \t\n\v\"'`&|<>(){}^$#*?,;") ? "\"" : "";
    buffer_printf(line, "%s", quote);
    for (const char *at = word; *at != '\0'; at++) {
        char next = at[strspn(at, "\\")];
        bool is_escaped = next == '"' || (next == '\0' && quote[0] != '\0');
        buffer_printf(line, is_escaped ? "\\%c" : "%c", *at);
    }
    buffer_printf(line, "%s", quote);
}

// The words are cmd's to interpret, and it knows no escape for a quote.
static void append_for_cmd(struct buffer *line, const char *word)
{
    buffer_printf(line, needs_quotes(word, " \t") ? "\"%s\"" : "%s", word);
}

// They are not. An empty part of %cd% keeps it from taking the text between two percent signs for a variable.
static void append_for_script(struct buffer *line, const char *word)
{
    const char *quote = needs_quotes(word, " \t\"&|<>()^%!,;=") ? "\"" : "";
    buffer_printf(line, "%s", quote);
    for (const char *at = word; *at != '\0'; at++)
        buffer_printf(line, *at == '"' ? "\"%c" : *at == '%' ? "%%%ccd:~,%%" : "%c", *at);
    buffer_printf(line, "%s", quote);
}

bool program_is_script(const char *program)
{
    return path_ends_with(program, ".cmd") || path_ends_with(program, ".bat");
}

char *command_line_of(const char *program, char *const *arguments)
{
    bool is_script = program_is_script(program);
    void (*append)(struct buffer * line, const char *word) = is_script ? append_for_script
                                                             : strcasecmp(path_file_name(program), "cmd.exe") == 0
                                                                 ? append_for_cmd
                                                                 : shell_append_word;
    // cmd would take a slash for an option.
    AUTO_FREE char *first = must_duplicate(program);
    for (char *slash = first; (slash = strchr(slash, '/')) != NULL;)
        *slash = '\\';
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
