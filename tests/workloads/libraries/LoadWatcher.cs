// A start-up hook that writes a line to the file that LOAD_LOG names for each assembly loaded or not found.
using System;
using System.IO;

static class StartupHook
{
    public static void Initialize()
    {
        var log = TextWriter.Synchronized(new StreamWriter(Environment.GetEnvironmentVariable("LOAD_LOG")) { AutoFlush = true });
        log.WriteLine("started");
        AppDomain.CurrentDomain.AssemblyLoad += (_, loaded) => log.WriteLine("load " + loaded.LoadedAssembly.FullName);
        AppDomain.CurrentDomain.AssemblyResolve += (_, request) =>
        {
            log.WriteLine("resolve " + request.Name);
            return null;
        };
    }
}
