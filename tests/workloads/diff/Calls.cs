// Changes whose cost lies behind a call, or in how often a line runs. It is built without and with AFTER.
// Main prints what a warm call of each case allocates. A gate must fail exactly the cases in which that grows.
using System;
using System.Buffers;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading.Tasks;
using static System.Runtime.CompilerServices.MethodImplOptions;

#if AFTER
public struct Key { public int A, B; }
#else
public struct Key : IEquatable<Key>
{
    public int A, B;
    public bool Equals(Key other) => A == other.A && B == other.B;
    public override int GetHashCode() => A ^ B;
}
#endif

public struct Point
{
    public int X, Y;
#if !AFTER
    public override int GetHashCode() => X ^ Y;
#endif
}

public struct Errors
{
    private List<string> all;
    [MethodImpl(NoInlining)] public void Add(string error) => (all ??= new List<string>()).Add(error);
    [MethodImpl(NoInlining)] public void Prepare() => all ??= new List<string>();
}

public sealed class Lexer
{
    private string text = new('a', 4000);
    private int position;
    private object peeked, last;
    private bool busy;
    private byte[] rest = new byte[4000];

    [MethodImpl(NoInlining)]
    public object Next()
    {
        if (peeked != null)
        {
            object token = peeked;
            peeked = null;
            return token;
        }
        if (position < text.Length)
        {
            int end = Math.Min(position + 2, text.Length);
            last = text.Substring(position, end - position);
            position = end;
        }
        return last;
    }

    [MethodImpl(NoInlining)]
    public void Guarded()
    {
        if (busy)
            return;
        busy = true;
        try { last = new object(); }
        finally { busy = false; }
    }

    [MethodImpl(NoInlining)]
    public void Consume()
    {
        if (rest.Length > 0)
            rest = rest.AsSpan(1).ToArray();
    }
}

public sealed partial class Cases
{
    private static readonly int[] Table = new int[4];
    private static object sink;
    private readonly string text = "Ab,Cd,Ef", name = "Gh,Ij,Kl";
    private readonly List<int> numbers = new(1 << 16) { 1, 2, 3 };
    private readonly Dictionary<Key, int> keyed = new() { [default] = 1 };
    private readonly Dictionary<int, string> names = new();
    private readonly Task<int> finished = Task.FromResult(1000);
    private readonly Point[] points = new Point[10];
    private readonly Lexer lexer = new();
    private readonly Stack<byte[]> pool = new();
    private readonly ConcurrentBag<byte[]> bag = new();
    private readonly StringBuilder builder = new(1 << 16);
    private byte[] buffer;
    private int[] slots = new int[1];
    private int bias = 1, count = 3, used, capacity = 1;
    private object lazy;

    [MethodImpl(NoInlining)] private static int Use<T>(ReadOnlySpan<T> span) => span.Length;
    [MethodImpl(NoInlining)] private static void Keep(object value) => sink = value;
    [MethodImpl(NoInlining)] private static int Run(Func<int, int> function, int argument) => function(argument);
    [MethodImpl(NoInlining)] private static string Label(int number) => "#" + number.ToString("D5");
    [MethodImpl(NoInlining)] private static string Cut(string text) => text.Substring(1);
    [MethodImpl(NoInlining)] private static void Fail(string message) => throw new InvalidOperationException(message);
    [MethodImpl(NoInlining)] private static byte[] Single(int size) => new byte[size];
    private byte[] absent;
    [MethodImpl(AggressiveInlining)] private void KeepOrMake(byte[] buffer) { buffer ??= new byte[100]; Keep(buffer); }
    private static byte[] Spare(int size) => new byte[size];
    [MethodImpl(NoInlining)] private static int Pair(int size) => Use<byte>(new byte[size]) + Use<byte>(new byte[size + 1]);

    [MethodImpl(NoInlining)]
    private static int Hash<T>(T[] items)
    {
        int hash = 0;
        for (int i = 0; i < items.Length; i++)
            hash += items[i].GetHashCode();
        return hash;
    }

    public void FillsCopyOfStruct() => errors.Prepare();
    public bool KeyLosesEquality() => keyed.ContainsKey(default);
    public int StructLosesHash() => Hash(points);

#if AFTER
    public static readonly object Gate = new();
    private readonly Errors errors;

