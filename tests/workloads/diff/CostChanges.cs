// Built twice, the second time with AFTER. A comment at the end of a line names the sites that are new on it.
// Nothing in Harmless has a new site.
using System;
using System.Runtime.CompilerServices;

public struct Big
{
    public long A, B, C, D, E, F, G, H, I, J;

    [MethodImpl(MethodImplOptions.NoInlining)]
#if AFTER
    public long Sum() => A + J;
#else
    public readonly long Sum() => A + J;
#endif
}

public struct Half
{
    public long A, B, C, D, E;
}

public struct Halves
{
    public Half First, Second;
}

#if AFTER
public class Node { }

public sealed class Leaf { }

public struct Grown
{
    public Big First, Second;
}
#else
public sealed class Node { }

public class Leaf { }

public struct Grown
{
    public Big First;
}
#endif

public static class Counter
{
    static int next;

#if AFTER
    static Counter() => next = Environment.ProcessorCount;
#endif

    public static int Next() => next++; // new class_init
}

public static class Use
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Bytes(Span<byte> bytes) => bytes.Length;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Array(byte[] bytes) => bytes.Length;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Local<T>(ref T value) => 0;
}

public class Worse
{
    readonly Big big = default;
    readonly object gate = new();
    int count;

    public long Copy() => big.Sum(); // new struct_copy

    public static void CopyMore(ref Grown to, ref Grown from) => to = from; // new struct_copy

    public static int Keep(object[] mixed, Node[] kept)
    {
        int count = 0;
        foreach (object item in mixed)
            if (item is Node node) // new cast
                kept[count++] = node; // new store_check
        return count;
    }

#if AFTER
    uint radix = 58;

    public uint Digit(uint number) => number % radix; // new division

    public void Bump()
    {
        lock (gate) // new lock
            count++;
    }

    public static int Scratch() => Use.Bytes(stackalloc byte[1024]); // new zeroing

    public static int Tail(Span<byte> bytes, int at) => Use.Bytes(bytes.Slice(at)); // new range_check

    public static Type Kind<T>() => typeof(T[][]); // new generic_lookup

    public static void Remember(ref object to, object item) => to = item; // new write_barrier

    public static int Scale(int number)
    {
        if (number < 0) // new zeroing
            throw new ArgumentException($"{number} is below {number + 1}");
        return number * 3;
    }

    public static int IntoLoop(int rounds)
    {
        int sum = 0;
        for (int i = 0; i < rounds; i++)
            sum += Use.Array(new byte[256]); // new allocation
        return sum;
    }

    public static int CheckIntoLoop(int[] numbers, int at)
    {
        int sum = 0;
        for (int i = 0; i < numbers.Length; i++)
            sum += numbers[i ^ at]; // new range_check
        return sum;
    }
#else
    const uint radix = 58;

    public uint Digit(uint number) => number % radix;

    public void Bump() => count++;

    [SkipLocalsInit]
    public static int Scratch() => Use.Bytes(stackalloc byte[1024]);

    public static int Tail(Span<byte> bytes, int at) => Use.Bytes(bytes);

    public static Type Kind<T>() => typeof(int);

    public static void Remember(ref object to, object item) => to = null;

    public static int Scale(int number)
    {
        if (number < 0)
            throw new ArgumentException("too small");
        return number * 3;
    }

    public static int IntoLoop(int rounds)
    {
        int sum = 0;
        var buffer = new byte[256];
        for (int i = 0; i < rounds; i++)
            sum += Use.Array(buffer);
        return sum;
    }

    public static int CheckIntoLoop(int[] numbers, int at)
    {
        int sum = numbers[at];
        for (int i = 0; i < numbers.Length; i++)
            sum += numbers[i];
        return sum;
    }
#endif
}

public class Harmless
{
    object item;

    public static void GainsSealed(Leaf[] leaves, int at, Leaf leaf) => leaves[at] = leaf;

#if AFTER
    public static void SplitsCopy(ref Halves to, ref Halves from)
    {
        to.Second = from.Second;
        to.First = from.First;
    }

    public static void JoinsZeroing(ref Halves to) => to = default;

    public void OtherBarrier(ref object to, object value) => to = value;

    public static int ZeroesLess()
    {
        Half local = default;
        return Use.Local(ref local);
    }

    public static int ZeroesLittleMore()
    {
        (long, long, long, long) local = default;
        return Use.Local(ref local);
    }

    public static int OutOfLoop(int rounds)
    {
        int sum = 0;
        var buffer = new byte[256];
        for (int i = 0; i < rounds; i++)
            sum += Use.Array(buffer);
        return sum;
    }

    public static int SwapsPlaces(int rounds)
    {
        int sum = 0;
        for (int i = 0; i < rounds; i++)
            sum += Use.Array(new byte[8]);
        return sum + Use.Array(new byte[8]);
    }

    public static void IsCloned(ulong value, Span<char> text, ReadOnlySpan<char> symbols, int count)
    {
        for (int at = count - 1; at >= 0; at--, value >>= 5)
            text[at] = symbols[(int)(value & 31)];
    }

    static class Table
    {
        public static readonly int Size = Environment.ProcessorCount;
    }

    public static int ReadsInitializedField() => Table.Size;
#else
    public static void SplitsCopy(ref Halves to, ref Halves from) => to = from;

    public static void JoinsZeroing(ref Halves to)
    {
        to.Second = default;
        to.First = default;
    }

    public void OtherBarrier(ref object to, object value) => item = value;

    public static int ZeroesLess()
    {
        Big local = default;
        return Use.Local(ref local);
    }

    public static int ZeroesLittleMore()
    {
        (long, long, long) local = default;
        return Use.Local(ref local);
    }

    public static int OutOfLoop(int rounds)
    {
        int sum = 0;
        for (int i = 0; i < rounds; i++)
            sum += Use.Array(new byte[256]);
        return sum;
    }

    public static int SwapsPlaces(int rounds)
    {
        int sum = Use.Array(new byte[8]);
        for (int i = 0; i < rounds; i++)
            sum += Use.Array(new byte[8]);
        return sum;
    }

    public static void IsCloned(ulong value, Span<char> text, ReadOnlySpan<char> symbols, int count)
    {
        for (int at = count; at > 0; value >>= 5)
            text[--at] = symbols[(int)(value & 31)];
    }

    public static int ReadsInitializedField() => 4;
#endif
}
