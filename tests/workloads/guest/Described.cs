// Prints what reflection knows of its methods, for the definitions in the notes to be held against.
using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Shop;

enum Size : byte;

unsafe class Crate<T>
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public Span<char> Fill<U>(T item, ref int count, U[] rest) => default;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Overload(Size size, List<Size>[,] grid, int* at, delegate* unmanaged<ref bool, char> pointer) { }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Overload(byte size, List<byte>[,] grid, long* at, delegate*<void> pointer) { }
}

static unsafe class Described
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static object[] Run(int count)
    {
        new Crate<Size>().Fill<string>(default, ref count, null);
        Crate<char>.Overload(default(Size), null, null, null);
        Crate<char>.Overload((byte)1, null, null, null);
        return [new long[count], new Crate<bool>[count], new int[count, count], count, (Size)count];
    }

    static void Main()
    {
        var thread = new Thread(() => Run(1), 512 << 10);
        thread.Start();
        thread.Join();
        MethodInfo fill = typeof(Crate<>).GetMethod("Fill");
        Console.WriteLine($"{Environment.ProcessId} {fill.MetadataToken} {fill.Module.ModuleVersionId}");
    }
}
