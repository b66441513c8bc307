using System;
using System.Collections.Concurrent;
using System.Diagnostics.Tracing;
using System.Linq;
using System.Threading;

// Waits for the runtime's own word that a method has its last code, so that no workload depends on timing.
sealed class Tiering : EventListener
{
    const EventKeywords JitKeyword = (EventKeywords)0x10;
    const uint MinOpts = 1, FullOpts = 2, Tier1 = 4;
    const long PatienceMilliseconds = 600_000;

    static readonly ConcurrentDictionary<string, bool> finished = new();

    // Repeats `round` until the methods with these names are at their last tier. They must not have run before, and
    // must not be inlined. Every round has to give the same result.
    public static long RunUntilOptimized(Func<long> round, params string[] methods)
    {
        if (Environment.GetEnvironmentVariable("DOTNET_TieredCompilation") == "0")
            return round();
        using var listener = new Tiering();
        long deadline = Environment.TickCount64 + PatienceMilliseconds;
        long expected = round();
        for (bool last = false; !last; Thread.Sleep(2))
        {
            last = methods.All(finished.ContainsKey);
            if (round() != expected)
                throw new InvalidOperationException("The result changed with the tier.");
            if (Environment.TickCount64 > deadline)
                throw new TimeoutException($"Never optimised: {string.Join(", ", methods.Except(finished.Keys))}");
        }
        return expected;
    }

    protected override void OnEventSourceCreated(EventSource source)
    {
        if (source.Name == "Microsoft-Windows-DotNETRuntime")
            EnableEvents(source, EventLevel.Verbose, JitKeyword);
    }

    protected override void OnEventWritten(EventWrittenEventArgs data)
    {
        if (data.EventName?.StartsWith("MethodLoadVerbose", StringComparison.Ordinal) != true)
            return;
        object Field(string name) => data.Payload[data.PayloadNames.IndexOf(name)];
        bool framework = ((string)Field("MethodNamespace")).StartsWith("System.", StringComparison.Ordinal);
        if (!framework && ((uint)Field("MethodFlags") >> 7 & 7) is MinOpts or FullOpts or Tier1)
            finished[(string)Field("MethodName")] = true;
    }
}
