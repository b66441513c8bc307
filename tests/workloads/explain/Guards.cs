// Code behind tests: some of it fills a field, a cache or a pool, and some only looks as if it did.
// Main prints the least that a warm call of each case allocates.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using Microsoft.FSharp.Core;
using static System.Runtime.CompilerServices.MethodImplOptions;

public sealed class Node
{
    public Node Next;
    public object Value;
    public int Kind = 3, Count;
}

public sealed class Cursor
{
    private object next;

    [MethodImpl(NoInlining)] public object Peek() => next ??= new object();
    [MethodImpl(NoInlining)] public void Consume() => next = null;
    [MethodImpl(NoInlining)] public void PutBack(object value) => next = value;
    [MethodImpl(NoInlining)] public void Skip() { Peek(); Consume(); }
}

public sealed class Scanner
{
    private static readonly object Unread = new();
    private int peeked = -1, length;
    private bool isDirty;
    private object token = Unread, first, second, third, fourth, fifth, sixth;

    [MethodImpl(NoInlining)] private static object Read() => new byte[8];
    [MethodImpl(NoInlining)] public int PeekNumber() { if (peeked == -1) peeked = Read().GetHashCode() & 1; return peeked; }
    [MethodImpl(NoInlining)] public int PeekBySign() { if (peeked < 0) peeked = Read().GetHashCode() & 1; return peeked; }
    [MethodImpl(NoInlining)] public object Layout() { if (isDirty) { second = Read(); isDirty = false; } return second; }
    [MethodImpl(NoInlining)] public void Touch() => isDirty = true;
    [MethodImpl(NoInlining)] public void Accept() => isDirty = false;
    [MethodImpl(NoInlining)] public void ConsumeNumber() => peeked = -1;
    [MethodImpl(NoInlining)] public void ZeroNumber() => peeked = 0;
    [MethodImpl(NoInlining)] public object PeekToken() { if (token == Unread) token = Read(); return token; }
    [MethodImpl(NoInlining)] public void ConsumeToken() => token = Unread;
    [MethodImpl(NoInlining)] public int Length() { if (length == 0) length = Read().GetHashCode() | 1; return length; }
    [MethodImpl(NoInlining)] public void Close() => length = -1;
    [MethodImpl(NoInlining)] public object First() => first ??= Read();
    [MethodImpl(NoInlining)] public object Third() => third ??= Read();
    [MethodImpl(NoInlining)] public object Sixth() => sixth ??= Read();
    [MethodImpl(NoInlining)] public void Reset() { first = null; second = null; third = null; fourth = null; fifth = null; sixth = null; }
}

public interface IFormat { string Apply(string text); }
public class Copying : IFormat { public string Apply(string text) => text + "."; }
public class Plain : IFormat { public string Apply(string text) => text; }

public abstract class Shape
{
    public abstract Shape Scaled();
    public abstract Shape Outline();
    public virtual object Name => "shape";
}

public class Square : Shape
{
    public override Shape Scaled() => new Square();
    public override Shape Outline() => this;
}

public class Ring : Shape
{
    public override Shape Scaled() => new Ring();
    public override Shape Outline() => new Ring();
    public override object Name => new string('o', 2);
}

public class Void : Shape
{
    public override Shape Scaled() => throw new NotSupportedException();
    public override Shape Outline() => throw new NotSupportedException();
}

public sealed class Cases
{
    [ThreadStatic] private static byte[] perThread;
    private static object sink, shared;
    private static readonly object Unset = new();
    private static readonly IFormat CopyingFormat = new Copying(), PlainFormat = new Plain();
    private static readonly IFormat ChosenFormat = Environment.ProcessorCount > 0 ? new Plain() : new Copying();
    private readonly object gate = new();
    private readonly Node head = new();
    private readonly object[] slots = new object[64];
    private readonly Node[] nodes = { new(), new() };
    private readonly List<Node> listed = new() { new() };
    private readonly List<string> names = new(), otherNames = new();
    private readonly Stack<object> stack = new();
    private readonly Queue<byte[]> queue = new();
    private readonly ConcurrentQueue<byte[]> spares = new();
    private readonly Dictionary<int, object> map = new();
    private readonly ConcurrentDictionary<int, object> concurrent = new();
    private readonly ValueTask<int> ready = new(1);
    private volatile object published;
    private object lazy, other;
    private readonly string text = "abcd";
    private Node free, token = new();
    private byte[] buffer = new byte[1];
    private string word;
    private int? size;
    private int hash = -1;
    private object made = Unset;
    private FSharpValueOption<object> option;
    private readonly WeakReference<object> weak = new(null);
    private readonly WeakReference plainWeak = new(null);
    private readonly Cursor cursor = new(), otherCursor = new();
    private readonly Scanner scanner = new();
    private readonly ConcurrentDictionary<int, object> seen = new();
    private readonly Shape shape = new Square();
    private readonly IFormat ownFormat = new Copying();
    private int count = 3, state, depth, pending, key;
    private bool isMade, isDirty = true, always = true, never;

