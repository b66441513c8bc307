#include "shared/support/funnel.h"

static ssize_t pass_on(void *state, const char *bytes, size_t size)
{
    const struct funnel *funnel = state;
    return funnel->take(funnel->owner, bytes, size) ? (ssize_t)size : 0;
}

bool funnel_open(struct funnel *funnel)
{
    funnel->stream = fopencookie(funnel, "w", (cookie_io_functions_t){.write = pass_on});
    // A buffer would also be flushed by a forked child.
    if (funnel->stream != NULL && funnel->keeps_order)
        setvbuf(funnel->stream, NULL, _IONBF, 0);
    return funnel->stream != NULL;
}

bool funnel_drain(struct funnel *funnel)
{
    (void)funnel;
    return true;
}

bool funnel_close(struct funnel *funnel)
{
    FILE *stream = funnel->stream;
    funnel->stream = NULL;
    return fclose(stream) == 0;
}
