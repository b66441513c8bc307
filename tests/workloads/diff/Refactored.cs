// Built without and with AFTER. Only the lines that are marked as new cost more than they did.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using static System.Runtime.CompilerServices.MethodImplOptions;

public static class Sink
{
    public static object Kept;

    [MethodImpl(NoInlining)]
    public static void Use(object value) => Kept = value;

    [MethodImpl(NoInlining)]
    public static int Count(ReadOnlySpan<byte> bytes) => bytes.Length;
}

#if !AFTER
sealed class Node { public int Value; }
sealed class Local { public long Value; }
enum Color { Red }
enum Mode { On }
interface IReader { int Read(int at); }
sealed class Cell<T> { public T Value; public T[] Spread(int n) => new T[n]; }
public sealed class Kept { }
public sealed class AlsoKept { public Kept Other = new Kept(); }
record Removed(int Size);

static class Types
{
    public static object Make(int value) => new Node { Value = value };
    public static object MakeLocal() => new Local { Value = 1 };
    public static object Box(Color color) => color;
    public static int ReadTwice(IReader reader) => reader.Read(0) + reader.Read(1);
    public static object MakeCells() => new Cell<Node> { Value = null }.Spread(3);
    public static object Swap() => new Kept();
    public static object SwapLibrarys() => new Queue<int>();
}

static class Methods
{
    static IEnumerable<int> Values() { yield return 1; }
    public static object All() => Values();
    public static async Task<object> Wait(Task task) { await task; return new int[2]; }
    static int Third(int[] all) => all[2];
    public static int Twice(int[] all) => 2 * Third(all);
    public static Func<int> Capture(int n) => () => n + 7;
    public static object Lambda(int n) { Func<int, object> make = x => new short[x + 3]; return make(n); }
    public static int Parse(int n) => Sink.Count(stackalloc byte[64]);
    public static void AddParameter(int x) { }
    public static int Overload(int a) => a;
    public static int Overload(string a) => a.Length;
    public static int Load(int n) => n;
    public static long Digest(long a, long b) => (a * 31 + b) ^ (a >> 7) ^ (b << 9);
    public static int Unrelated(int n) => n + 1;
    public static object Bytes(int n) => new byte[n];
    public static void Choose(int n) => Sink.Use((Mode)n);
    public static object Scaled(short n) => Wrap(n);
    [MethodImpl(NoInlining)] static object Wrap(short n) => Scale(n);
    [MethodImpl(NoInlining)] static object Scale(short n) => new float[n * 1000 + (n >> 2) + 77];
}

static class Elsewhere { }

class Options
{
    string name;
    string Name() => name;
    int Check(int n) => Name().Length + n;
}

namespace Acme
{
    public static class Text
    {
        public static int Next(int x) => x + 1;
        public static byte[] Size(byte[] bytes) => bytes;
    }
}
#else
sealed class Item { public int Value; }
file sealed class Local { public long Value; }
enum Colour { Red }
enum Manner { On }
interface ISource { int Fetch(int at); }
sealed class Slot<T> { public T Value; public T[] Spread(int n) => new T[n]; }
public sealed class Kept { }
public sealed class AlsoKept { public Kept Other = new Kept(); }
record Added(string Name);

static class Types
{
    public static object Make(int value) => new Item { Value = value };
    public static object MakeLocal() => new Local { Value = 1 };
    public static object Box(Colour color) => color;
    public static int ReadTwice(ISource reader) => reader.Fetch(0) + reader.Fetch(1);
    public static object MakeCells() => new Slot<Item> { Value = null }.Spread(3);
    public static object Swap() => new AlsoKept(); // new
    public static object SwapLibrarys() => new Stack<int>(); // new
}

static class Methods
{
    static IEnumerable<int> Numbers() { yield return 1; }
    public static object All() => Numbers();
    public static async Task<object> Await(Task task) { await task; return new int[2]; }
    public static int Twice(int[] all) => 2 * Elsewhere.Pick(all);
    public static object Lambda(int n) { return Make(n); static object Make(int x) => new short[x + 3]; }
    public static int Parse(int n, bool strict = false) => Sink.Count(new byte[n]); // new
    public static void AddParameter(int x, bool y = false) => Sink.Use(x); // new
    public static int Overload(int a, bool b) => a;
    public static int Overload(string a, bool b) => a.Length;
    public static async Task<int> LoadAsync(int n) { await Task.Yield(); return n; }
    public static long Mix(long a, long b) { Sink.Use(a); return (a * 31 + b) ^ (a >> 7) ^ (b << 9); } // new
    public static int Fresh(int n) => new string('x', n).Length;
    public static object Longs(int n) => new long[n];
    public static void Choose(int n) => Extracted((uint)n);
    [MethodImpl(NoInlining)] static void Extracted(uint n) => Sink.Use((Manner)n);
    public static object Scaled(short n) => Elsewhere.Scale(n);
}

static class Elsewhere
{
    public static int Pick(int[] all) => all[2];
    [MethodImpl(NoInlining)] public static object Scale(short n) => new float[n * 1000 + (n >> 2) - 77];
    public static Func<int> Capture(int n) => () => n + 7;
}

class Options
{
    bool strict;
    bool Strict() => strict;
    int Check(int n) => Strict() ? n : 0;
}

namespace Acme.Tools
{
    public static class Text
    {
        public static int Next(int x) => x + 1;
        public static byte[] Size(byte[] bytes) => new byte[bytes.Length]; // new
    }
}
#endif