    [MethodImpl(NoInlining)] private static object Keep(object value) => sink = value;
    [MethodImpl(NoInlining)] private static object Make() => new byte[8];
    [MethodImpl(NoInlining)] private static object Same(object value) => value;
    [MethodImpl(NoInlining)] private static void Bump(ref int number) => number++;
    [MethodImpl(NoInlining)] private bool Accept(int kind) => kind == count;
    [MethodImpl(NoInlining)] private void Emit(int kind, object value) => sink = value;
    [MethodImpl(NoInlining)] private bool TryPeek(out int next) => (next = count) < 0;
    [MethodImpl(NoInlining)] private Node NextToken() => head;
    [MethodImpl(NoInlining)] private void SetKey(int value) { if (key != value) { key = value; Keep(new Node { Value = Same(gate) }); } }
    [MethodImpl(NoInlining)] private object ForKey(int wanted) { if (key != wanted) { lazy = Make(); key = wanted; } return lazy; }
    [MethodImpl(NoInlining)] private static bool Match(string text, ref int at, char wanted) => text[at] == wanted;
    [MethodImpl(NoInlining)] private void Work() { isMade = true; Keep(new object()); isMade = false; }
    [MethodImpl(NoInlining)] private void Prepare() { try { lazy = Make(); Keep(gate); } catch (FormatException) { lazy = null; } }
    [MethodImpl(NoInlining)] private static void AddTo(List<string> list) => list.Add("");
    [MethodImpl(NoInlining)] private static void Convert(Type from, Type to) { if (from == to) return; Same(from); Same(to); Keep(new object()); }
    [MethodImpl(NoInlining)] private static void AfterLast(List<string> list, List<string> into) { string next = list.Count > 1 ? list[1] : null; if (next == null) { Keep(new object()); AddTo(into); } }
    [MethodImpl(NoInlining)] private void Consume() => lazy = null;
    [MethodImpl(NoInlining)] private Shape AnyShape() => shape;
    [MethodImpl(NoInlining)] private static Type AnyType() => typeof(Node);
    private object Peek() => lazy ??= Make();
    private object Slot { get => lazy; set => lazy = value; }
    private bool IsStale => always || lazy == null;
    private bool IsShort => buffer == null || buffer.Length < count;

    // Handlers
    public void FinallyAfterCatch() { try { Keep(gate); } catch (FormatException) { count++; } finally { Keep(new object()); } }
    public void FinallyAfterLazy() { try { if (lazy != null) return; lazy = Same(gate); } finally { Keep(new object()); } }
    public void FinallyAfterThrow() { try { if (always) return; throw new FormatException(); } finally { Keep(new object()); } }
    public void AfterCatch() { try { Keep(gate); } catch (FormatException) { return; } Keep(new object()); }
    public void CatchInFinally() { try { Keep(gate); } finally { try { Keep(gate); } catch (FormatException) { Keep(new object()); } } }
    public void FilteredCatch() { try { Keep(gate); } catch (FormatException) when (Keep(new object()) != null) { Keep(new object()); } }
    public void FinallyInLazy() { if (lazy == null) { try { lazy = Make(); } finally { Keep(new object()); } } }
    public void Reentrancy() { if (!isMade) { isMade = true; try { Keep(new object()); } finally { isMade = false; } } }

