// Run it with PIN=48151623. Zanzibar.Strongroom:Unbolt has a name, a literal or a value in each place where a context can.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace Zanzibar;

interface IKeyholder { int Whisper(); }

struct Tumbler : IKeyholder
{
    public int Notches;
    public long Grooves;
    public int Whisper() => Notches ^ 90210417;
}

class Satchel<TLoot>
{
    public class Pouch { public TLoot Trinket; }
    [MethodImpl(MethodImplOptions.NoInlining)] public static Pouch Smuggle<TRoute>(TLoot loot, TRoute[,] route) => new() { Trinket = loot };
}

static class Strongroom
{
    static readonly int Combination = int.Parse(Environment.GetEnvironmentVariable("PIN"));
    static readonly double Tariff = Combination / 4.0;
    static readonly bool Armed = Combination > 0;
    static readonly string Fruit = "kiwi";
    static readonly long[] Ledger = new long[Combination % 100000];
    static ReadOnlySpan<byte> Cipher => "rva-key!"u8;
    static ReadOnlySpan<char> Motto => "open-sesame-now";

    [MethodImpl(MethodImplOptions.NoInlining)] static int Alarm(string text, Type type) => text.Length;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static double Unbolt(string word, int pin, List<Tumbler> tumblers, Span<char> room)
    {
        double total = word == "hunter2" && pin == Combination ? Tariff : 2718.28125;
        if (word.Equals("sw0rd-fish", StringComparison.OrdinalIgnoreCase))
            total += BitConverter.ToInt64(Cipher);
        if (Armed)
            total += Alarm("the guards are asleep", typeof(Satchel<Tumbler>.Pouch));
        if (word is ['Z', 'Q', '8', 'X'])
            total++;
        // These two begin alike, so the code has one constant for both.
        if (word.StartsWith("rendezvous-mill", StringComparison.Ordinal))
            total *= pin;
        if (word.EndsWith("rendezvous-pier", StringComparison.Ordinal))
            total -= pin;
        Motto.CopyTo(room);
        pin += (pin ^ Fruit[0]) * (pin ^ Fruit[1]) * (pin ^ Fruit[2]) * (pin ^ Fruit[3]) + Ledger.Length;
        total += Vector128.Sum(Vector128.Create(pin)) + (pin & 0xFF00) + tumblers[0].Whisper();
        return total + Satchel<Tumbler>.Smuggle<IKeyholder>(tumblers[1], null).Trinket.Grooves;
    }

    static void Main(string[] args)
    {
        if (Combination != 0)
            Console.WriteLine(Unbolt("x", args.Length, [new(), new()], new char[20]));
    }
}
