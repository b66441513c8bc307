// https://github.com/dotnet/runtime/issues/131716
// A switch of 64 cases and two targets takes the wrong one, at every tier. Default settings.
// Right: "ok", exit 0 (9.0.23, 10.0.12). 10.0.0: WRONG, exit 1. The wrong code is the state machine of Feed:Rows.
using System; using System.Collections.Generic; using System.Threading.Tasks;
static class Feed
{
    static int starts, steps;
    static async Task Step() { await Task.Yield(); if (++steps > 60) { Console.WriteLine("WRONG: the body began again"); Environment.Exit(1); } }

    // 60 awaits and one yield inside a try: the state machine starts with a switch of 64 cases and two targets.
    static async IAsyncEnumerable<int> Rows()
    {
        starts++;
        try
        {
            await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step();
            await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step();
            await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step();
            await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step();
            await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step();
            await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step(); await Step();
            yield return steps;
        }
        finally { GC.KeepAlive(null); }
    }

    static async Task<int> Main()
    {
        int sum = 0;
        await foreach (int row in Rows()) sum += row;
        bool ok = sum == 60 && starts == 1;
        Console.WriteLine(ok ? "ok" : $"WRONG: sum {sum}, starts {starts}");
        return ok ? 0 : 1;
    }
}
