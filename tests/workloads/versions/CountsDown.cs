// A later release of .NET 9 mends the condition under which this loop runs without range checks.
using System;
using System.Runtime.CompilerServices;

static class CountsDown
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Sum(int[] values, int start)
    {
        int sum = 0;
        for (int index = start; index > 0; index--)
            sum += values[index];
        return sum;
    }

    static void Main() => Console.WriteLine(Sum(new[] { 1, 2, 3 }, 2));
}
