// Shared and exact instantiations, runtime lookups, generic virtual methods, constrained calls and variance.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

record struct Pair<TFirst, TSecond>(TFirst First, TSecond Second);

interface IVisitor
{
    int Visit<T>(T value);

    int VisitTwice<T>(T value) => Visit(value) + Visit(new[] { value });
}

class NameLength : IVisitor
{
    public virtual int Visit<T>(T value) => typeof(T).Name.Length;
}

class Pool<T> where T : new()
{
    static readonly Stack<T> spare = new();

    public static T Rent() => spare.TryPop(out T item) ? item : new T();

    public static void Return(T item) => spare.Push(item);

    public class Slot<TKey>
    {
        public Pair<TKey, T>[,] Grid { get; } = new Pair<TKey, T>[2, 3];
    }
}

static class Generics
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static T Largest<T>(IEnumerable<T> items) where T : IComparable<T> =>
        items.Aggregate((best, item) => item.CompareTo(best) > 0 ? item : best);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static T SumOfSquares<T>(ReadOnlySpan<T> values) where T : INumber<T>
    {
        T sum = T.Zero;
        foreach (T value in values)
            sum += value * value;
        return sum;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int CountOf<T>(object[] items, T wanted) =>
        items.Count(item => item is T found && EqualityComparer<T>.Default.Equals(found, wanted));

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Recycle<T>(IVisitor visitor) where T : new()
    {
        T item = Pool<T>.Rent();
        Pool<T>.Return(item);
        return visitor.VisitTwice(item) + new Pool<T>.Slot<string>().Grid.Length;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Unwrap<T>(object boxed, IList<object> covariant) where T : struct =>
        (((T?)boxed)?.ToString().Length ?? 0) + covariant.Count + Comparer<T>.Default.Compare(default, default);

    static async Task<T> Later<T>(Task start, T value)
    {
        await start;
        return value;
    }

    static long Round()
    {
        object[] items = [1, "one", 1L, new Pair<int, string>(1, "one"), DayOfWeek.Monday, null];
        string[] words = ["pear", "fig"];
        return Largest([3, 9, 4]) + Largest([new Version(1, 2), new Version(3, 4)]).Minor
            + SumOfSquares([1, 2, 3]) + (long)SumOfSquares([0.5, 1.5]) + (long)SumOfSquares([2m, 3m])
            + CountOf(items, "one") + CountOf(items, new Pair<int, string>(1, "one")) + CountOf(items, DayOfWeek.Monday)
            + Recycle<List<string>>(new NameLength()) + Recycle<Guid>(new NameLength())
            + Unwrap<int>(123, words) + Unwrap<DayOfWeek>(null, words);
    }

    static void Main()
    {
        // Both resume on this thread, so that what is compiled, and when, is the same in every run.
        TaskCompletionSource first = new(), second = new();
        var (shared, exact) = (Later(first.Task, "async"), Later(second.Task, new Pair<byte, string>(1, "b")));
        first.SetResult();
        second.SetResult();
        Console.WriteLine($"{shared.Result} {exact.Result}");
        Console.WriteLine(Tiering.RunUntilOptimized(
            Round, nameof(Largest), nameof(SumOfSquares), nameof(CountOf), nameof(Recycle), nameof(Unwrap)));
    }
}