    public int Substring() => Use<char>(text.Substring(text.Length / 2)); // String:Substring
    public int Concat() => Use<char>(text + text); // String:Concat
    public int Interpolate() => Use<char>($"{text}:{count}"); // ToStringAndClear
    public int Lower() => Use<char>(text.ToLowerInvariant()); // ToLowerInvariant
    public int Split() => text.Split(',').Length; // String:Split
    public int Bytes() => Use<byte>(Encoding.UTF8.GetBytes(text)); // GetBytes
    public int SpanToString() => Use<char>(text.AsSpan(1).ToString()); // ToString
    public int ListToArray() => Use<int>(numbers.ToArray()); // ToArray
    public int NewString() => Use<char>(new string('x', count)); // String:.ctor
    public async Task<int> BecomesAsync() => await finished; // Start
    public int Captures() => Run(x => x + bias, count);
    public int CallsNewHelper() => Use<byte>(Scratch(count)); // Cases:Scratch
    public int CallsNewHelperToo() => Use<byte>(Scratch(count + 1)); // Cases:Scratch
    public int CallsOldHelper() => Label(count).Length; // Cases:Label
    public void CallMovesIntoLoop() { for (int i = 0; i < count; i++) Keep(Label(i)); }
    public void FrameworkCallMovesIntoLoop() { for (int i = 0; i < count; i++) Keep(text.ToUpperInvariant()); }
    public object LosesItsCache() => Label(count);
    public void FillsNewStruct() => new Errors().Add(text);
    public object ReadsToken() => lexer.Next();
    public void EntersGuard() => lexer.Guarded();
    public void Consumes() => lexer.Consume();
    public void LeavesHandler() { byte[] spare = Spare(count); try { Keep(spare); } catch (FormatException) { Keep(spare); } }
    public void LeavesThrow() { byte[] block = Block(count); Keep(block); if (count < 0) throw new FormatException(block.ToString()); }
    public object InlinedAndEager() => lazy = Block(count);
    public int InlinedWithOneMore() => Use<byte>(new byte[count]) + Use<byte>(new byte[count + 1]) + Use<byte>(new byte[count + 2]);

    public int CachedLambda() => Run(static x => x + 1, count) + Table.Length;
    public object LazyField() => lazy ??= new object();
    public object LazyThroughCall() { if (lazy == null) MakeLazy(); return lazy; }
    public void AddsToList() => numbers.Add(count);
    public void Appends() => builder.Append(count).Append(text);
    public void Rents() => ArrayPool<byte>.Shared.Return(ArrayPool<byte>.Shared.Rent(count));
    public void TakesFromStack() => pool.Push(pool.Count > 0 ? pool.Pop() : new byte[16]);
    public void TakesFromBag() => bag.Add(bag.TryTake(out byte[] spare) ? spare : new byte[16]);
    public int GrowsBuffer() { if (buffer == null || buffer.Length < count) buffer = new byte[count]; return buffer.Length; }
    public void GrowsToCapacity() { if (used == capacity) Grow(); slots[used++] = count; }
    public string FillsCache() { if (!names.TryGetValue(count, out string name)) names[count] = name = Label(count); return name; }
    public int FallsBackToHeap() => Use<byte>(count <= 64 ? stackalloc byte[64] : new byte[count]);
    public int FormatsToThrow() { if (count < 0) Fail($"{count} is negative"); return count; }
    public int Catches() { try { return Use<char>(text); } catch (FormatException error) { return error.Message.Trim().Length; } }
    public int Parses() => int.TryParse("12", out int number) ? number : 0;
    public int Extracted() => Both(text, count);
    public int InlinedByHand() => Use<byte>(new byte[count]) + Use<byte>(new byte[count + 1]);
    public int OtherWayToSameString() => Use<char>(text.Remove(0, 4));
    public void CallLeavesLoop() { string label = Label(1); for (int i = 0; i < count; i++) Keep(label); }
    public string PathsPart() { if (count > 5) return Cut(text) ?? text; Keep(text); if (count > 4) return Cut(text); Keep(lazy); return Cut(name); }
    public string PathIsAdded() { if (count == 3) return Cut(text); Keep(text); if (count > 4) return Cut(text); return text; }
    public int CallIsSplit() => count > 5 ? text.Substring(1).Length : name.Substring(1).Length + 1;
    public string CallIsSplitAndMerged() { if (count > 5) return Cut(text); return Cut(name); }
    public void InlinedInBothPlaces() { lazy ??= Block(count); Keep(text); Keep(Block(count + 1)); }
    public string CallsInterface() => ((IFormattable)boxed).ToString(null, null);
    public string ArmGetsHelper() => count < 0 ? Cut(text) : Either();
    public string ArmGetsHelperThatDoesMore() => count < 0 ? Cut(text) : Twice();
    public string HelperComesBeside() { if (count > 0) Keep(Cut(text)); return count > 1 ? Either() : text; }
    public string EmptyArmGetsHelper() => count < 0 ? Cut(text) : Either();
    public void IteratorBecomesLoop() { for (int i = 0; i < count; i++) Keep(new byte[i + 1]); }
    public void IteratorBecomesLoopThatDoesMore() { for (int i = 0; i < count; i++) { Keep(new byte[i + 1]); Keep(new byte[i + 100]); } }
    public void VariableBecomesLazy() { List<int> list = null; for (int i = 0; i < count; i++) Keep(list ??= new List<int>(8)); }
    public void LazyVariableIsEmptied() { object item = null; for (int i = 0; i < count; i++) { Keep(item ??= new object()); if (i >= 0) item = null; } }
    public void LazyVariableIsInLoop() { for (int i = 0; i < count; i++) { object item = null; for (int k = 0; k < count; k++) Keep(item ??= new object()); } }
    public string ArmGetsTwoCalls() { if (count < 0) return Cut(text); Keep(text.Substring(2)); return text.Substring(3); }
    public int ArmGetsOldHelperThatDoesMore() => count < 0 ? Use<byte>(Single(count)) : Pair(count);
    public string OtherArmGetsCall() { if (count < 0) return name == null ? null : Cut(text); Keep(text); return count > 100 ? text : name.Remove(1); }
    public void FirstStepOfIteratorMovesIntoLoop() { for (int i = 0; i < count; i++) Keep(new byte[100]); }
    public void UnusedIteratorBecomesLoop() { for (int i = 0; i < count; i++) Keep(new byte[i + 100]); }
    public void EnumeratorBecomesLoopThatDoesMore() { for (int i = 0; i < count; i++) { Keep(new byte[i + 1]); Keep(new byte[i + 100]); } }
    public void MovesIntoUnrolledLoop() { for (int i = 0; i < 2; i++) Keep(new object()); }
    public void UnrolledLoopStaysLoop() { for (int i = 6; i < count; i++) Keep(new object()); }
    public void OptionalBufferMovesIntoLoop() { for (int i = 0; i < count; i++) { byte[] own = absent; own ??= new byte[100]; Keep(own); } }
    public void InlineeWithOptionalBufferMovesIntoLoop() { byte[] given = absent; for (int i = 0; i < count; i++) KeepOrMake(given); }
    public void TwinMovesIntoLoop() { for (int i = 0; i < count; i++) { Keep(count > 1 ? Cut(name) : null); Keep(Cut(text)); } }
    public void IteratorInListBecomesLoop() { var all = new List<byte[]>(); for (int i = 0; i < count; i++) all.Add(new byte[i + 1]); Keep(all); }
    public string NamesEnum() => ((Enum)boxed).ToString();

