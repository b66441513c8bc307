// 32 threads compile at once. The argument is the number of methods for each thread, 8 unless given.
using System;
using System.Linq;
using System.Reflection.Emit;
using System.Threading;

static class Threads
{
    const int ThreadCount = 32;

    static int CompileAndCall(int thread, int number)
    {
        var method = new DynamicMethod($"Thread{thread}Method{number}", typeof(int), [typeof(int)]);
        ILGenerator il = method.GetILGenerator();
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Ldc_I4, thread);
        il.Emit(OpCodes.Call, typeof(Math).GetMethod(nameof(Math.Max), [typeof(int), typeof(int)]));
        il.Emit(OpCodes.Ldc_I4, number % 100);
        il.Emit(OpCodes.Add);
        il.Emit(OpCodes.Ret);
        return method.CreateDelegate<Func<int, int>>()(16);
    }

    static void Main(string[] arguments)
    {
        int methodCount = arguments.Length > 0 ? int.Parse(arguments[0]) : 8;
        long total = 0;
        using var start = new Barrier(ThreadCount);
        Thread[] threads = Enumerable.Range(0, ThreadCount).Select(thread => new Thread(() =>
        {
            start.SignalAndWait();
            for (int number = 0; number < methodCount; number++)
                Interlocked.Add(ref total, CompileAndCall(thread, number));
        })).ToArray();
        Array.ForEach(threads, thread => thread.Start());
        Array.ForEach(threads, thread => thread.Join());
        Console.WriteLine(total);
    }
}
