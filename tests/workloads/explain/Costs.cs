// Each cost that is no call or allocation, and beside it code that looks alike and has none.
// A comment at the end of a line names the sites that the line has.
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

    static Late() => Count = Environment.ProcessorCount;
}

public class Shared<T>
{
    public static int Count;

    public Type LookUp() => typeof(List<T>[]); // generic_lookup

    public int SharedStatic() => Count;
}

public unsafe class Costs
{
    object field;
    Big big;
    Linked linked;
    int count;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Use(Span<byte> bytes) => bytes.Length;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Use<T>(ref T value) => 0;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Take(Big value) => 0;

    public static bool IsOpen(object o) => o is Open; // cast

    public static Open ToOpen(object o) => (Open)o; // cast

    public static bool IsShape(object o) => o is IShape; // cast

    public static bool IsArray(object o) => o is Open[]; // cast

    public static bool IsClosed(object o) => o is Closed;

    public static Closed ToClosed(object o) => (Closed)o;

    public static int Unbox(object o) => (int)o;

    public static void StoreOpen(Open[] all, Open one) => all[0] = one; // store_check

    public static ref Open AddressOpen(Open[] all) => ref all[0]; // store_check

    public static void StoreClosed(Closed[] all, Closed one) => all[0] = one; // write_barrier

    public void StoreField(object o) => field = o; // write_barrier

    public static void StoreThrough(ref object to, object o) => to = o; // write_barrier

    public void StoreNull() => field = null;

    public static int ReadLate() => Late.Count; // class_init

    public static object ReadLateObject() => Late.Name; // class_init

    [ThreadStatic]
    static int own;

    public static int ReadOwn() => own;

    public static int Divide(int a, int b) => a / b; // division

    public static ulong Remainder(ulong a, ulong b) => a % b; // division

    public static int DivideByConstant(int a) => a / 58;

    public static double DivideReal(double a, double b) => a / b;

    public void CopyBig(ref Big to) => to = big; // struct_copy 80

    public int PassBig() => Take(big) + 1; // struct_copy 80

    public static void CopyHuge(ref Huge to, ref Huge from) => to = from; // struct_copy 1024

    public void CopyLinked(ref Linked to) => to = linked; // struct_copy 48

    public static void CopySmall(ref Small to, ref Small from) => to = from;

    public static void ClearBig(ref Big to) => to = default; // zeroing 80

    public static void ClearHuge(ref Huge to) => to = default; // zeroing 1024

    public static void ClearLinked(ref Linked to) => to = default; // zeroing 48

    public static void ClearSmall(ref Small to) => to = default;

    public static int Scratch() => Use(stackalloc byte[1024]); // zeroing 1024

    public static int ScratchShort() => Use(stackalloc byte[64]); // zeroing 64

    public static int ScratchAny(int size) => Use(stackalloc byte[size]); // zeroing

    [SkipLocalsInit]
    public static int ScratchRaw() => Use(stackalloc byte[1024]);

    [SkipLocalsInit]
    public static int ScratchRawAny(int size) => Use(stackalloc byte[size]);

    public static int LocalBig()
    {
        Big local = default;
        return Use(ref local);
    }

    public static int LocalHuge()
    {
        Huge local = default;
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

    public static int Tail(Span<byte> bytes, int at) => Use(bytes.Slice(at)); // range_check

    public static int Middle(string text, int at, int size) => text.AsSpan(at, size).Length; // range_check

    public static int Item(List<int> list, int at) => list[at]; // range_check

    [MethodImpl(MethodImplOptions.NoOptimization)]
    public static int Plain(int a) => a + 1; // unoptimized
}
