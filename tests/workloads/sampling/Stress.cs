// Everything that a signal could upset, at once: threads, libraries and assemblies that come and go, collections,
// faults, exceptions, sleeps and children.
using System;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using System.Threading;

static class Stress
{
    static volatile bool done;
    static int interrupted;

    // No flag restarts it after a signal.
    [DllImport("libc")]
    static extern int usleep(int microseconds);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int LengthOf(string text) => text.Length;

    static void Fault()
    {
        for (int i = 0; i < 8000; i++)
        {
            try
            {
                LengthOf(null);
            }
            catch (NullReferenceException)
            {
            }
        }
    }

    static void Collect()
    {
        for (int i = 0; i < 40; i++)
        {
            GC.KeepAlive(Enumerable.Range(0, 20_000).Select(n => n.ToString()).ToList());
            GC.Collect();
        }
    }

    static void StartThreads()
    {
        for (int i = 0; i < 20; i++)
            RunAll(() => Thread.SpinWait(100_000), () => Thread.Sleep(1));
    }

    static void StartChildren()
    {
        for (int i = 0; i < 5; i++)
        {
            using var child = Process.Start(new ProcessStartInfo("echo", "child") { RedirectStandardOutput = true });
            string output = child.StandardOutput.ReadToEnd();
            child.WaitForExit();
            if (output != "child\n" || child.ExitCode != 0)
                throw new InvalidOperationException("A child failed.");
        }
    }

    // Stacks are walked through a library that comes and goes.
    static unsafe void LoadAndUnload()
    {
        string path = RuntimeEnvironment.GetRuntimeDirectory() + "libSystem.IO.Compression.Native.so";
        byte* bytes = stackalloc byte[1 << 16];
        for (int i = 0; i < 30; i++)
        {
            nint library = NativeLibrary.Load(path);
            var checksum = (delegate* unmanaged<uint, byte*, int, uint>)NativeLibrary.GetExport(library, "CompressionNative_Crc32");
            for (int j = 0; j < 100; j++)
                checksum(0, bytes, 1 << 16);
            NativeLibrary.Free(library);
        }
    }

    // Deeper than any walk goes.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Descend(int depth)
    {
        try
        {
            return depth > 0 ? Descend(depth - 1) + 1 : throw new InvalidOperationException();
        }
        finally
        {
            Thread.SpinWait(1);
        }
    }

    static void ThrowFromDeep(int times)
    {
        for (int i = 0; i < times; i++)
        {
            try
            {
                Descend(400);
            }
            catch (InvalidOperationException)
            {
            }
        }
    }

    // The memory of their code is used again.
    static void RunCollectibleCopies()
    {
        for (int i = 0; i < 5; i++)
        {
            var context = new AssemblyLoadContext(null, isCollectible: true);
            context.LoadFromAssemblyPath(typeof(Stress).Assembly.Location).GetType(nameof(Stress))
                .GetMethod(nameof(ThrowFromDeep), BindingFlags.Static | BindingFlags.NonPublic).Invoke(null, [2]);
            context.Unload();
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }

    static void RunAll(params ThreadStart[] jobs)
    {
        Thread[] threads = [.. jobs.Select(job => new Thread(job))];
        Array.ForEach(threads, thread => thread.Start());
        Array.ForEach(threads, thread => thread.Join());
    }

    [DllImport("libc")]
    static extern int sigfillset(byte[] set);

    [DllImport("libc")]
    static extern int sigdelset(byte[] set, int signal);

    [DllImport("libc")]
    static extern int pthread_sigmask(int how, byte[] set, byte[] old);

    // The runtime's own signals, for collections and children, interrupt sleeps too. Here only SIGPROF can.
    static void SleepExposed()
    {
        const int SIG_SETMASK = 2, SIGPROF = 27;
        byte[] others = new byte[128], before = new byte[128];
        sigfillset(others);
        sigdelset(others, SIGPROF);
        while (!done)
        {
            pthread_sigmask(SIG_SETMASK, others, before);
            interrupted += usleep(500) != 0 ? 1 : 0;
            pthread_sigmask(SIG_SETMASK, before, null);
        }
    }

    // The main thread sleeps, since the kernel favours it for a signal to the whole process.
    static void Main()
    {
        new Thread(() =>
        {
            RunAll(Fault, Collect, StartThreads, StartChildren, LoadAndUnload, RunCollectibleCopies, () => ThrowFromDeep(10));
            done = true;
        }).Start();
        SleepExposed();
        Console.WriteLine($"{interrupted} sleeps interrupted");
    }
}