    // What is emptied again
    public void EmptiesAfterLoop() { lazy ??= Make(); for (int i = 0; i < count; i++) Keep(lazy); lazy = null; }
    public void EmptiesInFinally() { try { Keep(lazy ??= Make()); } finally { lazy = null; } }
    public void DirtiesFirst() { isDirty = true; Keep(gate); if (isDirty) { lazy = Make(); isDirty = false; } }
    public void FlushesCount() { Bump(ref pending); if (pending > 0) { Keep(new byte[pending]); pending = 0; } }
    public void FlushesSum() { pending++; if (pending != 0) { Keep(new object()); pending = 0; } }
    public void BusyInCallee() { if (!isMade) Work(); }
    public void ClearsMap() { map.Clear(); if (!map.TryGetValue(count, out _)) map[count] = Make(); }
    public object EmptiesRarely() { if (never) lazy = null; return lazy ??= Make(); }
    public void DropsWhenLarge() { Keep(lazy ??= Make()); if (count > 100) lazy = null; }
    public void LendsAndRestores() { object own = lazy ??= Make(); lazy = null; Keep(own); lazy = own; }
    public void PeeksAndConsumes() { Keep(cursor.Peek()); cursor.Consume(); }
    public void ConsumesInCallee() => cursor.Skip();
    public void ConsumesInLoop() { for (int i = 0; i < count; i++) { cursor.Peek(); cursor.Consume(); } }
    public void ConsumesOwn() { Keep(lazy ??= Make()); Consume(); }
    public void ConsumesRarely() { Keep(cursor.Peek()); if (never) cursor.Consume(); }
    public void ConsumesOther() { Keep(cursor.Peek()); otherCursor.Consume(); }
    public void ConsumesAndPutsBack() { object own = cursor.Peek(); cursor.Consume(); cursor.PutBack(own); }
    public void ConsumesNumber() { scanner.PeekNumber(); scanner.ConsumeNumber(); }
#if !DEBUG // where no branch makes the comparison
    public void ConsumesBySign() { scanner.PeekBySign(); scanner.ConsumeNumber(); }
#endif
    public void TouchesAndLaysOut() { scanner.Touch(); scanner.Layout(); }
    public void TouchesRarely() { if (never) scanner.Touch(); scanner.Layout(); }
    public void TouchesAndAccepts() { scanner.Touch(); scanner.Accept(); scanner.Layout(); }
    public void ZeroesNumber() { scanner.PeekNumber(); scanner.ZeroNumber(); }
    public void ConsumesMarked() { scanner.PeekToken(); scanner.ConsumeToken(); }
    public void ClosesWithNegative() { scanner.Length(); scanner.Close(); }
    public void ResetsFirst() { scanner.Reset(); scanner.First(); }
    public void ResetsThird() { scanner.Reset(); scanner.Third(); }
    public void ResetsSixth() { scanner.Reset(); scanner.Sixth(); }
    public void ResetsSentinel() { if (hash == -1) hash = Make().GetHashCode() & 1; Keep(gate); hash = -1; }

    // Tests that are always passed
    public object CachingIsOff() { if (!never || lazy == null) lazy = Make(); return lazy; }
    public object CachingIsOffElsewhere() { if (token.Count == 0 || lazy == null) lazy = Make(); return lazy; }
    public void MovesMarker() { if (lazy == shared) shared = lazy = Make(); }
    public void CopiesNull() { if (lazy == null) { Keep(new object()); lazy = other; } }
    public void AddsNewKey() => seen.TryAdd(++count, gate);
    public void AppendsToChain() { Node last = head; while (last.Next != null) last = last.Next; last.Next = new Node(); }
    public void TakesFreeSlot() { int i = 0; while (slots[i] != null) i++; slots[i] = new object(); }
    public object DrainsFirst() { while (stack.Count > 0) stack.Pop(); return new object(); }
    public void Parses() { if (!Accept(1)) Emit(2, new object()); }
    public void PeeksNumber() { if (!TryPeek(out int next)) Keep(new object()); else count = next; }
    public void AtTopLevel() { if (depth == 0) Keep(new object()); else depth--; }
    public object WithoutError() { if (!never) return new object(); never = false; return null; }
    public void SetsProperty() => SetKey(++count);
    public void Forced() { if (always || lazy == null) lazy = Make(); }
    public void ForcedByProperty() { if (IsStale) lazy = Make(); }
    public void ParsesToken() { if (token.Kind == 3) { Keep(new object()); token = NextToken(); } }
    public void ScansCharacter() { if (key != '"') { other = Make(); key = NextToken().Kind; } }
    public void MatchesText() { if (!Match(text, ref key, 'x')) { Keep(new object()); Match(text, ref key, 'y'); } }
    public void SearchesText() { if (text.IndexOf('x', key) < 0) { Keep(new object()); key = NextToken().Count; } }
    public void ComparesToken() { if (token.Kind < 10) { Keep(new object()); token = NextToken(); } }
    public void LinksOther() { if (head.Next == null) token.Next = new Node(); }
    public void WalksAndLinks() { Node at = head.Next; if (always) at = token.Next; if (at == null) { Keep(new object()); head.Value = gate; NextToken().Next = never ? token : null; } }
    public void FillsElement() { if (nodes[key].Value == null) nodes[key].Value = Make(); }
#if !DEBUG // where the indexer stays a call, and two calls may give two objects
    public void FillsListedNode() { if (listed[0].Value == null) listed[0].Value = Make(); }
#endif
    public void FillsOtherElement() { if (nodes[0].Value == null) nodes[1].Value = Make(); }
    public void GrowsOtherList() { if (names.Count == names.Capacity) { Keep(new object()); AddTo(otherNames); } }
    public void ComparesTypes() => Convert(typeof(int), typeof(long));
    public void PastLastName() => AfterLast(names, otherNames);
    public object CutsText() => text.StartsWith('#') ? text : text.Substring(1, 2);
    public object InsertsText() => text.Contains('#') ? text : text.Insert(1, "#");

