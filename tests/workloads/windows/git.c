// A git.exe for Wine, which has the git of Linux do the work.
#include <ctype.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>

#include "shared/base/windows/win32.h"

enum {
    WORD_LIMIT = 100
};

static char *words[WORD_LIMIT + 1];
static size_t count;

// Wine has a link for each drive.
static bool add_word(const char *word, void *state)
{
    (void)state;
    char *copy = strdup(word), *colon = strstr(copy, ":/");
    words[count] = copy;
    if (colon != NULL && colon > copy &&
        asprintf(&words[count], "%.*s%s/dosdevices/%c%s", (int)(colon - 1 - copy), copy, process_variable("WINEPREFIX"),
                 tolower(colon[-1]), colon) >= 0)
        free(copy);
    count++;
    return count < WORD_LIMIT;
}

int main(void)
{
    // A program of Linux cannot write to a pipe of Wine's.
    char output[PATH_MAX];
    snprintf(output, sizeof output, "%s/git-%d", process_variable("GIT_OUTPUT_FOLDER"), process_id());
    const char *index = process_variable("GIT_INDEX_FILE");
    const char *const start[] = {"/bin/sh", "-c",
                                 "[ -z \"$1\" ] || export GIT_INDEX_FILE=\"$1\"; shift; exec git \"$@\" >\"$0\"",
                                 output, index != NULL ? index : ""};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        add_word(start[i], NULL);
    process_visit_arguments(add_word, NULL);
    int (*run)(char **words, int waits) = library_symbol(GetModuleHandleW(L"ntdll.dll"), "__wine_unix_spawnvp");
    int status = run(words, true);
    struct span printed;
    setmode(fileno(stdout), O_BINARY);
    if (file_map(output, &printed))
        fwrite(printed.bytes, 1, printed.size, stdout);
    return status;
}
