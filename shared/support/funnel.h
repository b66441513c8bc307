// A stream whose bytes go to a function. Windows has no such streams, so there they wait in a temporary file.
#pragma once

#include <stdbool.h>
#include <stdio.h>

struct funnel {
    bool (*take)(void *owner, const char *bytes, size_t size);
    void *owner;
    bool keeps_order; // funnel_drain will be called
    FILE *stream;     // NULL until it is opened
};

// It must not move while it is open. Each sets errno on failure.
bool funnel_open(struct funnel *funnel);
// Hands over all that was written so far.
bool funnel_drain(struct funnel *funnel);
// The same, for the last time.
bool funnel_close(struct funnel *funnel);
