using System.Diagnostics;
using System.Runtime.CompilerServices;

// Tells a method whether the JIT really optimised it, with no look at the allow list.
static class Probe
{
    // Optimised code inlines this, and its frame is gone. The negation keeps the call from being a tail call.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool CallerIsOptimized() => !CalledByProbe();

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    static bool CalledByProbe() => new StackFrame(1).GetMethod()?.Name == nameof(CallerIsOptimized);
}
