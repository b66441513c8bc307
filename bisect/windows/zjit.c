#include "bisect/target.h"

struct target *zjit_target(const char *directory, struct error *error)
{
    (void)directory;
    error_set(error, "--target zjit needs Linux: Ruby has no ZJIT for Windows");
    return NULL;
}
