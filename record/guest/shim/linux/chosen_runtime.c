// --runtime. An app's own launcher obeys DOTNET_ROOT, but `dotnet` takes only the runtimes beside it. So a `dotnet`
// that is about to run an app becomes the chosen one, however the command came to start it. The SDK keeps to its own.
#include "record/guest/shim/linux/chosen_runtime.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "record/control/control.h"
#include "record/guest/shim/shim.h"

static const char *root_for_children;

// One of the SDK's programs is an app like any other only when the command starts it by itself.
static bool needs_sdk(void)
{
    struct entry_assembly entry = {0};
    entry_assembly_find(&entry);
    return entry.is_sdk && (strcmp(entry.name, "dotnet") == 0 || getenv(VARIABLE_UNDER_DOTNET) != NULL);
}

static void swap_dotnet(const char *program, const char *chosen, char **arguments)
{
    const char *usual = getenv(VARIABLE_USUAL_DOTNET);
    bool is_chosen = strcmp(program, chosen) == 0;
    if (is_chosen != needs_sdk())
        return;
    // An app finds the chosen one beside itself when it starts `dotnet`, and that has no SDK.
    if (is_chosen && usual != NULL)
        execv(usual, arguments);
    if (!is_chosen && setenv(VARIABLE_USUAL_DOTNET, program, true) == 0)
        execv(chosen, arguments);
}

// Only glibc passes the arguments, and only its shim is given the variable.
static void choose_runtime(int count, char **arguments)
{
    (void)count;
    const char *chosen = getenv(VARIABLE_DOTNET);
    char *program = chosen != NULL ? realpath("/proc/self/exe", NULL) : NULL;
    char *sdk = program != NULL ? strstr(program, "/sdk/") : NULL;
    if (program != NULL && strcmp(strrchr(program, '/'), "/dotnet") == 0) {
        swap_dotnet(program, chosen, arguments);
    } else if (sdk != NULL && needs_sdk()) {
        for (char *later = sdk; later != NULL; later = strstr(later + 1, "/sdk/"))
            sdk = later;
        *sdk = '\0';
        root_for_children = getenv("DOTNET_ROOT");
        setenv("DOTNET_ROOT", program, true);
    }
    free(program);
}

// Not a constructor: link-time optimisation merges those into one function, which passes no arguments on.
__attribute__((used, section(".init_array"))) static void (*const at_start)(int, char **) = choose_runtime;

void chosen_runtime_note_start(void)
{
    if (getenv(VARIABLE_DOTNET) != NULL && getenv(VARIABLE_UNDER_DOTNET) == NULL)
        setenv(VARIABLE_UNDER_DOTNET, "1", true);
    if (root_for_children != NULL)
        setenv("DOTNET_ROOT", root_for_children, true);
    root_for_children = NULL;
}
