// Each cost that is no call or allocation, and beside it code that looks alike and has none.
// A comment at the end of a line names the sites that the line has: after "jit:" only in the runtime's code, and after
// "r2r:" only in ReadyToRun code.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

public interface IShape { }

public class Open { }

public sealed class Closed { }

public struct Big
{
    public long A, B, C, D, E, F, G, H, I, J;
}

public struct Small
{
    public long A, B, C;
}

public unsafe struct Huge
{
    public fixed long Items[128];
}

public struct Linked
{
    public object First, Second;
    public long A, B, C, D;
}

public static class Late
{
    public static int Count;
    public static object Name;

    static Late() => Count = 1;
}

public class Shared<T>
{
    public static int Count;

    public Type LookUp() => typeof(List<T>[]); // generic_lookup

    public int SharedStatic() => Count; // class_init, generic_lookup
}

public unsafe class Costs
{
    object field;
    public Big big;
    public Linked linked;
    int count;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Use(Span<byte> bytes) => bytes.Length;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Use(byte* bytes) => 0;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Use<T>(ref T value) => 0;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Take(Big value) => 0;

    public static bool IsOpen(object o) => o is Open; // cast

    public static Open ToOpen(object o) => (Open)o; // cast

    public static bool IsShape(object o) => o is IShape; // cast

    public static bool IsArray(object o) => o is Open[]; // cast

    public static bool IsClosed(object o) => o is Closed; // r2r: cast

    public static Closed ToClosed(object o) => (Closed)o; // r2r: cast

    public static int Unbox(object o) => (int)o;

    public static void StoreOpen(Open[] all, Open one) => all[0] = one; // store_check

    public static ref Open AddressOpen(Open[] all) => ref all[0]; // store_check

    public static void StoreClosed(Closed[] all, Closed one) => all[0] = one; // range_check, write_barrier

    public void StoreField(object o) => field = o; // write_barrier

    public static void StoreThrough(ref object to, object o) => to = o; // write_barrier

    public void StoreNull() => field = null;

    public static int ReadLate() => Late.Count; // class_init

    public static object ReadLateObject() => Late.Name; // class_init

    [ThreadStatic]
    public static int own;

    public static int ReadOwn() => own; // r2r: class_init

    public static int Divide(int a, int b) => a / b; // division

    public static ulong Remainder(ulong a, ulong b) => a % b; // division

    public static int DivideByConstant(int a) => a / 58;

    public static double DivideReal(double a, double b) => a / b;

    public void CopyBig(ref Big to) => to = big; // struct_copy 80

    public int PassBig() => Take(big) + 1; // struct_copy 80

    public static void CopyHuge(ref Huge to, ref Huge from) => to = from; // struct_copy 1024

    public void CopyLinked(ref Linked to) => to = linked; // struct_copy 48, write_barrier

    public static void CopySmall(ref Small to, ref Small from) => to = from;

    public static void ClearBig(ref Big to) => to = default; // zeroing 80

    public static void ClearHuge(ref Huge to) => to = default; // zeroing 1024

    public static void ClearLinked(ref Linked to) => to = default; // zeroing 48

    public static void ClearSmall(ref Small to) => to = default;

    public static int Scratch()
    {
        byte* bytes = stackalloc byte[1024]; // zeroing 1024
        return Use(bytes);
    }

    public static int ScratchShort()
    {
        byte* bytes = stackalloc byte[64]; // zeroing 64
        return Use(bytes);
    }

    public static int ScratchAny(int size)
    {
        byte* bytes = stackalloc byte[size]; // zeroing
        return Use(bytes);
    }

    [SkipLocalsInit]
    public static int ScratchRaw()
    {
        byte* bytes = stackalloc byte[1024];
        return Use(bytes);
    }

    [SkipLocalsInit]
    public static int ScratchRawAny(int size)
    {
        byte* bytes = stackalloc byte[size];
        return Use(bytes);
    }

    public static int LocalBig()
    {
        Big local = default; // zeroing 80
        return Use(ref local);
    }

    public static int LocalHuge()
    {
        Huge local = default; // zeroing 1024
        return Use(ref local);
    }

    public static void Vectors(int* to, int* from) =>
        *(System.Numerics.Vector<int>*)to = *(System.Numerics.Vector<int>*)from;

    public void Locked()
    {
        lock (field) // lock
            count++;
    }

    [MethodImpl(MethodImplOptions.Synchronized)]
    public void Synchronized() => count++; // lock

    public static int Tail(Span<byte> bytes, int at) => Use(bytes.Slice(at)); // jit: range_check

    public static int Middle(string text, int at, int size) => text.AsSpan(at, size).Length; // jit: range_check

    public static int Item(List<int> list, int at) => list[at]; // jit: range_check

    [MethodImpl(MethodImplOptions.NoOptimization)]
    public static int Plain(int a) => a + 1; // unoptimized
}

public static class Loops
{
    public static int Cloned(int[] numbers, int[] divisors, int count, int mask)
    {
        int sum = 0;
        for (int i = 0; i < count; i++)
            sum += numbers[i] / divisors[i ^ mask];
        return sum;
    }

    public static int Successive(int[] numbers, int mask)
    {
        int sum = 0;
        for (int i = 0; i < mask; i++)
            sum += numbers[i ^ mask];
        for (int i = 0; i < mask; i++)
            sum += numbers[i ^ mask];
        return sum;
    }

    public static void Stores(Exception[] errors, Link link)
    {
        (link.A, link.B, link.C) = (errors, errors, errors);
        foreach (Exception error in errors)
            link.A = error;
    }

    public class Link
    {
        public object A, B, C;
    }
}