    // State machines
    public async ValueTask<int> BeforeAwait() { Keep(new object()); return await ready; }
    public async ValueTask<int> AfterAwait() { int number = await ready; Keep(new object()); return number; }
    public async ValueTask<int> LazyLocal() { object own = null; for (int i = 0; i < count; i++) { await ready; Keep(own ??= new object()); } return 0; }
    public async ValueTask<int> LazyInAsync() { await ready; Keep(lazy ??= new object()); return 0; }
    public ValueTask<int> DefaultsArgument() { return Run(null); async ValueTask<int> Run(object options) { Keep(options ??= new object()); return await ready; } }
    public ValueTask<int> FillsArgument() { return Run(map); async ValueTask<int> Run(Dictionary<int, object> cache) { if (!cache.ContainsKey(1)) cache[1] = Make(); return await ready; } }
    public async ValueTask<int> AlwaysWaits() { await Task.Yield(); return 0; }
    public async ValueTask<int> Delays() { await Task.Delay(1); return 0; }
    public async ValueTask<int> NeverWaits() { await Task.CompletedTask; return 0; }
    public void BeforeYield() { foreach (int each in All()) count = each; IEnumerable<int> All() { Keep(new object()); yield return 1; } }

    // Lazy fields
    public object DoubleChecked() { if (published == null) lock (gate) if (published == null) published = Make(); return published; }
    public object Locked() { lock (gate) return lazy ??= Make(); }
    public object Exchanged() => lazy ?? Interlocked.CompareExchange(ref lazy, Make(), null) ?? lazy;
    public object ReadVolatile() { object own = Volatile.Read(ref shared); if (own == null) Volatile.Write(ref shared, own = Make()); return own; }
    public object Ensured() => LazyInitializer.EnsureInitialized(ref lazy, static () => new object());
    public object PerThread() => perThread ??= new byte[8];
    public int Nullable() => size ??= Make().GetHashCode();
    public int NullableByHand() { if (!size.HasValue) size = Make().GetHashCode(); return size.Value; }
    public object Flagged() { if (!isMade) { lazy = Make(); isMade = true; } return lazy; }
    public object FlaggedEarly() { if (isMade) return lazy; isMade = true; return lazy = Make(); }
    public object Recomputed() { if (isDirty) { lazy = Make(); isDirty = false; } return lazy; }
    public object ByPattern() { if (lazy is not byte[] bytes) lazy = bytes = new byte[8]; return bytes; }
    public object ByReference() { ref object slot = ref slots[count]; return slot ??= Make(); }
    public object OnceByExchange() { if (Interlocked.Exchange(ref state, 1) == 0) lazy = Make(); return lazy; }
    public object ByCallee() { if (lazy == null) Prepare(); return lazy; }
    public object DirtyOrNull() { if (isDirty || lazy == null) { lazy = Make(); isDirty = false; } return lazy; }
    public object Pair() { if (lazy == null || other == null) { lazy = Make(); other = Make(); } return lazy; }
    public object NullOrStale() { if (free == null || free.Kind == 0) free = new Node(); return free; }
    public object FlagOrNull() { if (!isMade || lazy == null) { lazy = Make(); isMade = true; } return lazy; }
    public int ByNegative() { if (hash == -1) hash = Make().GetHashCode(); return hash; }
    public object ByMarker() { if (made == Unset) made = Make(); return made; }
    public int ByArithmetic() { if (state == 0) state = Make().GetHashCode() * 2 + 1; return state; }
    public object FromOtherField() { if (lazy == null) { other = Make(); lazy = other; } return lazy; }
    public object Weakly() { if (!weak.TryGetTarget(out object own)) weak.SetTarget(own = Make()); return Keep(own); }
    public object WeaklyByProperty() => Keep(plainWeak.Target ??= Make());
    public object ByValueOption() { var own = option; if (own.Tag != 1) option = own = FSharpValueOption<object>.NewValueSome(Make()); return own.Item; }
    public object ByProperty() => Slot ??= Make();

