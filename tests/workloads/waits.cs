// Has the JIT compile a good deal, then Last, and waits to be killed.
using System;
using System.Runtime.CompilerServices;
using System.Threading;

static class Waits
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Last()
    {
        Console.WriteLine("waiting");
        Thread.Sleep(60_000);
    }

    static void Main()
    {
        Console.Error.WriteLine($"{DateTime.Now} {1.5m}");
        Console.Out.Flush();
        Last();
    }
}
