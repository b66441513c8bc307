// Static fields of every kind. Tier1 reads the readonly ones while it compiles, and folds their values into the code.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

static class Settings
{
    public static readonly int Limit = int.Parse("1234");
    public static readonly double Ratio = Math.Sqrt(6.25);
    public static readonly bool Verbose = Limit < 0;
    public static readonly string Title = "settings";
    public static readonly int[] Table = [2, 3, 5, 7];
    public static readonly Type Kind = typeof(List<int>);
    public static readonly IComparer<string> Order = StringComparer.Ordinal;
    public static readonly Guid Id = new("01020304-0506-0708-090a-0b0c0d0e0f10");
    public static readonly (int Low, string Name) Range = (4, "range");
    public static readonly Vector128<int> Lanes = Vector128.Create(Limit, 2, 3, 4);
    public static readonly object Nothing = null;

    public static ReadOnlySpan<byte> Bytes => [9, 8, 7, 6];
}

static class Late
{
    public static readonly long Value;

    static Late() => Value = 99;
}

static class PerType<T>
{
    public static readonly int NameLength = typeof(T).Name.Length;

    [ThreadStatic]
    public static T Current;
}

static class Statics
{
    static long counter;

    [ThreadStatic]
    static int depth;

    [ThreadStatic]
    static string label;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Numbers(int index) =>
        (Settings.Verbose ? Late.Value : Settings.Limit) + (long)(Settings.Ratio * index) + Settings.Range.Low
        + Settings.Id.GetHashCode() + Vector128.Sum(Settings.Lanes) + Settings.Bytes[1] + Settings.Bytes[index];

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Objects(string text) =>
        Settings.Title.Length + Settings.Title[2] + Settings.Table.Length + Settings.Range.Name.Length
        + (Settings.Kind == typeof(List<int>) ? 1 : 0) + (Settings.Nothing == null ? 1 : 0)
        + Math.Sign(Settings.Order.Compare(text, Settings.Title)) + (text == "literal" ? 1 : 0);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Mutable<T>(T value)
    {
        (counter, depth, label, PerType<T>.Current) = (5, 6, "thread", value);
        return counter + depth + label.Length + PerType<T>.NameLength + (counter < 0 ? Late.Value : 0);
    }

    static void Main()
    {
        long hot = Tiering.RunUntilOptimized(
            () => Numbers(2) + Objects("literal") + Mutable(1) + Mutable("one"),
            nameof(Numbers), nameof(Objects), nameof(Mutable));
        Console.WriteLine($"{hot} {Late.Value}");
    }
}
