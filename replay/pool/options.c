#include "replay/pool/pool.h"
#include "shared/support/program.h"

unsigned pool_default_workers(void)
{
    return usable_processors() < WORKER_LIMIT ? usable_processors() : WORKER_LIMIT;
}

bool pool_set_timeout(struct pool_options *options, const char *argument, struct error *error)
{
    char *end;
    double seconds = strtod(argument, &end);
    if (end == argument || *end != '\0' || !(seconds >= 0 && seconds < 1e9))
        return error_set(error, "a timeout is a number of seconds, not '%s'", argument);
    options->timeout_seconds = seconds;
    return true;
}
