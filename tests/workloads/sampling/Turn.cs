// A stretch of CPU time, so that neither the load nor the processor changes a share.
using System;
using System.Runtime.InteropServices;

struct Turn(int milliseconds)
{
    readonly long end = clock() + 1000L * milliseconds;
    long tick;

    [DllImport("libc")]
    static extern long clock();

    // Linux may switch threads whenever one reads its CPU clock, and then no tick need find it running. So this reads
    // that clock only once a tick.
    public bool Lasts()
    {
        long before = tick;
        tick = Environment.TickCount64;
        return tick == before || clock() < end;
    }
}
