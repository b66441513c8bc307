// The JIT's reasons for inlining a call or not, in plain words.
#include "replay/explain/explanation.h"

static const struct reason {
    const char *text;
    const char *meaning;
    bool is_lasting; // the runtime remembers it for the callee
} reasons[] = {
    {"aggressive inline attribute", "it is marked AggressiveInlining", false},
    {"below ALWAYS_INLINE size", "it is tiny", false},
    {"profitable inline", "the JIT expects a gain that is worth the size", false},
    {"size decreasing inline", "its body is smaller than the call", false},

    {CACHED_REFUSAL, "it is marked NoInlining, or an earlier compile found that it can never be inlined", false},
    {"noinline per VM", "the runtime forbids it, as across assemblies in precompiled code or under a profiler", false},
    {"VM Reported !CanInline", "the runtime forbids it, and does not tell the JIT why", false},
    {"uses NextCallReturnAddress intrinsic", "it looks at its own return address", false},
    {"too many il bytes", "it is too large; split off its cold part, or mark it AggressiveInlining", true},
    {"too many basic blocks", "it has too many branches; AggressiveInlining lifts the limit", false},
    {"unprofitable inline", "the JIT expects too little gain for the size; AggressiveInlining overrules it", false},
    {"inline exceeds budget", "this method has used up its allowance for inlining", false},
    {"too deep", "the chain of inlines is already as deep as the JIT allows", false},
    {"too many locals", "it, or this method with its inlines, has too many variables", false},
    {"too many arguments", "it has too many parameters", true},
    {"maxstack too big", "its expressions nest too deeply", true},
    {"has exception handling", "it has a try block; move that into a method of its own", true},
    {"callee has eh, eh table is full", "this method cannot take any more try blocks", false},
    {"has endfinally", "it has a finally block", true},
    {"has endfilter", "it has an exception filter", true},
    {"has leave", "it has a try block", true},
    {"does not return", "it only throws, so it is kept out of the way", true},
    {"no return opcode", "it never returns", true},
    {"has no body", "it has no IL: it is native code, or the runtime's own", false},
    {"cannot get method info", "it has no IL, or is in an assembly that precompiled code must not depend on", false},
    {"has unmanaged calling convention", "it is native code", false},
    {"is synchronized", "it takes a lock through MethodImplOptions.Synchronized", true},
    {"uses stack crawl mark", "it looks at its caller's frame", true},
    {"explicit tail prefix in callee", "it makes an explicit tail call", true},
    {"explicit tail prefix", "this is an explicit tail call", false},
    {"implicit recursive tail call", "it calls itself last, which the JIT prefers to turn into a loop", false},
    {"recursive", "it is being compiled or inlined here already", false},
    {"target not direct", "the JIT does not know which method will be called; a sealed class or a profile tells it",
     false},
    {"target not direct managed", "it is called through a pointer, or is native code", false},
    {"virtual", "the JIT does not know which override will be called", false},
    {"generic virtual", "it is a generic virtual method, which is looked up at each call", false},
    {"call via ldvirtftn", "it is a generic virtual method, which is looked up at each call", false},
    {"delegate invoke", "the JIT does not know the delegate's target", false},
    {"runtime dictionary lookup", "it is shared generic code, which would have to look its types up", false},
    {"complex handle access", "it is shared generic code, which would have to look its types up", false},
    {"can't class init", "it would have to run a class constructor that this method cannot name", false},
    {"ldfld needs helper", "it reads a static field that this method cannot reach directly", false},
    {"stfld needs helper", "it writes a static field that this method cannot reach directly", false},
    {"within catch region", "the call is in a catch block, which is taken to be cold", false},
    {"within filter region", "the call is in an exception filter", false},
    {"within loop, has localloc", "it uses stackalloc, and the call is in a loop", false},
    {"localloc size unknown", "it uses stackalloc with a size that is not constant", false},
    {"localloc size too large", "it uses stackalloc for too many bytes", false},
    {"within try region, pinned", "it pins an object, and the call is in a try block", false},
    {"PInvoke call site with EH", "it calls native code, and the call is in a try or catch block", false},
    {"rarely called, has gc struct", "the call is cold, and its variables would slow this method's start", false},
    {"this pointer argument is null", "it is called on null", false},
    {"argument types incompatible", "an argument's type does not match the parameter's", false},
    {"return type mismatch", "its result's type does not match the call's", false},
    {"compilation error", "it uses a type or a member that could not be loaded", false},
    {"ldsfld of value class", "it reads a static struct through a helper, which the JIT takes for too costly", true},
    {"unsupported opcode", "it has an instruction that cannot be inlined", false},
    {"debug codegen", "this method is compiled for debugging", false},
};

static struct reason find_reason(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (strcmp(reasons[i].text, text) == 0)
            return reasons[i];
    return (struct reason){0};
}

const char *inline_reason_meaning(const char *reason)
{
    return find_reason(reason).meaning;
}

void refusals_add(struct string_table *refusals, const struct explanation *explanation)
{
    for (const struct site *site = explanation->sites; site < explanation->sites + explanation->site_count; site++)
        if (site->kind == SITE_CALL && find_reason(site->reason).is_lasting && !string_table_find(refusals, site->name))
            string_table_add(refusals, site->name)->value = must_duplicate(site->reason);
}

const char *refusals_find_first(const struct string_table *refusals, const struct site *site)
{
    bool is_cached = strcmp(site->reason, CACHED_REFUSAL) == 0 && site->name[0] != '\0';
    const struct string_row *row = is_cached ? string_table_find(refusals, site->name) : NULL;
    return row != NULL ? row->value : NULL;
}
