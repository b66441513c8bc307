// Spends the same CPU time under each kind of frame. The argument is the milliseconds for each.
using System;
using System.Diagnostics;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

static unsafe class Stacks
{
    interface IShape
    {
        int Sides();
    }

    sealed class Triangle : IShape
    {
        public int Sides() => 3;
    }

    sealed class Square : IShape
    {
        public int Sides() => 4;
    }

    static readonly byte[] Bytes = new byte[1 << 20];
    static readonly object[] Objects = new object[1000];
    static readonly IShape[] Shapes = [new Triangle(), new Square()];
    static readonly BigInteger Number = BigInteger.Pow(3, 5000);

    [DllImport("libc")] static extern nint memset(byte[] bytes, int value, nint size);
    [DllImport("libc")] static extern void qsort(byte[] items, nint count, nint size, delegate* unmanaged<byte*, byte*, int> compare);
    [DllImport("jitrr-shim")] static extern int jitrr_sample_start();
    [DllImport("jitrr-shim")] static extern int jitrr_sample_stop();

    [MethodImpl(NoInlining)]
    static int Spin(int x)
    {
        for (int i = 0; i < 2000; i++)
            x = (x ^ (x >> 13)) * 1664525 + 1;
        return x;
    }

    // With no branch and one call, these have no frame pointer on x64.
    [MethodImpl(NoInlining)] static int Inner(int x) => Spin(x) + x;
    [MethodImpl(NoInlining)] static int Outer(int x) => Inner(x) + 1;
    [MethodImpl(NoInlining)] static int Tiny(int x) => x + 1;
    [MethodImpl(NoInlining)] static int Pushes(int x, int y, int z) => Tiny(x) + y + z;

    [MethodImpl(NoInlining)]
    static int Frameless(int x) => Outer(x) + 1;

    // Most of its samples fall in prologs and epilogs.
    [MethodImpl(NoInlining)]
    static int ShortCalls(int x)
    {
        for (int i = 0; i < 5000; i++)
            x = Pushes(x, i, i);
        return x;
    }

    [MethodImpl(NoInlining)]
    static int Native(int x) => (int)memset(Bytes, x, Bytes.Length);

    [UnmanagedCallersOnly]
    static int Compare(byte* left, byte* right) => *left - *right;

    [MethodImpl(NoInlining)]
    static int CalledBack(int x)
    {
        qsort(Bytes, 2000, 1, &Compare);
        return x;
    }

    [MethodImpl(NoInlining)]
    static int Precompiled(int x) => (Number * Number).Sign + x;

    [MethodImpl(NoInlining)]
    static int Clock(int x)
    {
        for (int i = 0; i < 2000; i++)
            x += (int)Stopwatch.GetTimestamp();
        return x;
    }

    // Write barriers, checks of stores and dispatch stubs.
    [MethodImpl(NoInlining)]
    static int Stubs(int x)
    {
        for (int i = 0; i < 5000; i++)
        {
            Objects[i % 1000] = Shapes[i & 1];
            x += Shapes[i & 1].Sides();
        }
        return x;
    }

    [MethodImpl(NoInlining)]
    static int Collects(int x)
    {
        for (int i = 0; i < 1000; i++)
            Objects[i] = new byte[500];
        return x;
    }

    [MethodImpl(NoInlining)]
    static int Throw(int x) => throw new InvalidOperationException();

    [MethodImpl(NoInlining)]
    static int Catches(int x)
    {
        try
        {
            return Throw(x) + 1;
        }
        catch (InvalidOperationException)
        {
            return Spin(Spin(Spin(x)));
        }
    }

    [MethodImpl(NoInlining)]
    static int LengthOf(string text) => text.Length;

    [MethodImpl(NoInlining)]
    static int Faults(int x)
    {
        try
        {
            return LengthOf(null) + 1;
        }
        catch (NullReferenceException)
        {
            return x;
        }
    }

    [MethodImpl(NoInlining)] static int Even(int depth) => depth == 0 ? Spin(depth) + 1 : Odd(depth - 1) + 1;
    [MethodImpl(NoInlining)] static int Odd(int depth) => Even(depth - 1) + 1;

    [MethodImpl(NoInlining)]
    static int Recurs(int x) => Even(20) + x;

    [MethodImpl(NoInlining)]
    static int Litter(int depth) => depth == 0 ? 0 : Litter(depth - 1) + 1;

    // Its frame is full of the return addresses that Litter left.
    [MethodImpl(NoInlining), SkipLocalsInit]
    static int Roomy(int size)
    {
        byte* room = stackalloc byte[size];
        return Spin(room[size / 2]) + 1;
    }

    [MethodImpl(NoInlining)]
    static int Littered(int x) => Litter(100) + Roomy(1000 + (x & 16));

    // With tiering, the loop goes on in a body that takes over the frame.
    [MethodImpl(NoInlining)]
    static int Replaced(int x)
    {
        for (int i = 0; i < 200_000; i++)
            x = i % 1000 == 0 ? Spin(x) : x * 31 + i;
        return x;
    }

    [MethodImpl(NoInlining | NoOptimization)]
    static void Repeat(int milliseconds, delegate*<int, int> root)
    {
        for (Turn turn = new(milliseconds); turn.Lasts();)
            for (int i = 0; i < 10; i++)
                root(i);
    }

    static void Main(string[] arguments)
    {
        // Half of the time of a fault is on the signal stack, which is not walked.
        delegate*<int, int>[] roots =
        [
            &Frameless, &ShortCalls, &Native, &CalledBack, &Precompiled, &Clock, &Stubs, &Collects, &Catches,
            &Recurs, &Littered, &Replaced, &Faults, &Faults, &Faults,
        ];
        foreach (delegate*<int, int> root in roots)
            root(0);
        jitrr_sample_start();
        foreach (delegate*<int, int> root in roots)
            Repeat(int.Parse(arguments[0]), root);
        jitrr_sample_stop();
    }
}
