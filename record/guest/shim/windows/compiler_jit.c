#include "record/guest/shim/windows/compiler_jit.h"

#include <stdio.h>

#include "record/guest/shim/shim.h"
#include "shared/base/list_file.h"
#include "shared/base/path.h"
#include "shared/base/windows/win32.h"

enum {
    VALUE_SIZE = 16
};

struct compiler_target {
    char system[VALUE_SIZE];
    char architecture[VALUE_SIZE];
    char *awaited; // the one whose value is the next word
};

static bool visit_word(const char *word, void *state);

// NOLINTNEXTLINE(readability-non-const-parameter)
static bool take_line(void *target, char *line, struct error *error)
{
    (void)error;
    return line[0] == '@' || visit_word(line, target);
}

// A value follows a colon, an equals sign or a space. @FILE has a word in each line.
static bool visit_word(const char *word, void *state)
{
    struct compiler_target *target = state;
    if (word[0] == '@')
        list_file_read(word + 1, take_line, target, &(struct error){0});
    if (target->awaited == NULL) {
        target->awaited = strncmp(word, "--targetos", strlen("--targetos")) == 0       ? target->system
                          : strncmp(word, "--targetarch", strlen("--targetarch")) == 0 ? target->architecture
                                                                                       : NULL;
        word += strcspn(word, ":= ");
    }
    word += strspn(word, ":= \"");
    if (target->awaited != NULL && word[0] != '\0') {
        snprintf(target->awaited, VALUE_SIZE, "%.*s", (int)strcspn(word, "\""), word);
        target->awaited = NULL;
    }
    return true;
}

bool compiler_find_jit(char path[PATH_MAX])
{
    struct compiler_target target = {"win", "x64", NULL};
    process_visit_arguments(visit_word, &target);
    const char *system = strncasecmp(target.architecture, "arm", strlen("arm")) == 0 ? "universal"
                         : strncasecmp(target.system, "win", strlen("win")) == 0     ? "win"
                                                                                     : "unix";
    // Beside that library if it is loaded yet, as under `dotnet crossgen2.dll`, or else beside the program.
    char *neighbour = win32_module_path(GetModuleHandleW(L"jitinterface_x64.dll"));
    snprintf(path, PATH_MAX, "%.*s" CROSS_JIT_PREFIX "%s_%s_x64" LIBRARY_SUFFIX,
             neighbour != NULL ? (int)(path_file_name(neighbour) - neighbour) : 0, neighbour != NULL ? neighbour : "",
             system, target.architecture);
    free(neighbour);
    return system_file_exists(path);
}
