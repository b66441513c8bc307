#include "record/guest/unwind/unwind.h"

// A library has no tables but those that an assembly has too.
bool unwind_tables_of_library(struct span file, uint64_t code_end, struct unwind_tables *tables)
{
    (void)file;
    (void)code_end;
    (void)tables;
    return false;
}
