// Spends CPU time in known places. Its argument names the scenario.
using System;
using System.Linq;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

static class Work
{
    // Each kind of work has a body of its own.
    public struct Heavy;
    public struct Light;
    public struct Outside;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static ulong Spin<T>(ulong x)
    {
        for (int i = 0; i < 50_000; i++)
            x = (x ^ (x >> 29)) * 6364136223846793005 + 1;
        return x;
    }

    public static void Repeat(int milliseconds, Action action)
    {
        for (Turn turn = new(milliseconds); turn.Lasts();)
            action();
    }

    public static void For<T>(int milliseconds) => Repeat(milliseconds, () => Spin<T>(1));

    public static void Times<T>(int calls)
    {
        for (int i = 0; i < calls; i++)
            Spin<T>(1);
    }
}

static unsafe class Sampled
{
    const int SIGKILL = 9, SIGPROF = 27, SIG_IGN = 1;

    [DllImport("libc")] static extern int fork();
    [DllImport("libc")] static extern int waitpid(int process, int* status, int options);
    [DllImport("libc")] static extern int execv(string path, string[] arguments);
    [DllImport("libc")] static extern int raise(int signal);
    [DllImport("libc")] static extern nint signal(int signal, nint handler);
    [DllImport("libc")] static extern int sigaction(int signal, int* action, int* earlier);
    [DllImport("libc")] static extern void _exit(int status);
    [DllImport("libc")] static extern nint getrandom(byte[] bytes, nint size, int flags);
    [DllImport("libc")] static extern nint pthread_self();
    [DllImport("libc")] static extern int pthread_getattr_np(nint thread, long* attributes);
    [DllImport("libc")] static extern int pthread_attr_getstack(long* attributes, byte** start, nint* size);
    [DllImport("jitrr-shim")] static extern int jitrr_sample_start();
    [DllImport("jitrr-shim")] static extern int jitrr_sample_stop();

    // The turns are long next to the sampler's interval, so chance has little say.
    static void Ratio()
    {
        for (int round = 0; round < 20; round++)
        {
            Work.Times<Work.Heavy>(1200);
            Work.Times<Work.Light>(400);
        }
    }

    static void Bracket()
    {
        Work.For<Work.Outside>(200);
        Console.WriteLine(jitrr_sample_start());
        Work.For<Work.Heavy>(200);
        Console.WriteLine(jitrr_sample_stop());
        Work.For<Work.Outside>(200);
    }

    static void OnNewThread()
    {
        var thread = new Thread(() => Work.For<Work.Heavy>(400));
        thread.Start();
        thread.Join();
    }

    // Each call stays in the kernel for many ticks.
    static void InKernel()
    {
        var bytes = new byte[32 << 20];
        Work.Repeat(400, () => getrandom(bytes, bytes.Length, 0));
    }

    static void Precompiled()
    {
        var number = System.Numerics.BigInteger.Pow(3, 20_000);
        Work.Repeat(400, () => GC.KeepAlive(number * number));
    }

    // The child must compile nothing, since it shares its code pages with the parent.
    static void ChildsPart(bool isChild)
    {
        int started = jitrr_sample_start();
        Work.Times<Work.Outside>(isChild ? 3000 : 0);
        if (isChild)
            _exit(started);
    }

