#include "replay/explain/paths/known_methods.h"

#include <ctype.h>
#include <strings.h>

#include "replay/explain/code/listing.h"

#define NODE "System.Collections.Concurrent.ConcurrentDictionary`2+Node"

static const struct known_method known_methods[] = {
    // The runtime itself allocates for these.
    {"String:", ":.ctor(", RUNS_EVERY_CALL, "System.String", ALLOCATES_STRING},
    {"GC:", ":AllocateNewArray", RUNS_EVERY_CALL, "", ALLOCATES_ARRAY},
    {"GC:", ":AllocateArray", RUNS_EVERY_CALL, "", ALLOCATES_ARRAY},
    {"Array:", ":InternalCreate", RUNS_EVERY_CALL, "", ALLOCATES_ARRAY},
    {"Object:", ":MemberwiseClone(", RUNS_EVERY_CALL, "", ALLOCATES_OBJECT},
    {"RuntimeTypeHandle:", ":InternalAlloc", RUNS_EVERY_CALL, "", ALLOCATES_OBJECT},
    {"RuntimeType:", ":CreateInstance", RUNS_EVERY_CALL, "", ALLOCATES_OBJECT},
    {"Delegate:", ":InternalAlloc", RUNS_EVERY_CALL, "", ALLOCATES_OBJECT},
    {"Enum:", ":InternalBoxEnum(", RUNS_EVERY_CALL, "", ALLOCATES_BOX},
    {"Runtime.CompilerServices.RuntimeHelpers:", ":GetUninitializedObject(", RUNS_EVERY_CALL, "", ALLOCATES_OBJECT},
    {"Runtime.CompilerServices.RuntimeHelpers:", ":Box(", RUNS_EVERY_CALL, "", ALLOCATES_BOX},
    // Whatever implements it gives a new enumerator, unless it is empty.
    {"Collections.Generic.IEnumerable`1", "]:GetEnumerator(", RUNS_EVERY_CALL, "System.Collections.IEnumerator",
     ALLOCATES_OBJECT},
    {"Collections.IEnumerable:", ":GetEnumerator(", RUNS_EVERY_CALL, "System.Collections.IEnumerator",
     ALLOCATES_OBJECT},
    // An enum keeps the name of each of its members, so only other values need a new string.
    {"Enum:", ":ToString()", RUNS_SOMETIMES, "System.String", ALLOCATES_STRING},
    // Visual Basic passes each Object through it, and it copies only a boxed struct.
    {"Runtime.CompilerServices.RuntimeHelpers:", ":GetObjectValue(", RUNS_SOMETIMES, "", ALLOCATES_BOX},
    // Only the key decides whether a node is added, and TryAdd is there to add one.
    {"Collections.Concurrent.ConcurrentDictionary`2", "]:TryAdd(", RUNS_EVERY_CALL, NODE, ALLOCATES_OBJECT},
    {"Collections.Concurrent.ConcurrentDictionary`2", "]:TryAddInternal(", RUNS_SOMETIMES, NODE, ALLOCATES_OBJECT},
    // A pool allocates until it is full.
    {"Buffers.SharedArrayPool`1", ":Rent(", RUNS_SOMETIMES, "", ALLOCATES_ARRAY},
    {"Buffers.SharedArrayPool`1", ":Return(", RUNS_SOMETIMES, NULL, 0},
    // An async method has a box, and so a task of this kind, only when it has had to wait.
    {"Runtime.CompilerServices.Async", "]:get_Task(", RUNS_SOMETIMES, "System.Threading.Tasks.Task", ALLOCATES_OBJECT},
    {"Runtime.CompilerServices.Async", "r:get_Task(", RUNS_SOMETIMES, "System.Threading.Tasks.Task", ALLOCATES_OBJECT},
    {"Runtime.CompilerServices.Async", ":GetStateMachineBox[", RUNS_SOMETIMES, "System.Threading.Tasks.Task",
     ALLOCATES_OBJECT},
    {"Runtime.CompilerServices.Async", "OnCompleted[", RUNS_SOMETIMES, "System.Threading.Tasks.Task", ALLOCATES_OBJECT},
    // So has a runtime-async method its continuation and its task.
    {"Runtime.CompilerServices.AsyncHelpers:", "Await", RUNS_SOMETIMES, "", ALLOCATES_OBJECT},
    {"Runtime.CompilerServices.AsyncHelpers:", ":Suspend", RUNS_SOMETIMES, "", ALLOCATES_OBJECT},
    {"Runtime.CompilerServices.AsyncHelpers:", ":CreateRuntimeAsync", RUNS_SOMETIMES, "System.Threading.Tasks.Task",
     ALLOCATES_OBJECT},
    // F# calls it outside its catch.
    {"Runtime.CompilerServices.Async", ":SetException(", RUNS_SOMETIMES, "System.Threading.Tasks.Task",
     ALLOCATES_OBJECT},
    // Native code that allocates nothing.
    {"Math:", ":", RUNS_EVERY_CALL, NULL, 0},
    {"MathF:", ":", RUNS_EVERY_CALL, NULL, 0},
    {"Buffer:", ":", RUNS_EVERY_CALL, NULL, 0},
    {"Threading.Interlocked:", ":", RUNS_EVERY_CALL, NULL, 0},
    {"Threading.Monitor:", "_FastPath", RUNS_EVERY_CALL, NULL, 0},
    {"Runtime.CompilerServices.RuntimeHelpers:", "GetHashCode", RUNS_EVERY_CALL, NULL, 0},
    {"Threading.Thread:", ":InitializeCurrentThread(", RUNS_ONCE, NULL, 0},
    {"Environment:", ":get_CurrentManagedThreadId(", RUNS_EVERY_CALL, NULL, 0},
};

