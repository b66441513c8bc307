// A start-up hook that holds the exit up until the thread that compiles in the background has ended. With
// DOTNET_TC_BackgroundWorkerTimeoutMs=0 that is as soon as it has no work.
using System;
using System.Runtime.InteropServices;

static class StartupHook
{
    [DllImport("libc")]
    static extern int system(string command);

    // A shell does the waiting, since managed code would itself get hot.
    public static void Initialize() => AppDomain.CurrentDomain.ProcessExit +=
        (_, _) => system("while grep -qs '^.NET Tiered' /proc/$PPID/task/*/comm; do sleep 0.02; done");
}
