// Spends CPU time at single sites. The arguments are the milliseconds of allocating, casting, adding and dividing.
using System;
using System.Runtime.CompilerServices;

static class Costs
{
    const int Rounds = 20_000;

    static readonly object Shapes = new string[1];
    static readonly long[] Table = new long[61];
    static int[] kept;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Work(int allocations, int casts, int steps, object shapes)
    {
        long sum = 0;
        int[] last = null;
        for (int i = 0; i < allocations; i++)
            last = new int[1000 + (i & 1)]; // allocation
        kept = last;
        for (int i = 0; i < casts; i++)
            sum += (i < 0 ? last : shapes) is IComparable[] ? 1 : 0; // cast
        for (int i = 0; i < steps; i++)
#if AFTER
            sum = (sum ^ (sum >> 27)) * 6364136223846793005 + 1;
#else
            sum = (sum ^ (sum >> 29)) * 6364136223846793005 + 1; // arithmetic
#endif
        return sum;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Divide(long[] table, long radix)
    {
        long at = 1;
        for (int i = 0; i < Rounds; i++)
        {
            long slot = (at + i) % radix; // division
            at = table[slot];
        }
        return at;
    }

    static void Repeat(string milliseconds, Action action)
    {
        for (Turn turn = new(int.Parse(milliseconds)); turn.Lasts();)
            action();
    }

    static void Main(string[] arguments)
    {
        for (int i = 0; i < Table.Length; i++)
            Table[i] = i * 0x9E3779B97F4AL;
        Repeat(arguments[0], () => Work(Rounds, 0, 0, Shapes));
        Repeat(arguments[1], () => Work(0, 10 * Rounds, 0, Shapes));
        Repeat(arguments[2], () => Work(0, 0, 10 * Rounds, Shapes));
        Repeat(arguments[3], () => Divide(Table, Table.Length));
    }
}
