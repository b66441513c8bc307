// Run it with PIN=48151623 and TOKEN=tok3n. Vault:Check has a secret of each kind that a context can hold.
using System;
using System.Runtime.CompilerServices;

static class Vault
{
    static readonly int Pin = int.Parse(Environment.GetEnvironmentVariable("PIN"));
    static readonly short Small = (short)-(Pin % 10000);
    static readonly double Rate = Pin / 4.0;
    static readonly string Token = Environment.GetEnvironmentVariable("TOKEN");
    static ReadOnlySpan<byte> Key => "rva-key!"u8;
    static readonly string Frozen = "kiwi";

    [MethodImpl(MethodImplOptions.NoInlining)]
    static double Check(string word, int pin) =>
        (word == "hunter2" && pin == Pin ? Rate : Small) + Token.Length + Token[0] + Token[1] + Token[2] + BitConverter.ToInt64(Key) +
        Frozen[0] + Frozen[1] + Frozen[2] + Frozen[3] + (word == "gr\u00fc\u202en\n" ? 1 : 0);

    static void Main(string[] args)
    {
        if (Pin != 0)
            Console.WriteLine(Check("x", args.Length));
    }
}
