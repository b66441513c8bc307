#include "cli/options/replay_cache.h"

#include "cli/command.h"

enum {
    KEY_CACHE = 0x5000,
    KEY_CACHE_SIZE,
};

static const struct argp_option options[] = {
    {"cache", KEY_CACHE, "DIR", 0, "Keep the base's results in DIR, and use those of earlier runs", 0},
    {"cache-size", KEY_CACHE_SIZE, "MIB", 0, "The most that DIR may hold (default: 1024)", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct cache *cache = state->input;
    if (key == KEY_CACHE && argument[0] == '\0')
        argp_error(state, "the name of the cache is empty");
    if (key == ARGP_KEY_END && cache->mebibytes > 0 && cache->folder == NULL)
        argp_error(state, "--cache-size needs --cache");
    if (key == KEY_CACHE)
        cache->folder = argument;
    else if (key == KEY_CACHE_SIZE)
        cache->mebibytes = (uint64_t)cli_number(state, "--cache-size", argument, 1, INT32_MAX);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

const struct argp cache_parser = {.options = options, .parser = parse_option};
