// Each method has in its code a number that the runtime chose. With MORE, unrelated declarations move those numbers.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

#if MORE
public class Unrelated
{
    public static long Total = Environment.TickCount64;
    [ThreadStatic] public static int Depth;
    public static ReadOnlySpan<byte> Bytes => new byte[] { 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7 };
    public static string Text(int n) => n > Depth ? "unrelated" : throw new Exception("unrelated too");
    public static Func<int, int> Lambda() => n => n + 1;
}
#endif

public struct Pair
{
    public long First, Second;
}

public static class Statics
{
#if MORE
    public static long Earlier;
    public static object EarlierObject;
#endif
    public static int Count;
    public static Pair Pair;
    public static object Cache;
}

public static class Late
{
#if MORE
    public static long Earlier;
#endif
    public static long Padding;
    public static int Start = Environment.TickCount;
    public static string Name = Environment.NewLine;
}

public class Shared<T> where T : class
{
#if MORE
    public static long Earlier;
#endif
    public static long Padding;
    public static int Uses;
    public static int Use() => ++Uses;
    public static object Make() => new List<T>();
    public static object Mixed() => new Dictionary<T, Shape>();
    public static object Days() => new DayOfWeek[2];
}

public static class PerThread
{
#if MORE
    [ThreadStatic] public static long Earlier;
#endif
    [ThreadStatic] public static long Padding;
    [ThreadStatic] public static int Depth;
}

public interface IShape
{
    int Sides();
}

public class Shape
{
#if MORE
    public virtual void A() { }
    public virtual void B() { }
    public virtual void C() { }
    public virtual void D() { }
    public virtual void E() { }
#endif
    public virtual int Area() => 1;
}

public static class NamedNumbers
{
#if MORE
    public static Func<int, int> EarlierLambda() => n => n - 1;
#endif
    static ReadOnlySpan<byte> Digits => new byte[] { 3, 1, 4, 1, 5, 9, 2, 6 };
    [DllImport("libc")] static extern int getpid();
    [MethodImpl(MethodImplOptions.NoInlining)] static int Length<T>(T value) => typeof(T).Name.Length;
    [MethodImpl(MethodImplOptions.NoInlining)] static int Sum(Span<int> numbers) => numbers[0] + numbers[1];

    public static string Literal() => "SELECT";
    public static string Empty() => "";
    public static char Character(int i) => "abcdefgh"[i];
    public static ReadOnlySpan<char> Characters() => "abcdefgh".AsSpan(2);
    public static int Thrown(int n) => n > 0 ? n : throw new ArgumentException("not positive", nameof(n));
    public static int Field() => Statics.Count;
    public static void Store(int n) => Statics.Count = n;
    public static long Inner() => Statics.Pair.Second;
    public static void Reference(object value) => Statics.Cache = value;
    public static int Initialised() => Late.Start + Late.Name.Length;
    public static int Generic() => Shared<string>.Uses + Shared<Shape>.Uses;
    public static int Thread() => ++PerThread.Depth;
    public static int Table(int i) => Digits[i];
    public static ReadOnlySpan<byte> Rest() => Digits.Slice(3);
    public static int[] Filled() => new[] { 2, 3, 5, 7, 11, 13, 17, 19, 23, 29 };
    public static Type Type() => typeof(Shape);
    public static bool Is(object value) => value is Shape;
    public static int Virtual(Shape shape) => shape.Area() + 1;
    public static int Interface(IShape shape) => shape.Sides() + 1;
    public static int Instantiated(string text) => Length(text) + 1;
    public static Func<int, int> Lambda() => n => n * 2;
    public static Func<int> Bound(Shape shape) => shape.Area;
    public static System.Linq.Expressions.Expression<Func<int>> Tree() => () => Field() + Statics.Count;
    public static int Native() => getpid();
    public static int Guarded(int n) => Sum(stackalloc int[n]);
}