    [MethodImpl(NoInlining)] private string Either() { if (count > 1) return Cut(text); Keep(text); return text.Substring(2); }
    [MethodImpl(NoInlining)] private string Twice() { Keep(Cut(text)); return Cut(text); }
    [MethodImpl(AggressiveInlining)] private static byte[] Block(int size) => new byte[size];
    [MethodImpl(NoInlining)] private static byte[] Scratch(int size) => new byte[size];
    [MethodImpl(NoInlining)] private void MakeLazy() => lazy = new object();
    [MethodImpl(NoInlining)] private void Grow() => Array.Resize(ref slots, capacity *= 2);
    [MethodImpl(NoInlining)] private int Both(string text, int count) => Use<char>(text.Substring(2)) + Use<int>(new int[count]) + Table[count];
#else
    private Errors errors;

    [MethodImpl(NoInlining)] private static byte[] Block(int size) => new byte[size];

    public int Substring() => Use(text.AsSpan(text.Length / 2));
    public int Concat() => Use<char>(text) * 2;
    public int Interpolate() => Use<char>(text) + 2;
    public int Lower() => Use<char>(text);
    public int Split() => text.AsSpan().Count(',') + 1;
    public int Bytes() => Encoding.UTF8.GetByteCount(text);
    public int SpanToString() => Use(text.AsSpan(1));
    public int ListToArray() => Use<int>(CollectionsMarshal.AsSpan(numbers));
    public int NewString() => count;
    public Task<int> BecomesAsync() => finished;
    public int Captures() => Run(x => x + 1, count);
    public int CallsNewHelper() => Use<byte>(stackalloc byte[8]);
    public int CallsNewHelperToo() => Use<byte>(stackalloc byte[9]);
    public int CallsOldHelper() => 6;
    public void CallMovesIntoLoop() { string label = Label(1); for (int i = 0; i < count; i++) Keep(label); }
    public void FrameworkCallMovesIntoLoop() { string upper = text.ToUpperInvariant(); for (int i = 0; i < count; i++) Keep(upper); }
    public object LosesItsCache() => lazy ??= Label(count);
    public void FillsNewStruct() { }
    public object ReadsToken() => null;
    public void EntersGuard() { }
    public void Consumes() { }
    public void LeavesHandler() { try { Keep(text); } catch (FormatException) { Keep(Spare(count)); } }
    public void LeavesThrow() { if (count < 0) throw new FormatException(Block(count).ToString()); }
    public object InlinedAndEager() => lazy ??= Block(count);
    public int InlinedWithOneMore() => Pair(count);

