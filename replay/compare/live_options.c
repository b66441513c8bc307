#include "replay/compare/live_options.h"

#include <fnmatch.h>

#include "shared/base/bytes.h"

// The first group whose pattern fits decides.
static const struct {
    const char *reason;
    const char *pattern;
} groups[] = {
    {NULL, "@(TC_OnStackReplacement_InitialCounter|TC_PatchpointStrategy)"},
    {"the runtime, not the JIT, turns it into instruction sets and the size of Vector<T>",
     "@(Enable@(AES|APX|AVX*|Arm64*|BMI?|FMA|GFNI|HWIntrinsic|LZCNT|MOVBE|*PCLMULQDQ|POPCNT|SHA|SSE*|SSSE3|VAES|"
     "WAITPKG|X86Serialize)|FeatureSIMD|MaxVectorTBitWidth|PreferredVectorBitWidth|SIMD16ByteOnly)"},
    {"it decides which methods the runtime has compiled, when, and at which tier",
     "@(Tiered*|TC_*|OSR_HitLimit|ReadyToRun*|ZapDisable)"},
    {"it decides which profile the program gathers, and a recording holds the one that was gathered",
     "Jit@(@(Class|Delegate|Edge|MinimalJit|VTable)Profiling|InstrumentInlinees|ProfileCasts|ProfileValues)"},
};

const char *option_bare_name(const char *name)
{
    return fnmatch("@(DOTNET|COMPlus)_*", name, FNM_EXTMATCH | FNM_CASEFOLD) == 0 ? strchr(name, '_') + 1 : name;
}

const char *option_needs_runtime(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (fnmatch(groups[i].pattern, option_bare_name(name), FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            return groups[i].reason;
    }
    return NULL;
}
