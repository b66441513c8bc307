// --runtime. An app's own launcher obeys DOTNET_ROOT, but `dotnet` takes only the runtimes beside it. So a `dotnet`
// that is about to run an app becomes the chosen one, however the command came to start it.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "record/control/control.h"
#include "record/guest/shim/shim.h"

// The SDK needs its own runtime. It sets this variable for its tools, which tells them from one that the user starts.
static bool is_part_of_a_build(void)
{
    struct entry_assembly entry = {0};
    entry_assembly_find(&entry);
    return entry.is_sdk && (strcmp(entry.name, "dotnet") == 0 || getenv("DOTNET_HOST_PATH") != NULL);
}

// Only glibc passes the arguments, and only its shim is given the variable.
static void become_chosen_dotnet(int count, char **arguments)
{
    (void)count;
    const char *chosen = getenv(VARIABLE_DOTNET);
    char *program = chosen != NULL ? realpath("/proc/self/exe", NULL) : NULL;
    if (program != NULL && strcmp(strrchr(program, '/'), "/dotnet") == 0 && strcmp(program, chosen) != 0 &&
        !is_part_of_a_build())
        execv(chosen, arguments);
    free(program);
}

// Not a constructor: link-time optimisation merges those into one function, which passes no arguments on.
__attribute__((used, section(".init_array"))) static void (*const at_start)(int, char **) = become_chosen_dotnet;
