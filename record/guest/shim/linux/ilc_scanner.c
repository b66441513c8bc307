// ilc's scanner foresees what optimised code will need, and ilc gives up when other code needs more. So an ilc that is
// under an allow list starts again without it.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "record/control/control.h"
#include "record/guest/shim/shim.h"

#define NO_SCANNER "--noscan"

// Only glibc passes the arguments, and a launcher uses no other shim.
static void turn_scanner_off(int count, char **arguments)
{
    if (getenv(VARIABLE_AOT) == NULL || getenv(VARIABLE_ALLOW) == NULL || getenv(VARIABLE_ATTENDED) == NULL)
        return;
    struct entry_assembly entry = {0};
    entry_assembly_find(&entry);
    if (entry.host != HOST_ILC || count < 2 || strcmp(arguments[count - 1], NO_SCANNER) == 0)
        return;
    char *program = realpath("/proc/self/exe", NULL);
    char **longer = calloc((size_t)count + 2, sizeof *longer);
    if (program != NULL && longer != NULL) {
        memcpy(longer, arguments, (size_t)count * sizeof *longer);
        longer[count] = NO_SCANNER;
        execv(program, longer);
    }
    free(longer);
    free(program);
}

// As in chosen_runtime.c, a constructor would get no arguments.
__attribute__((used, section(".init_array"))) static void (*const at_start)(int, char **) = turn_scanner_off;
