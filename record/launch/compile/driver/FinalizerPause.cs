#nullable enable
namespace Jitrr.Driver;

/// <summary>Keeps the finalizer thread waiting: no managed code may run beside a compile. See record/port/pristine.c.</summary>
internal sealed class FinalizerPause : IDisposable
{
    private readonly ManualResetEvent begun = new(false);
    private readonly ManualResetEvent ended = new(false);

    public FinalizerPause()
    {
        DropBlocker();
        GC.Collect();
        begun.WaitOne();
    }

    public void Dispose() => ended.Set();

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void DropBlocker() => _ = new Blocker(this);

    private sealed class Blocker(FinalizerPause pause)
    {
        ~Blocker() => WaitHandle.SignalAndWait(pause.begun, pause.ended);
    }
}
