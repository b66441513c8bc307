// --cache and --cache-size, for the commands that compare two JITs.
#pragma once

#include <argp.h>

#include "replay/run/cache.h"

// An argp child. Its input is a zeroed `struct cache`.
extern const struct argp cache_parser;
