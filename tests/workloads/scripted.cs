// Does what its arguments say, one step each, so that a test can put a recorded process in any state.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

static unsafe class Scripted
{
    [DllImport("libc")] static extern int dup2(int from, int to);
    [DllImport("libc")] static extern int fork();
    [DllImport("libc")] static extern int waitpid(int child, int* status, int options);
    [DllImport("libc")] static extern void _exit(int status);
    [DllImport("libc")] static extern nint strlen(nint text);

    static void Compile(string name)
    {
        var method = new DynamicMethod(name, typeof(int), []);
        ILGenerator il = method.GetILGenerator();
        il.Emit(OpCodes.Ldc_I4, name.Length);
        il.Emit(OpCodes.Ret);
        method.CreateDelegate<Func<int>>()();
    }

    // Puts a file of the program's own under the number of the recorder's descriptor.
    static void TakeDescriptor(string path)
    {
        using var own = File.OpenHandle(path, FileMode.Create, FileAccess.Write);
        string link = Directory.GetFiles("/proc/self/fd").Single(
            entry => new FileInfo(entry).LinkTarget?.EndsWith(".mc", StringComparison.Ordinal) == true);
        dup2((int)own.DangerousGetHandle(), int.Parse(Path.GetFileName(link)));
    }

    static void CompileInChild(string name)
    {
        int child = fork(), status;
        if (child == 0)
        {
            Compile(name);
            _exit(0);
        }
        waitpid(child, &status, 0);
        Console.WriteLine($"child {status}");
    }

    static void CompileForEver()
    {
        for (int thread = 0; thread < 32; thread++)
        {
            new Thread(id =>
            {
                for (int number = 0;; number++)
                {
                    Compile($"Endless{id}_{number}");
                    Console.WriteLine($"Endless{id}_{number}");
                }
            }).Start(thread);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Divide(string text, int divisor) => text.Length / divisor;

    static void CatchFault(string text)
    {
        try
        {
            Divide(text, 0);
        }
        catch (SystemException exception)
        {
            Console.WriteLine(exception.GetType().Name);
        }
    }

    static void Main(string[] steps)
    {
        foreach (string step in steps)
        {
            string[] words = step.Split('=', 2);
            string value = words[^1];
            switch (words[0])
            {
                case "compile": Compile(value); break;
                case "say": Console.WriteLine(value); break;
                case "pid": Console.WriteLine(Environment.ProcessId); break;
                case "variable": Console.WriteLine(Environment.GetEnvironmentVariable(value) ?? "unset"); break;
                case "read": Console.ReadLine(); break;
                case "take-descriptor": TakeDescriptor(value); break;
                case "fork": CompileInChild(value); break;
                case "shell": Process.Start("sh", ["-c", value]).WaitForExit(); break;
                case "endless": CompileForEver(); break;
                case "managed-faults": CatchFault(null); CatchFault(""); break;
                case "native-fault": strlen(8); break;
                case "exit": Environment.Exit(int.Parse(value)); break;
                case "ignore": break;
                default: throw new ArgumentException(step);
            }
        }
    }
}
