// Calls into native code and back: inlined frames, marshalling stubs, function pointers and structs by value.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

static unsafe class PInvoke
{
    const MethodImplOptions Optimized = MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining;
    const string Libc = "libc.so.6";

    record struct Division(long Quotient, long Remainder);

    record struct Complex(double Real, double Imaginary);

    delegate int Comparison(int* left, int* right);

    [DllImport(Libc)]
    static extern int abs(int value);

    [DllImport(Libc), SuppressGCTransition]
    static extern int toupper(int letter);

    [DllImport(Libc)]
    static extern Division ldiv(long dividend, long divisor);

    [DllImport("libm.so.6")]
    static extern double cabs(Complex value);

    [DllImport(Libc)]
    static extern nuint strlen([MarshalAs(UnmanagedType.LPUTF8Str)] string text);

    [DllImport(Libc, SetLastError = true)]
    static extern int close(int descriptor);

    [DllImport(Libc)]
    static extern void qsort(int* items, nuint count, nuint size, delegate* unmanaged<int*, int*, int> compare);

    [DllImport(Libc)]
    static extern void qsort([In, Out] int[] items, nuint count, nuint size, Comparison compare);

    [UnmanagedCallersOnly]
    static int Ascending(int* left, int* right) => *left - *right;

    [MethodImpl(Optimized)]
    static long Inlined(int value) => abs(value) + toupper('a') + ldiv(17, 5).Remainder + (long)cabs(new(3, 4));

    [MethodImpl(Optimized)]
    static long ThroughPointer(nint function) => ((delegate* unmanaged<long, long>)function)(-8);

    static long ThroughMarshalledPointer(nint function) => ((delegate* unmanaged<string, long>)function)("64");

    static void Main()
    {
        int error = close(-1) < 0 ? Marshal.GetLastPInvokeError() : 0;
        Console.WriteLine($"{Inlined(-3)} {strlen("größe")} {error}");
        nint libc = NativeLibrary.Load(Libc);
        Console.WriteLine(ThroughPointer(NativeLibrary.GetExport(libc, "labs")));
        Console.WriteLine(ThroughMarshalledPointer(NativeLibrary.GetExport(libc, "atol")));

        int[] items = [3, 1, 2];
        fixed (int* first = items)
            qsort(first, 3, sizeof(int), &Ascending);
        Console.WriteLine(string.Join(' ', items));
        qsort(items, 3, sizeof(int), (left, right) => *right - *left);
        Console.WriteLine(string.Join(' ', items));
    }
}