const struct known_method *known_method(const char *name)
{
    if (!starts_with(name, "System."))
        return NULL;
    name += strlen("System.");
    for (const struct known_method *it = known_methods; it < known_methods + COUNT_OF(known_methods); it++)
        if (it->class_start[0] == name[0] && starts_with(name, it->class_start) &&
            strstr(name, it->member_start) != NULL)
            return it;
    return NULL;
}

bool known_to_throw(const char *name)
{
    // F#'s failwithf gives back a function, which throws once it has its arguments.
    if (starts_with(name, "Microsoft.FSharp.Core.PrintfModule:PrintFormatToStringThenFail["))
        return true;
    const char *member = starts_with(name, "System.") ? strstr(name, "ThrowHelper:Throw") : NULL;
    return member != NULL && !starts_with(member, "ThrowHelper:ThrowIf") &&
           !starts_with(member, "ThrowHelper:ThrowFor");
}

bool is_framework_name(const char *name)
{
    static const char *const starts[] = {"System.",          "Microsoft.AspNetCore.", "Microsoft.Extensions.",
                                         "Microsoft.Win32.", "Microsoft.VisualBasic", "Microsoft.FSharp.",
                                         "FSharp.Core"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (starts_with(name, starts[i]))
            return true;
    return false;
}

bool name_tells_of(const char *name, enum purpose purpose)
{
    static const char *const words[][28] = {
        [PURPOSE_LOOKUP] = {"Get", "Contains", "Find", "Look", "Has", "Exists"},
        [PURPOSE_INSERTION] = {"Add", "Set", "Put", "Insert", "Store", "Cache", "Register"},
        [PURPOSE_CLEARING] = {"Clear"},
        [PURPOSE_SLOT] = {"GetValueRef"},
        [PURPOSE_MEASURE] = {"Len",         "Count",     "Capacity", "Size",        "Used",       "Remain",
                             "Avail",       "Free",      "Full",     "Empty",       "Null",       "HasValue",
                             "IsDefault",   "TryFormat", "TryCopy",  "TryWrite",    "TryEncode",  "TryGetBytes",
                             "TryGetChars", "IsNone",    "IsSome",   "IsValueNone", "IsValueSome"},
        [PURPOSE_SUCCESS] = {"TryParse", "IsCompleted"},
        [PURPOSE_GIVING_UP] = {"IsCancellationRequested"},
    };
    const char *at = strchrnul(name, ':');
    while (*at != '\0' && *++at != '(' && *at != '[') {
        bool starts_word = isupper((unsigned char)*at) || !isalpha((unsigned char)at[-1]);
        for (const char *const *word = words[purpose]; starts_word && *word != NULL; word++)
            if (**word == toupper((unsigned char)*at) && strncasecmp(at, *word, strlen(*word)) == 0)
                return true;
    }
    return false;
}
