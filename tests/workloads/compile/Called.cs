// What Callers.cs depends on. Whatever runs here makes the file "ran".
using System;
using System.IO;
using System.Runtime.CompilerServices;

namespace Called;

public static class Steps
{
    private static readonly int Seed;

    static Steps() => Seed = File.Create("ran").ReadByte();

    [ModuleInitializer]
    internal static void Initialize() => File.Create("ran");

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int First(int value) => Second(value) + Guarded(value);

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Second(int value) => value > Seed ? Third(value - 1) * 2 : 0;

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int Third(int value) => Second(value) + 3;

    public static int Inlined(int value) => value + 1;

    [MethodImpl(MethodImplOptions.NoOptimization | MethodImplOptions.NoInlining)]
    public static int Unoptimized(int value) => value * 2;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Guarded(int value)
    {
        try
        {
            return 100 / value;
        }
        catch (DivideByZeroException) when (Seed > 0)
        {
            return 1;
        }
        catch (OverflowException)
        {
            return 2;
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Fail() => throw new InvalidOperationException();
}

public sealed class Refusal : InvalidOperationException
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public Refusal()
    {
    }
}

public static class ThrowHelper
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Check(int value) => value < 100 ? value : throw new Refusal();
}
