// Every tier: Tier0, instrumented Tier0, OSR, Tier1 with profile data, and methods that skip tiering.
using System;
using System.Linq;
using System.Runtime.CompilerServices;

interface IShape
{
    int Area();
}

sealed class Square(int side) : IShape
{
    public int Area() => side * side;
}

sealed class Triangle(int width, int height) : IShape
{
    public int Area() => width * height / 2;
}

struct Totals
{
    public long Sum, Least, Greatest, Count, Odd, Even;
}

static class Tiers
{
    static long RunOnce() => 42;

    // Called once, so only on-stack replacement can optimise it.
    static long LongLoop()
    {
        long sum = 0;
        for (int i = 0; i < 500_000; i++)
            sum += i % 7 * (i & 3);
        return sum;
    }

    // The profile shows mostly squares, which Tier1 guesses and inlines.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static long TotalArea(IShape[] shapes)
    {
        long total = 0;
        foreach (IShape shape in shapes)
            total += shape.Area();
        return total;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Apply(Func<int, int> function, object value) => value is int number ? function(number) : 0;

    // The struct has too many fields for any promotion but the physical one.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Summarize(int[] values)
    {
        var totals = new Totals { Least = long.MaxValue };
        foreach (int value in values)
        {
            totals.Sum += value;
            totals.Least = Math.Min(totals.Least, value);
            totals.Greatest = Math.Max(totals.Greatest, value);
            totals.Count++;
            totals.Odd += value & 1;
            totals.Even += ~value & 1;
        }
        return totals.Sum / totals.Count + totals.Greatest - totals.Least + totals.Odd * totals.Even;
    }

    // The square does not escape, so it can live on the stack.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static long AreaOfTemporary(int side) => new Square(side).Area();

    // OSR cannot move a frame with stackalloc, so the JIT optimises this at once.
    static long StackInLoop(int size)
    {
        Span<int> cells = stackalloc int[size];
        for (int i = 1; i < cells.Length; i++)
            cells[i] = cells[i - 1] + i;
        return cells[^1];
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    static long AlwaysOptimized(int value) => value * 9L / 5 + 32;

    [MethodImpl(MethodImplOptions.NoOptimization)]
    static long NeverOptimized(int value) => value * 2L;

    static void Main()
    {
        Console.WriteLine($"once {RunOnce()} {LongLoop()} {StackInLoop(20)} {AlwaysOptimized(37)} {NeverOptimized(4)}");
        int[] values = Enumerable.Range(1, 40).ToArray();
        IShape[] shapes = values.Select(IShape (n) => n % 20 == 0 ? new Triangle(n, 3) : new Square(n)).ToArray();
        long hot = Tiering.RunUntilOptimized(
            () => TotalArea(shapes) + Apply(n => n + 1, 7) + Summarize(values) + AreaOfTemporary(6),
            nameof(TotalArea), nameof(Apply), nameof(Summarize), nameof(AreaOfTemporary));
        Console.WriteLine($"hot {hot}");
    }
}
