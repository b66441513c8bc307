// Forks while another thread is stopped inside the recorder, which is reading the memory map under its locks.
// The library that stops it must be preloaded.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

static unsafe class ForkWhileNaming
{
    [DllImport("stopper")] static extern void stop_next_reader();
    [DllImport("stopper")] static extern int fork_once_stopped(delegate* unmanaged<void> child);

    [MethodImpl(MethodImplOptions.NoInlining)] static int Fresh(DayOfWeek day) => (int)day;
    [UnmanagedCallersOnly] static void Child() => Fresh(DayOfWeek.Monday);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void UseAnotherAssembly()
    {
        stop_next_reader();
        MeetAnotherAssembly();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void MeetAnotherAssembly() => GC.KeepAlive(new System.Collections.Specialized.BitVector32(1).ToString());

    static void Main()
    {
        Marshal.PrelinkAll(typeof(ForkWhileNaming));
        var thread = new Thread(UseAnotherAssembly);
        thread.Start();
        Console.WriteLine($"child {fork_once_stopped(&Child)}");
        thread.Join();
    }
}
