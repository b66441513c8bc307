// jitrr tpdiff
#include "cli/command.h"

int tpdiff_main(int argc, char **argv)
{
    (void)argc, (void)argv;
    return cli_fail("tpdiff needs Linux, where the kernel or valgrind counts instructions. It takes this system's "
                    "recordings there");
}
