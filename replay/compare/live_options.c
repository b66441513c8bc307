#include "replay/compare/live_options.h"

#include <fnmatch.h>
#include <stdbool.h>

#include "shared/base/bytes.h"

// The first group with a pattern that fits decides.
static const struct {
    const char *reason;
    const char *const *patterns;
} groups[] = {
    {NULL, (const char *const[]){"TC_OnStackReplacement_InitialCounter", "TC_PatchpointStrategy", NULL}},
    {"the runtime, not the JIT, turns it into instruction sets and the size of Vector<T>",
     (const char *const[]){"EnableAES",
                           "EnableAPX",
                           "EnableAVX*",
                           "EnableArm64*",
                           "EnableBMI?",
                           "EnableFMA",
                           "EnableGFNI",
                           "EnableHWIntrinsic",
                           "EnableLZCNT",
                           "EnableMOVBE",
                           "Enable*PCLMULQDQ",
                           "EnablePOPCNT",
                           "EnableSHA",
                           "EnableSSE*",
                           "EnableSSSE3",
                           "EnableVAES",
                           "EnableWAITPKG",
                           "EnableX86Serialize",
                           "FeatureSIMD",
                           "MaxVectorTBitWidth",
                           "PreferredVectorBitWidth",
                           "SIMD16ByteOnly",
                           NULL}},
    {"it decides which methods the runtime has compiled, when, and at which tier",
     (const char *const[]){"Tiered*", "TC_*", "OSR_HitLimit", "ReadyToRun*", "ZapDisable", NULL}},
    {"it decides which profile the program gathers, and a recording holds the one that was gathered",
     (const char *const[]){"JitClassProfiling", "JitDelegateProfiling", "JitEdgeProfiling", "JitInstrumentInlinees",
                           "JitMinimalJitProfiling", "JitProfileCasts", "JitProfileValues", "JitVTableProfiling",
                           NULL}},
};

const char *option_bare_name(const char *name)
{
    bool has_prefix = fnmatch("DOTNET_*", name, FNM_CASEFOLD) == 0 || fnmatch("COMPlus_*", name, FNM_CASEFOLD) == 0;
    return has_prefix ? strchr(name, '_') + 1 : name;
}

const char *option_needs_runtime(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const char *const *pattern = groups[i].patterns; *pattern != NULL; pattern++) {
            if (fnmatch(*pattern, option_bare_name(name), FNM_CASEFOLD) == 0)
                return groups[i].reason;
        }
    }
    return NULL;
}
