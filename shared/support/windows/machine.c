#include "shared/support/machine.h"

#include <cpuid.h>

#include "shared/base/windows/win32.h"

enum {
    LEAF_FEATURES = 1,
    LEAF_MORE_FEATURES = 7,
    LEAF_VECTORS = 0x24,
};
#define LEAF_EXTENDED_FEATURES 0x80000001

enum cpuid_register {
    EAX,
    EBX,
    ECX,
    EDX,
};

static uint32_t ask_processor(uint32_t leaf, uint32_t part, enum cpuid_register wanted)
{
    uint32_t answer[4] = {0};
    __get_cpuid_count(leaf, part, &answer[EAX], &answer[EBX], &answer[ECX], &answer[EDX]);
    return answer[wanted];
}

static char *read_registry(const wchar_t *key, const wchar_t *name)
{
    wchar_t value[MAX_PATH];
    return RegGetValueW(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ, NULL, value, &(DWORD){sizeof value}) ==
                   ERROR_SUCCESS
               ? win32_narrow(value)
               : must_duplicate("unknown");
}

char *machine_system(void)
{
    AUTO_FREE char *build = read_registry(L"SOFTWARE\\Microsoft\\Windows NT\\CurrentVersion", L"CurrentBuild");
    // Whoever reads a bug report must know.
    bool is_wine = library_symbol(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != NULL;
    return must_format("%s, build %s, x64", is_wine ? "Wine as Windows" : "Windows", build);
}

char *machine_processor(void)
{
    return read_registry(L"HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0", L"ProcessorNameString");
}

// Those by which a JIT's code differs most.
struct text_list machine_processor_features(void)
{
    static const struct {
        const char *name;
        uint32_t leaf;
        enum cpuid_register in;
        uint32_t bit;
    } known[] = {
        {"sse2", LEAF_FEATURES, EDX, bit_SSE2},
        {"sse4_2", LEAF_FEATURES, ECX, bit_SSE4_2},
        {"avx", LEAF_FEATURES, ECX, bit_AVX},
        {"fma", LEAF_FEATURES, ECX, bit_FMA},
        {"bmi2", LEAF_MORE_FEATURES, EBX, bit_BMI2},
        {"avx2", LEAF_MORE_FEATURES, EBX, bit_AVX2},
        {"avx512f", LEAF_MORE_FEATURES, EBX, bit_AVX512F},
        {"avx512vbmi", LEAF_MORE_FEATURES, ECX, bit_AVX512VBMI},
        {"gfni", LEAF_MORE_FEATURES, ECX, bit_GFNI},
    };
    struct text_list features = {0};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (ask_processor(known[i].leaf, 0, known[i].in) & known[i].bit)
            text_list_add(&features, known[i].name);
    return features;
}

void machine_append_processor_facts(struct buffer *facts)
{
    static const uint32_t leaves[] = {0, LEAF_FEATURES, LEAF_MORE_FEATURES, LEAF_VECTORS, LEAF_EXTENDED_FEATURES};
    for (size_t i = 0; i < COUNT_OF(leaves); i++)
        for (uint32_t part = 0; part < 2; part++)
            for (enum cpuid_register each = EAX; each <= EDX; each++)
                // That one has the number of the core.
                if (leaves[i] != LEAF_FEATURES || each != EBX)
                    buffer_printf(facts, "%x ", ask_processor(leaves[i], part, each));
}
