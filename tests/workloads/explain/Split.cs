// Two loops that spend their time in two inlined callees, the first 3:1. The arguments are their seconds of CPU time.
using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;

static class Split
{
    const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;
    const ulong Odd = 0x9E3779B97F4A7C15;

    [MethodImpl(Inline)]
    static ulong Heavy(ulong x)
    {
        for (int i = 0; i < 15_000_000; i++)
            x = x * Odd ^ x >> 7; // heavy
        return x;
    }

    [MethodImpl(Inline)]
    static ulong Light(ulong x)
    {
        for (int i = 0; i < 5_000_000; i++)
            x = x * Odd ^ x >> 7; // light
        return x;
    }

    // The turns are longer than the sampler's interval, so chance has little say.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static ulong Loops(ulong x)
    {
        for (int i = 0; i < 2; i++)
        {
            x = Heavy(x);
            x = Light(x);
        }
        return x;
    }

    static double HeavyFormula(double x) => Math.Sqrt(Math.Sqrt(Math.Sqrt(x * x + 2) + 2) + 2);

    static double LightFormula(double x) => Math.Sqrt(x * x + 2);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static double Formulas(double x)
    {
        for (int i = 0; i < 1_000_000; i++)
        {
            x = HeavyFormula(x);
            x = LightFormula(x);
        }
        return x;
    }

    static void Main(string[] arguments)
    {
        double Used() => Process.GetCurrentProcess().TotalProcessorTime.TotalSeconds;
        for (double end = Used() + double.Parse(arguments[0]); Used() < end;)
            Loops(1);
        for (double end = Used() + double.Parse(arguments[1]); Used() < end;)
            Formulas(1);
    }
}
