// Each input is read as the IL of a method and of its inlinee, whose paths are then worked out.
#include "tests/fuzz/target.h"
#include "tests/unit/imported_il.h"

void fuzz_il(struct span input)
{
    static struct analysis analysis;
    size_t half = input.size / 2;
    find_paths_in_il(&analysis, "A:M()", (struct span){input.bytes, half},
                     (struct span){input.bytes + half, input.size - half});
}
