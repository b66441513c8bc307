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

public struct Pair
{
    public object First, Second;
}

public struct Widened
{
    public long A, B, C;
#if AFTER
    public long D;
#endif
}

public struct Referring
{
    public object First;
#if AFTER
    public object Second;
#else
    public long Second;
#endif
}

public static class Inlined
{
#if !AFTER
    [MethodImpl(MethodImplOptions.NoInlining)]
#endif
    public static int Plain(int number) => number + 1;

#if AFTER
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
#else
    [MethodImpl(MethodImplOptions.NoInlining)]
#endif
    public static int Zeroing()
    {
        (Pair, Pair, Pair, Pair) local = default;
        return Use.Local(ref local);
    }
}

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

    public static void MoreBarriers(ref Referring to, ref Referring from) => to = from; // new write_barrier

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

    public static int ZeroesAndInlines(int number)
    {
        Big local = default; // new zeroing
        return Use.Local(ref local) + Inlined.Plain(number);
    }

    public static byte[] OtherArmToo(bool isLarge, byte[] kept)
    {
        if (isLarge)
            return new byte[256];
        return new byte[8]; // new allocation
    }

    public static int TwiceBehindGuard(bool skips)
    {
        if (skips)
            return 0;
        int sum = Use.Array(new byte[8]);
        return sum + Use.Array(new byte[16]); // new allocation
    }
#else
    public static int ZeroesAndInlines(int number) => Inlined.Plain(number);

    public static byte[] OtherArmToo(bool isLarge, byte[] kept)
    {
        if (isLarge)
            return new byte[256];
        return kept;
    }

    public static int TwiceBehindGuard(bool skips)
    {
        int sum = Use.Array(new byte[8]);
        return sum;
    }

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

    public static void CopiesLittleMore(ref Widened to, ref Widened from) => to = from;

#if AFTER
    public void StoresInArms(object first, object second)
    {
        if (first != null)
            item = first;
        else
            item = second;
    }

    public static byte[] AllocatesInArms(bool isLarge)
    {
        if (isLarge)
            return new byte[256];
        return new byte[8];
    }

    public static int DividesInArmsOfLoop(int[] numbers, int divisor)
    {
        int sum = 0;
        foreach (int number in numbers)
        {
            if (number == 0)
                continue;
            if (number < 0)
                sum += Use.Local(ref sum) / divisor;
            else
                sum += number / divisor;
        }
        return sum;
    }

    public static void CopiesWhole(ref Half to, ref Half from) => to = from;

    public static void ZeroesWhole(ref Half to) => to = default;

    public static int InlinesZeroing() => Inlined.Zeroing() + 2;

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
    public void StoresInArms(object first, object second) => item = first ?? second;

    public static byte[] AllocatesInArms(bool isLarge) => new byte[isLarge ? 256 : 8];

    public static int DividesInArmsOfLoop(int[] numbers, int divisor)
    {
        int sum = 0;
        foreach (int number in numbers)
        {
            if (number == 0)
                continue;
            sum += (number < 0 ? Use.Local(ref sum) : number) / divisor;
        }
        return sum;
    }

    public static void CopiesWhole(ref Half to, ref Half from)
    {
        to.A = from.A;
        to.B = from.B;
        to.C = from.C;
        to.D = from.D;
        to.E = from.E;
    }

    public static void ZeroesWhole(ref Half to)
    {
        to.A = 0;
        to.B = 0;
        to.C = 0;
        to.D = 0;
        to.E = 0;
    }

    public static int InlinesZeroing() => Inlined.Zeroing() + 1;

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