    // Virtual calls
    public object OfStaticField() => CopyingFormat.Apply(text);
    public object OfOtherStaticField() => PlainFormat.Apply(text);
    public object OfChosenField() => ChosenFormat.Apply(text);
    public object OfReadonlyField() => ownFormat.Apply(text);
#if !DEBUG // where the JIT does not ask which method the receiver's class has
    public object InEveryOverride() => AnyShape().Scaled();
#endif
    public object InOneOverride() => AnyShape().Outline();
    public object InOneOverrideOfBody() => AnyShape().Name;
    public object OfRuntimesType() => AnyType().GetFields();
    public object CachedByRuntimesType() => AnyType().FullName;

    // Caches, pools and growth
    public void AddsIfAbsent() { if (!seen.ContainsKey(count)) seen.TryAdd(count, gate); }
    public object Contained() { if (!map.ContainsKey(count)) map.Add(count, Make()); return map[count]; }
    public object Concurrent() => concurrent.TryGetValue(count, out object found) ? found : concurrent.GetOrAdd(count, Make());
    public object BySlot() => CollectionsMarshal.GetValueRefOrAddDefault(map, count, out _) ??= Make();
    public object ByNewSlot() { ref object slot = ref CollectionsMarshal.GetValueRefOrAddDefault(map, count, out bool exists); if (!exists) slot = Make(); return slot; }
    public object LastKey() => ForKey(count);
    public object Chained() { for (Node at = free; at != null; at = at.Next) if (at.Value == gate) return at; return free = new Node { Next = free, Value = gate }; }
    public void FreeList() { Node node = free; if (node == null) node = new Node(); else free = node.Next; Keep(node); node.Next = free; free = node; }
    public void OneSpare() { byte[] own = perThread ?? new byte[8]; perThread = null; Keep(own); perThread = own; }
    public void SpareByExchange() { object own = Interlocked.Exchange(ref shared, null) ?? new object(); Keep(own); shared = own; }
    public void Queued() => queue.Enqueue(queue.Count == 0 ? new byte[8] : queue.Dequeue());
    public void Dequeued() { if (!spares.TryDequeue(out byte[] own)) own = new byte[8]; spares.Enqueue(own); }
    public void Resizes() { if (count > buffer.Length) Array.Resize(ref buffer, count * 2); }
    public void AddsChunk() { if (token.Count == 16) token = new Node { Next = token }; token.Count++; }
    public void EvictsAll() { if (!map.ContainsKey(count)) { if (map.Count > 100) map.Clear(); map[count] = Make(); } }
    public void IntoField() { if (stack.Count == 0) lazy = new object(); else lazy = stack.Pop(); stack.Push(lazy); }

#if !DEBUG
    // A test is seen through a call only where that is inlined.
    public void GrowsByProperty() { if (IsShort) buffer = new byte[count]; }
    public object TakesPeeked() { object token = Peek(); lazy = null; return token; }
    public object EmptiesFirst() { lazy = null; Keep(gate); return Peek(); }
    public object NullOrEmpty() { if (string.IsNullOrEmpty(word)) word = new string('x', count); return word; }
#endif

    private static void Main()
    {
        foreach (MethodInfo method in typeof(Cases).GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly))
        {
            var cases = new Cases();
            long least = method.ReturnType == typeof(void) ? Least(method.CreateDelegate<Action>(cases))
                : method.ReturnType == typeof(int) ? Least(method.CreateDelegate<Func<int>>(cases))
                : method.ReturnType == typeof(object) ? Least(method.CreateDelegate<Func<object>>(cases))
                : Least(method.CreateDelegate<Func<ValueTask<int>>>(cases));
            Console.WriteLine($"{method.Name} {least}");
        }
    }

    private static long Least<T>(Func<T> call) => Least(() => { call(); });

    private static long Least(Action call)
    {
        long least = long.MaxValue;
        for (int round = 0; round < 20; round++)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            call();
            least = Math.Min(least, GC.GetAllocatedBytesForCurrentThread() - before);
        }
        return least;
    }
}
