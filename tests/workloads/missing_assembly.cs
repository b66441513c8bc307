// The runtime throws through the JIT when it needs an assembly that is not there. Each attempt to load it is printed,
// so the output also shows whether anything asked the runtime for more than the JIT did.
using System;
using System.IO;
using System.Runtime.CompilerServices;
using Absent;

static class MissingAssembly
{
    const MethodImplOptions Optimized = MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int CallsIt(bool wanted) => wanted ? Widget.Count() : 0;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int HasLocal(bool wanted)
    {
        Size size = default;
        size.Width = wanted ? 1 : 0;
        return size.Width + size.Height;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static int Inlinee() => Widget.Count();

    // The attempt to inline fails, and the compile goes on.
    [MethodImpl(Optimized)]
    static int InlinesIt(bool wanted) => wanted ? Inlinee() : 7;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Callee(Widget widget) => widget == null ? 8 : 0;

    // Compiling this needs no Widget, but spelling its callee's name does.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int PassesIt(bool wanted) => wanted ? Callee(null) : 9;

    [MethodImpl(Optimized)]
    static int PassesItOptimized(bool wanted) => wanted ? Callee(null) : 10;

    static void Try(string name, Func<bool, int> method)
    {
        try
        {
            Console.WriteLine($"{name} {method(false)}");
        }
        catch (FileNotFoundException)
        {
            Console.WriteLine($"{name} FileNotFoundException");
        }
    }

    static void Main()
    {
        AppDomain.CurrentDomain.AssemblyResolve += (_, request) =>
        {
            Console.WriteLine($"AssemblyResolve {request.Name.Split(',')[0]}");
            return null;
        };
        Try(nameof(PassesIt), PassesIt);
        Try(nameof(PassesItOptimized), PassesItOptimized);
        Try(nameof(InlinesIt), InlinesIt);
        Try(nameof(CallsIt), CallsIt);
        Try(nameof(HasLocal), HasLocal);
    }
}
