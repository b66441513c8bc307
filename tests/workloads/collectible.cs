// Loads itself into a collectible context and unloads it, again and again, so that handles and addresses are reused.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

static class Plugin<T>
{
    static readonly List<T> seen = [];
    static int calls;

    [ThreadStatic]
    static int depth;

    public static int Run(T value)
    {
        seen.Add(value);
        return ++calls + ++depth + seen.Count + $"{typeof(T).Name} {value}".Length;
    }
}

static class Collectible
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference RunInNewContext<T>(T value)
    {
        var context = new AssemblyLoadContext("plugin", isCollectible: true);
        Type plugin = context.LoadFromAssemblyPath(typeof(Collectible).Assembly.Location).GetType("Plugin`1");
        Console.WriteLine(plugin.MakeGenericType(typeof(T)).GetMethod("Run").CreateDelegate<Func<T, int>>()(value));
        context.Unload();
        return new WeakReference(context, trackResurrection: true);
    }

    static void AwaitUnloading(WeakReference context)
    {
        for (int attempt = 0; context.IsAlive; attempt++)
        {
            if (attempt == 1000)
                throw new InvalidOperationException("The context was never unloaded.");
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }

    static void Main()
    {
        AwaitUnloading(RunInNewContext(1));
        AwaitUnloading(RunInNewContext("two"));
        AwaitUnloading(RunInNewContext(3.5));
        AwaitUnloading(RunInNewContext(4));
        Console.WriteLine("unloaded");
    }
}
