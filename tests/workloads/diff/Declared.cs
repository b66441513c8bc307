// Built without and with AFTER. No method whose code gets worse is itself edited.
using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

#if !AFTER
sealed
#endif
class Token { }

#if AFTER
struct Pair { public long Padding; public int Value; }
#else
struct Pair { public int Value; public long Padding; }
#endif

static class Sieve
{
    [MethodImpl(NoInlining)]
    public static int Keep(object[] mixed, Token[] kept)
    {
        int count = 0;
        foreach (object each in mixed)
        {
            if (each is Token token)
            {
                kept[count++] = token;
            }
        }
        return count;
    }

    [MethodImpl(NoInlining)]
    public static int Read(ref Pair pair) => pair.Value > 0 ? pair.Value : -1;

    [MethodImpl(NoOptimization)]
    public static int ReadSlowly(ref Pair pair) => pair.Value;

    static void Main()
    {
        object[] mixed = [new Token(), "text", new Token(), new object()];
        var pair = new Pair { Value = 1 };
        Tiering.RunUntilOptimized(() => Keep(mixed, new Token[4]) + Read(ref pair), nameof(Keep), nameof(Read));
    }
}

class Callees
{
    static int Grown(int x)
    {
        x += 1;
#if AFTER
        for (int i = 0; i < x; i++) { x ^= x * 31 + i; x ^= x / 7 + i; x ^= x % 11 + i; x ^= x / 13 + i; } // grown
        for (int i = 0; i < x; i++) { x ^= x * 37 + i; x ^= x / 17 + i; x ^= x % 19 + i; x ^= x / 23 + i; }
#endif
        return x;
    }

#if AFTER
    [MethodImpl(NoInlining)]
#endif
    static int Marked(int x) => x + 2; // marked

#if !AFTER
    [MethodImpl(AggressiveInlining)]
#endif
    static int Forced(int x)
    {
        for (int i = 0; i < x; i++) { x ^= x * 31 + i; x ^= x * 7 + i; x ^= x * 11 + i; x ^= x * 13 + i; } // forced
        for (int i = 0; i < x; i++) { x ^= x * 37 + i; x ^= x * 17 + i; x ^= x * 19 + i; x ^= x * 23 + i; }
        return x;
    }

#if AFTER
    virtual
#endif
    public int Opened() => 3; // opened

    static int CallGrown(int x) => Grown(x) * 2;
    static int CallMarked(int x) => Marked(x) * 2;
    static int CallForced(int x) => Forced(x) * 2;
    static int CallOpened(Callees callees) => callees.Opened() * 2;

    static int Small(int x) => (x ^ x * 31) + (x ^ x * 7) + (x ^ x * 11);

    static int Handle(int x, int[] all)
    {
        x += 5;
#if AFTER
        try { return all[x]; } // handled
        catch (System.IndexOutOfRangeException) { return Small(x); }
#else
        return Small(x);
#endif
    }
}
