// Usage: SampledLoop ROUNDS FRAMES RESULTS.json, under jitrr collect --sample=manual.
// Each round times a CPU-bound loop, under that many more frames, with the sampler off, on, and off again.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

static unsafe class SampledLoop
{
    const int Batch = 10_000;
    const double PhaseSeconds = 0.1;

    sealed class Phase(int rounds)
    {
        public readonly long[] Speeds = new long[rounds];
        public long Compiles;
    }

    static readonly delegate* unmanaged<int> Start = Export("jitrr_sample_start");
    static readonly delegate* unmanaged<int> Stop = Export("jitrr_sample_stop");
    static ulong state = 1;
    static long compilesSeen;

    static delegate* unmanaged<int> Export(string name) =>
        (delegate* unmanaged<int>)NativeLibrary.GetExport(NativeLibrary.GetMainProgramHandle(), name);

    // Of the whole process, so the sampler's own thread counts against it and other programs do not.
    [DllImport("libc", EntryPoint = "clock")]
    static extern long CpuMicroseconds();

    [MethodImpl(MethodImplOptions.NoInlining)]
    static ulong Work(ulong x)
    {
        for (int i = 0; i < Batch; i++)
            x = (x ^ (x >> 29)) * 6364136223846793005 + 1;
        return x;
    }

    // The harness is compiled once, so that any compilation in a phase is the loop's or the runtime's.
    [MethodImpl(MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining)]
    static void Measure(Phase phase, int round, double seconds)
    {
        long end = Stopwatch.GetTimestamp() + (long)(seconds * Stopwatch.Frequency);
        long start = CpuMicroseconds(), iterations = 0;
        do
        {
            state = Work(state);
            iterations += Batch;
        } while (Stopwatch.GetTimestamp() < end);
        phase.Speeds[round] = iterations * 1_000_000 / (CpuMicroseconds() - start);
        long compiles = JitInfo.GetCompiledMethodCount();
        phase.Compiles += compiles - compilesSeen;
        compilesSeen = compiles;
    }

    // With the sampler off, until the runtime has had nothing left to compile for a second.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    static void WarmUp()
    {
        var phase = new Phase(1);
        do
        {
            phase.Compiles = 0;
            for (int i = 0; i < 100; i++)
            {
                MeasureUnder(0, phase, 0, 0.005);
                Thread.Sleep(5);
            }
        } while (phase.Compiles > 0);
    }

    // Unoptimised, so that the call is no tail call.
    [MethodImpl(MethodImplOptions.NoOptimization)]
    static void MeasureUnder(int frames, Phase phase, int round, double seconds)
    {
        if (frames > 0)
            MeasureUnder(frames - 1, phase, round, seconds);
        else
            Measure(phase, round, seconds);
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    static void Main(string[] arguments)
    {
        int rounds = int.Parse(arguments[0]), frames = int.Parse(arguments[1]);
        Phase[] phases = [new(rounds), new(rounds), new(rounds)];
        if (Stop() == 0)
            throw new InvalidOperationException("This process has no sampler.");
        WarmUp();
        for (int round = 0; round < rounds; round++)
        {
            MeasureUnder(frames, phases[0], round, PhaseSeconds);
            Start();
            MeasureUnder(frames, phases[1], round, PhaseSeconds);
            Stop();
            MeasureUnder(frames, phases[2], round, PhaseSeconds);
        }
        Save(phases, arguments[2]);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Save(Phase[] phases, string path)
    {
        var objects = phases.Select(p => $$"""{"speeds": [{{string.Join(",", p.Speeds)}}], "compiles": {{p.Compiles}}}""");
        File.WriteAllText(path, $"[{string.Join(",", objects)}]");
    }
}