    static void Fork()
    {
        Marshal.PrelinkAll(typeof(Sampled));
        Work.Times<Work.Outside>(1);
        ChildsPart(false);
        int child = fork(), status;
        ChildsPart(child == 0);
        waitpid(child, &status, 0);
        Console.WriteLine($"child's status {status}");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Delegate RunDynamic(string name, int milliseconds)
    {
        var method = new DynamicMethod(name, null, [typeof(int)]);
        ILGenerator il = method.GetILGenerator();
        Label top = il.DefineLabel();
        il.MarkLabel(top);
        foreach (OpCode code in new[] { OpCodes.Ldarg_0, OpCodes.Ldc_I4_1, OpCodes.Sub, OpCodes.Dup })
            il.Emit(code);
        il.Emit(OpCodes.Starg_S, (byte)0);
        il.Emit(OpCodes.Brtrue, top);
        il.Emit(OpCodes.Ret);
        var countDown = method.CreateDelegate<Action<int>>();
        countDown(1);
        Work.Repeat(milliseconds, () => countDown(1_000_000));
        return countDown;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void RunAndDrop(string name, int milliseconds) => RunDynamic(name, milliseconds);

    static void ReuseCode()
    {
        // It keeps the code heap, which would otherwise be given back whole.
        Delegate anchor = RunDynamic("Anchor", 0);
        foreach (int turn in Enumerable.Range(0, 8))
        {
            RunAndDrop(turn % 2 == 0 ? $"Idle{turn}" : $"Busy{turn}", turn % 2 * 100);
            for (int i = 0; i < 4; i++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }
        GC.KeepAlive(anchor);
    }

    // The IL needs nothing of the runtime, and is emitted once, so nearly all the time is the JIT's.
    static void Compile()
    {
        byte[] step = [0x02, 0x25, 0x5A, 0x17, 0x58, 0x10, 0x00]; // x = x * x + 1
        byte[] body = [.. Enumerable.Repeat(step, 200).SelectMany(bytes => bytes), 0x02, 0x2A];
        Work.Repeat(800, () =>
        {
            var method = new DynamicMethod("Squares", typeof(int), [typeof(int)]);
            DynamicILInfo il = method.GetDynamicILInfo();
            il.SetCode(body, 2);
            il.SetLocalSignature(SignatureHelper.GetLocalVarSigHelper().GetSignature());
            method.CreateDelegate<Func<int, int>>()(1);
        });
    }

    // With an empty heap, a collection is mostly system calls.
    static void Collect()
    {
        var live = new object[200_000];
        for (int i = 0; i < live.Length; i++)
            live[i] = new object();
        Work.Repeat(800, GC.Collect);
        GC.KeepAlive(live);
    }

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    static void Descend(int depth)
    {
        if (depth > 0)
            Descend(depth - 1);
        else
            Work.For<Work.Heavy>(400);
    }

    // It calls nothing, so only a signal needs the room that is left.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void SpinAbove(byte* limit)
    {
        byte here;
        byte* rest = stackalloc byte[(int)(&here - limit)];
        for (int i = 0; i < 2_000_000; i++)
            Volatile.Write(ref *rest, (byte)(Volatile.Read(ref *rest) * 3 + 1));
    }

    // The kernel aligns a signal's frame to 64 bytes.
    static void CreepToTheBrink()
    {
        long* attributes = stackalloc long[16];
        byte* start;
        nint size;
        pthread_getattr_np(pthread_self(), attributes);
        pthread_attr_getstack(attributes, &start, &size);
        SpinAbove(start + (64 << 10));
        Thread.Sleep(150);
        for (int room = 8 << 10; room >= 512; room -= 64)
            SpinAbove(start + room);
        Console.WriteLine("survived");
        Descend(int.MaxValue);
    }

    static void CountMappingsAcrossThreads()
    {
        for (int round = 0; round < 2; round++)
        {
            for (int i = 0; i < 500; i++)
            {
                var thread = new Thread(() => { });
                thread.Start();
                thread.Join();
            }
            Console.WriteLine(System.IO.File.ReadAllLines("/proc/self/maps").Length);
        }
    }

    static void MoveHandlerToAlternateStack()
    {
        const int FlagsAt = 34, SA_ONSTACK = 0x8000000;
        int* action = stackalloc int[38];
        sigaction(SIGPROF, null, action);
        action[FlagsAt] |= SA_ONSTACK;
        sigaction(SIGPROF, action, null);
    }

    static void Main(string[] arguments)
    {
        switch (arguments[0])
        {
            case "ratio": Ratio(); break;
            case "bracket": Bracket(); break;
            case "thread": OnNewThread(); break;
            case "kernel": InKernel(); break;
            case "precompiled": Precompiled(); break;
            case "deep": Descend(200); break;
            case "brink": new Thread(CreepToTheBrink, 256 << 10).Start(); break;
            case "threads": CountMappingsAcrossThreads(); break;
            case "compile": Compile(); break;
            case "collect": Collect(); break;
            case "fork": Fork(); break;
            case "reuse": ReuseCode(); break;
            case "brief":
                Work.For<Work.Heavy>(300);
                Work.For<Work.Light>(100);
                break;
            case "kill":
                Work.For<Work.Heavy>(500);
                raise(SIGKILL);
                break;
            case "exec":
                Work.For<Work.Heavy>(100);
                execv("/bin/sh", ["sh", "-c", "i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done; echo survived", null]);
                break;
            case "take" or "move":
                if (arguments[0] == "take")
                    signal(SIGPROF, SIG_IGN);
                else
                    MoveHandlerToAlternateStack();
                Work.For<Work.Heavy>(200);
                Thread.Sleep(200);
                Work.For<Work.Heavy>(200);
                break;
            default: throw new ArgumentException(arguments[0]);
        }
    }
}
