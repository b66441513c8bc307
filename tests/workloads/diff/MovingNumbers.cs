// Code with numbers that differ from run to run, and one that differs between its two builds.
using System;
using System.Runtime.CompilerServices;

static class Numbers
{
    public static readonly int Seed = Random.Shared.Next(1 << 24, int.MaxValue);
    public static readonly long WideSeed = Random.Shared.NextInt64(1L << 56, long.MaxValue);
}

static class MovingNumbers
{
#if LONGER
    const long Step = 20_000_000_001;
#else
    const long Step = 10_000_000_001;
#endif
    static int calls;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Guarded(int value)
    {
        Span<char> digits = stackalloc char[16];
        return value.TryFormat(digits, out int length) ? length : 0;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Seeded(int value) => (value ^ Numbers.Seed) + Numbers.WideSeed + calls++;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Func<int, int> Delegate() => Guarded;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Advance(long ticks) => ticks + Step;

    static void Main()
    {
        RuntimeHelpers.RunClassConstructor(typeof(Numbers).TypeHandle);
        Advance(Seeded(Delegate()(12345)));
    }
}
