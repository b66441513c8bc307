// Usage: trusts NEIGHBOUR PLACE PATH...
// Prints the paths that path_is_trusted accepts. It opens none of them.
#include "shared/support/files.h"

int main(int argc, char **argv)
{
    for (int i = 3; i < argc; i++)
        if (path_is_trusted(argv[i], argv[1], &(struct text_list){.items = &argv[2], .count = 1}))
            puts(argv[i]);
    return 0;
}
