// Exception handlers of every kind, switch tables, and a frame with a stack guard.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

static class ControlFlow
{
    static int cleanups;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Handlers(int divisor, int[] values)
    {
        try
        {
            try
            {
                return checked(values[divisor] * 1000) / divisor;
            }
            catch (ArithmeticException error) when (error is not OverflowException)
            {
                return -1;
            }
            finally
            {
                cleanups++;
            }
        }
        catch (OverflowException)
        {
            return -2;
        }
        catch (IndexOutOfRangeException)
        {
            return -3;
        }
    }

    // An iterator's finally becomes a fault handler.
    static IEnumerable<int> Steps()
    {
        try
        {
            for (int step = 0; step < 9; step++)
                yield return step;
        }
        finally
        {
            cleanups++;
        }
    }

    // It has every section that a compile can make: code, constant data, and unwind, GC, EH and debug info.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Everything(IEnumerable<int> steps)
    {
        long value = 1;
        foreach (int step in steps)
        {
            switch (step)
            {
                case 0: value += 17; break;
                case 1: value *= 3; break;
                case 2: value ^= 0x55; break;
                case 3: value <<= 2; break;
                case 4: value -= 9; break;
                case 5: value = (long)(value * 1.75); break;
                case 7: value /= 5; break;
                default: value++; break;
            }
        }
        return value;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Keyword(string word) => word switch
    {
        "if" => 1, "else" => 2, "for" => 3, "while" => 4, "switch" => 5, "case" => 6, "try" => 7, "catch" => 8, _ => 0,
    };

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.Synchronized)]
    static int Guarded(int value)
    {
        Span<char> digits = stackalloc char[16];
        return value.TryFormat(digits, out int length) ? length : 0;
    }

    static long Round()
    {
        cleanups = 0;
        int[] values = [5, 6, int.MaxValue];
        long sum = Everything(Steps()) + Keyword("while") + Keyword("goto") + Guarded(12345);
        for (int divisor = 0; divisor < 4; divisor++)
            sum += Handlers(divisor, values);
        return sum + cleanups;
    }

    static void Main() => Console.WriteLine(
        Tiering.RunUntilOptimized(Round, nameof(Handlers), nameof(Everything), nameof(Keyword), nameof(Guarded)));
}
