// Planted:Use makes the JIT read a value of each kind. Most come from the environment, so no literal gives them away.
using System;
using System.Globalization;
using System.Runtime.CompilerServices;

static class Planted
{
    static T Read<T>(string name) where T : IParsable<T> =>
        T.Parse(Environment.GetEnvironmentVariable(name), CultureInfo.InvariantCulture);

    readonly record struct Pair(int Low, int High);

    static readonly Guid Key = Read<Guid>("KEY");
    static readonly double Rate = Read<double>("RATE");
    static readonly double Whole = Read<double>("WHOLE");
    static readonly float Ratio = Read<float>("RATIO");
    static readonly decimal Price = Read<decimal>("PRICE");
    static readonly long Account = Read<long>("ACCOUNT");
    static readonly uint Mask = Read<uint>("MASK");
    static readonly sbyte Tiny = Read<sbyte>("TINY");
    static readonly char Letter = Read<char>("LETTER");
    static readonly Pair Halves = Unsafe.BitCast<long, Pair>(Read<long>("HALVES"));
    static readonly string Word = "plum";
    static ReadOnlySpan<byte> Secret => [0xde, 0xad, 0xbe, 0xef, 0x13, 0x37, 0xc0, 0x0e];

    [MethodImpl(MethodImplOptions.NoInlining)]
    static double Use(Guid key, decimal price, string text, double x) =>
        (key == Key ? Rate * x : Whole * x) + Ratio * (float)x + (price == Price ? Account : Mask) * x + Tiny * x + Letter * x +
        Halves.Low * x + Halves.High * x + Secret[0] + Secret[1] + Secret[2] + Secret[3] + Secret[4] + Secret[5] + Secret[6] + Secret[7] +
        Word[0] + Word[2] + Word.Length + 6.02214076e23 * x + (price == 86753.09m ? 1 : 0) +
        (text == "tab\there \u202e" || text == "0F8FAD5B-D9CB-469F-A165-70867728950E" ? 1 : 0);

    static void Main(string[] args)
    {
        if (Mask != 0)
            Console.WriteLine(Use(default, args.Length, "", args.Length));
    }
}
