// generate_interface SPEC FOLDER writes the code for one version of the JIT-EE interface.
#include "shared/interface/generator/generator.h"

static const struct {
    const char *name;
    void (*emit)(const struct spec *spec);
} outputs[] = {
    {"native.h", emit_native_header},      {"wire.h", emit_wire_header},
    {"layout_tables.c", emit_layout},      {"record_slots.h", emit_record_header},
    {"record_slots.c", emit_record_slots}, {"replay_slots.h", emit_replay_header},
    {"replay_slots.c", emit_replay_slots}, {"packet_ids.h", emit_packet_ids},
};

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: generate_interface SPEC FOLDER\n", stderr);
        return 64;
    }
    static struct spec spec;
    spec_read(&spec, argv[1]);
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *path = must_format("%s/%s", argv[2], outputs[i].name);
        if (freopen(path, "w", stdout) != NULL) {
            printf("// Generated from the description of .NET %u. Do not edit.\n", spec.major);
            outputs[i].emit(&spec);
            if (fflush(stdout) == 0)
                continue;
        }
        perror(path);
        return 1;
    }
    return 0;
}
