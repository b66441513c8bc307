// Loads each assembly on its command line in turn, from its file or from memory, calls its Run and unloads it.
using System;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

static class Reloader
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference Run(string path, bool fromMemory)
    {
        var context = new AssemblyLoadContext("plugin", isCollectible: true);
        Assembly assembly = fromMemory ? context.LoadFromStream(new MemoryStream(File.ReadAllBytes(path)))
                                       : context.LoadFromAssemblyPath(path);
        assembly.GetExportedTypes()[0].GetMethod("Run").CreateDelegate<Action<bool>>()(false);
        context.Unload();
        return new WeakReference(context, trackResurrection: true);
    }

    static void Main(string[] paths)
    {
        AppDomain.CurrentDomain.AssemblyResolve += (_, request) =>
        {
            Console.WriteLine($"AssemblyResolve {request.Name}");
            return null;
        };
        for (int i = 0; i < paths.Length; i++)
        {
            WeakReference context = Run(paths[i], fromMemory: i >= paths.Length / 2);
            // Its memory is given back a few collections after it has died.
            for (int after = 0; after < 3; after += context.IsAlive ? 0 : 1)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }
    }
}
