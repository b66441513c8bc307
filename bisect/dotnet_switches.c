#include "bisect/target.h"
#include "replay/jit/jit.h"
#include "shared/support/child.h"
#include "shared/support/files.h"

#define RUNTIME_SWITCH "DOTNET_TieredPGO" // the others are the JIT's

enum {
    LOAD_SECONDS = 20
};

// Those that some release reads, the narrowest first, since the first that cures is offered as the workaround.
static const struct setting switches[] = {
    {"DOTNET_JitEnableStrengthReduction", "0", "strength reduction"},
    {"DOTNET_JitEnableInductionVariableOpts", "0", "induction variable optimisations"},
    {"DOTNET_JitObjectStackAllocationConditionalEscape", "0", "conditional escape analysis"},
    {"DOTNET_JitObjectStackAllocationArray", "0", "stack allocation of arrays"},
    {"DOTNET_JitObjectStackAllocation", "0", "stack allocation of objects"},
    {"DOTNET_JitEnablePhysicalPromotion", "0", "physical promotion of structs"},
    {"DOTNET_JitEnregStructLocals", "0", "structs in registers"},
    {"DOTNET_EnableMultiRegLocals", "0", "locals in several registers"},
    {"DOTNET_EnableEHWriteThru", "0", "registers for locals that live into handlers"},
    {"DOTNET_JitEnableHeadTailMerge", "0", "head and tail merging"},
    {"DOTNET_JitEnableTailMerge", "0", "tail merging"},
    {"DOTNET_JitEnableStoreLclFldCoalescing", "0", "coalescing of stores to locals"},
    {"DOTNET_JitDoReversePostOrderLayout", "0", "block layout in reverse postorder"},
    {"DOTNET_JitEnablePostorderLocalAssertionProp", "0", "postorder assertion propagation"},
    {"DOTNET_JitEnableCrossBlockLocalAssertionProp", "0", "assertion propagation across blocks"},
    {"DOTNET_JitCloneLoopsSizeLimit", "0", "loop cloning"},
    {"DOTNET_JitLoopInversionSizeLimit", "0", "loop inversion"},
    {"DOTNET_JitAlignLoops", "0", "loop alignment"},
    {"DOTNET_TailCallLoopOpt", "0", "recursion as a loop"},
    {"DOTNET_FastTailCalls", "0", "fast tail calls"},
    {"DOTNET_JitInlineMethodsWithEH", "0", "inlining of methods with handlers"},
    {"DOTNET_JitEnableGenericVirtualDevirtualization", "0", "devirtualisation of generic methods"},
    {"DOTNET_JitEnableGuardedDevirtualization", "0", "guarded devirtualisation"},
    {"DOTNET_TC_OnStackReplacement", "0", "on-stack replacement"},
    {"DOTNET_TieredPGO", "0", "dynamic profile data"},
    {"DOTNET_JitDisablePGO", "1", "all profile data"},
    {"DOTNET_JitDisablePgo", "1", "all profile data"},
    {"DOTNET_EnableAVX512", "0", "AVX-512"},
    {"DOTNET_EnableAVX512F", "0", "AVX-512"},
    {"DOTNET_EnableAVX2", "0", "AVX2"},
    {"DOTNET_EnableHWIntrinsic", "0", "hardware intrinsics"},
    {"DOTNET_JitNoInline", "1", "inlining"},
};

// Writes the number of each switch that the JIT does not read.
static int list_unread(struct span path, int pipe)
{
    const struct jit *jit = jit_load((const char *)path.bytes, &(struct error){0});
    struct buffer why = {0};
    for (size_t i = 0; jit && i < COUNT_OF(switches); i++) {
        struct jit_option option = {.name = switches[i].name + strlen("DOTNET_"), .value = switches[i].value};
        if (strcmp(switches[i].name, RUNTIME_SWITCH) != 0 && jit_option_is_suspect(jit, &option, &why))
            file_write(pipe, &(uint8_t){(uint8_t)i}, 1);
    }
    buffer_free(&why);
    return 0;
}

struct setting *dotnet_switches(const char *jit)
{
    struct buffer unread = {0};
    child_call(list_unread, (struct span){(const uint8_t *)jit, strlen(jit) + 1}, LOAD_SECONDS, &unread);
    struct setting *known = must_allocate(COUNT_OF(switches) + 1, sizeof *known);
    for (size_t i = 0, count = 0; i < COUNT_OF(switches); i++) {
        if (!memchr(buffer_text(&unread), (int)i, unread.size))
            known[count++] = switches[i];
    }
    buffer_free(&unread);
    return known;
}
