#include "shared/format/origin.h"

#include <stdio.h>

#define NAME_AMONG(names, number) ((number) < COUNT_OF(names) ? (names)[number] : "unknown")

struct origin notes_origin(const struct notes *notes)
{
    struct origin origin = {0};
    if (notes->sections[NOTE_ORIGIN].size >= sizeof origin)
        memcpy(&origin, notes->sections[NOTE_ORIGIN].bytes, sizeof origin);
    return origin;
}

const char *origin_target(struct origin origin, char text[TARGET_TEXT_SIZE])
{
    static const char *const systems[SYSTEM_COUNT] = {"linux", "win", "osx"};
    static const char *const architectures[ARCHITECTURE_COUNT] = {"x64", "arm64", "x86", "arm"};
    snprintf(text, TARGET_TEXT_SIZE, "%s-%s", NAME_AMONG(systems, origin.system),
             NAME_AMONG(architectures, origin.architecture));
    return text;
}

const char *origin_host_name(struct origin origin)
{
    static const char *const hosts[HOST_COUNT] = {"runtime", "crossgen2", "ilc"};
    return NAME_AMONG(hosts, origin.host);
}
