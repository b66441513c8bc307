#include "replay/pool/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define FIRST_DELAY_SECONDS 0.5
#define REDRAW_SECONDS 0.1

static struct {
    bool enabled;
    bool on_screen;
    double due;
} line;

void progress_begin(void)
{
    const char *terminal = terminal_kind(STDERR_FILENO);
    line.enabled = terminal != NULL && strcmp(terminal, "dumb") != 0;
    line.due = seconds_now() + FIRST_DELAY_SECONDS;
}

bool progress_is_due(void)
{
    return line.enabled && seconds_now() >= line.due;
}

void progress_show(const char *activity, uint64_t contexts, double fraction)
{
    if (fraction >= 0)
        fprintf(stderr, "%s: %" PRIu64 " contexts, %d%%\033[K\r", activity, contexts, (int)(fraction * 100));
    else
        fprintf(stderr, "%s: %" PRIu64 " contexts\033[K\r", activity, contexts);
    line.on_screen = true;
    line.due = seconds_now() + REDRAW_SECONDS;
}

void progress_erase(void)
{
    if (line.on_screen)
        fputs("\033[K", stderr);
    line.on_screen = false;
}

void progress_end(void)
{
    progress_erase();
    line.enabled = false;
}
