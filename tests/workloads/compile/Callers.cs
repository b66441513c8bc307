// Calls that stay calls, of every kind. Whatever runs here makes the file "ran".
using System;
using System.Buffers;
using System.Collections.Generic;
using System.IO;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

namespace Callers;

public record struct Point(int X, int Y);

public interface IWeighed
{
    int Weight();

    int Beside<TOther>(TOther other);
}

public struct Parcel<T> : IWeighed
{
    public T Content;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public int Weight() => Content.GetHashCode();

    [MethodImpl(MethodImplOptions.NoInlining)]
    public int Beside<TOther>(TOther other) => other.GetHashCode();
}

public static class Own
{
    public static readonly int Seed = File.Create("ran").ReadByte();

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Hash<T>(T value) => value.GetHashCode() + Seed;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Weigh<T>(T parcel) where T : IWeighed => parcel.Weight();

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Plain(int value) => Called.Steps.Second(value);
}

public static class Entry
{
    public static int Generic(Point point, string text) => Own.Hash(point) + Own.Hash(text);

    public static int Constrained(Parcel<string> parcel) => Own.Weigh(parcel) + parcel.Weight();

    public static int Boxed(Parcel<Point> parcel) => ((IWeighed)parcel).Weight();

    // .NET 11 calls a stub here.
    public static int Virtual(Parcel<string> parcel)
    {
        IWeighed boxed = parcel;
        GC.KeepAlive(boxed);
        return boxed.Beside("");
    }

    public static bool Lookup(Dictionary<Point, int> table) => table.TryGetValue(default, out _);

    public static async Task<int> Later(Task<int> task) => await task + 1;

    // In .NET 11 this leads to a runtime-async method, which is a thunk and a body.
    public static Task Copy(Stream from, Stream to) => new BufferedStream(from).CopyToAsync(to, 1, default);

    public static int Chain(int value) => Called.Steps.First(value) + Called.Steps.Inlined(value) + Own.Plain(value);

    public static int Flagged(int value) => Called.Steps.Unoptimized(value) + Called.Steps.Guarded(value);

    // The driver has run both of these.
    public static string Shared(string text) => text.Substring(1) + Path.GetDirectoryName(text);

    public static int Refuse(int value) =>
        value < 0 ? throw new Called.Refusal() : value == 0 ? Called.Steps.Fail() : Called.ThrowHelper.Check(value);

    public static void Pool() => ArrayPool<byte>.Shared.Return(ArrayPool<byte>.Shared.Rent(1));
}