    public int CachedLambda() => count + 1 + Table.Length;
    public object LazyField() => lazy;
    public object LazyThroughCall() => lazy;
    public void AddsToList() { }
    public void Appends() { }
    public void Rents() { }
    public void TakesFromStack() { }
    public void TakesFromBag() { }
    public int GrowsBuffer() => count;
    public void GrowsToCapacity() { }
    public string FillsCache() => text;
    public int FallsBackToHeap() => count;
    public int FormatsToThrow() => count;
    public int Catches() => Use<char>(text);
    public int Parses() => 12;
    public int Extracted() => Use<char>(text.Substring(2)) + Use<int>(new int[count]) + Table[count];
    public int InlinedByHand() => Pair(count);
    public int OtherWayToSameString() => Use<char>(text.Substring(4));
    public void CallLeavesLoop() { for (int i = 0; i < count; i++) Keep(Label(i)); }
    public string PathsPart() { if (count > 5) return Cut(text); Keep(text); if (count > 4) return Cut(text); Keep(lazy); return Cut(text); }
    public string PathIsAdded() { if (count == 3) return text; Keep(text); if (count > 4) return Cut(text); return text; }
    public int CallIsSplit() => (count > 5 ? text : name).Substring(1).Length + (count > 5 ? 0 : 1);
    public string CallIsSplitAndMerged() => Cut(count > 5 ? text : name);
    public void InlinedInBothPlaces() { lazy ??= Block(count); Keep(Block(count + 1)); }
    public string CallsInterface() => text;
    public string ArmGetsHelper() => Cut(text);
    public string ArmGetsHelperThatDoesMore() => Cut(text);
    public string HelperComesBeside() { Keep(Cut(text)); return text; }
    public string EmptyArmGetsHelper() => count < 0 ? Cut(text) : text;
    public void IteratorBecomesLoop() { foreach (byte[] block in Blocks()) Keep(block); }
    public void IteratorBecomesLoopThatDoesMore() { foreach (byte[] block in Blocks()) Keep(block); }
    public void VariableBecomesLazy() { var list = new List<int>(8); for (int i = 0; i < count; i++) Keep(list); }
    public void LazyVariableIsEmptied() { object item = null; for (int i = 0; i < count; i++) Keep(item ??= new object()); }
    public void LazyVariableIsInLoop() { object item = null; for (int i = 0; i < count; i++) for (int k = 0; k < count; k++) Keep(item ??= new object()); }
    public string ArmGetsTwoCalls() => Cut(text);
    public int ArmGetsOldHelperThatDoesMore() => Use<byte>(Single(count));
    public string OtherArmGetsCall() { if (count < 0) return Cut(text); Keep(text); return count > 100 ? text : name; }
    public void FirstStepOfIteratorMovesIntoLoop() { foreach (byte[] block in SameBlock()) Keep(block); }
    public void UnusedIteratorBecomesLoop() => Keep(Blocks());
    public void EnumeratorBecomesLoopThatDoesMore() { var blocks = BlockEnumerator(); while (blocks.MoveNext()) Keep(blocks.Current); }
    public void MovesIntoUnrolledLoop() => Keep(new object());
    public void UnrolledLoopStaysLoop() { for (int i = 0; i < 2; i++) Keep(new object()); }
    public void OptionalBufferMovesIntoLoop() { byte[] own = absent ?? new byte[100]; for (int i = 0; i < count; i++) Keep(own); }
    public void InlineeWithOptionalBufferMovesIntoLoop() => KeepOrMake(absent);
    public void TwinMovesIntoLoop() { Keep(count > 1 ? Cut(name) : null); for (int i = 0; i < count; i++) Keep(Cut(text)); }
    public void IteratorInListBecomesLoop() => Keep(new List<byte[]>(Blocks()));
    public string NamesEnum() => text;

    private IEnumerable<byte[]> SameBlock() { var block = new byte[100]; for (int i = 0; i < count; i++) yield return block; }
    private IEnumerator<byte[]> BlockEnumerator() { for (int i = 0; i < count; i++) yield return new byte[i + 1]; }
    private IEnumerable<byte[]> Blocks() { for (int i = 0; i < count; i++) yield return new byte[i + 1]; }
#endif

    private readonly object boxed = DayOfWeek.Monday;

    // The least of several calls leaves out growth.
    private static unsafe void Main()
    {
        foreach (MethodInfo method in typeof(Cases).GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly))
        {
            var cases = new Cases();
            var call = (delegate*<Cases, void>)method.MethodHandle.GetFunctionPointer();
            long least = long.MaxValue;
            for (int round = 0; round < 20; round++)
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                call(cases);
                least = Math.Min(least, GC.GetAllocatedBytesForCurrentThread() - before);
            }
            Console.WriteLine($"{method.Name} {least}");
        }
    }
}
