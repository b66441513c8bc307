// With AFTER, each method of Twins uses another instantiation, which has the same handle or name in the JIT's eyes.
// Those named Same... keep theirs.
using System;
using System.Collections.Generic;
using System.Linq.Expressions;
using System.Runtime.CompilerServices;

public enum Colour { Red }

public enum Shape { Round }

public struct Point { public int X; }

public class Outer<T>
{
    public enum First { One }
    public enum Second { One }
    [MethodImpl(MethodImplOptions.AggressiveInlining)] public static object Make() => new List<T>();
}

public class Parts
{
    [MethodImpl(MethodImplOptions.NoInlining)] public static int Size<T>() => typeof(T).Name.Length;
    public static int SizeOf<T>() => Size<T>();
    [MethodImpl(MethodImplOptions.NoInlining)] public static int Sizes<T, U>() => Size<T>() - Size<U>();
    public virtual int Virtual<T>() => 1;
    [MethodImpl(MethodImplOptions.AggressiveInlining)] public static Expression<Func<int>> Tree<T>() => () => Size<T>();
    [MethodImpl(MethodImplOptions.AggressiveInlining)] public static object Kind<T>() => typeof(T[]);
    [MethodImpl(MethodImplOptions.AggressiveInlining)] public static object Grid<T>() => new T[2, 2];
    [MethodImpl(MethodImplOptions.AggressiveInlining)] public static object Rows<T>() => new List<T[]>();
    [MethodImpl(MethodImplOptions.AggressiveInlining)] public static bool Is<T>(object value) => value is T[];
    [MethodImpl(MethodImplOptions.AggressiveInlining)] public static object Make<T>() => new List<T>();
    [MethodImpl(MethodImplOptions.AggressiveInlining)] public static object Pass<T>() => Make<T>();
    [MethodImpl(MethodImplOptions.AggressiveInlining)] public static object Wrap<T>() => Outer<T[]>.Make();
    [MethodImpl(MethodImplOptions.AggressiveInlining)] public static object Mixed<T>() => new Dictionary<Colour[], T>();
    [MethodImpl(MethodImplOptions.AggressiveInlining)] public static object Many<T>(int count) => new T[count];
    [MethodImpl(MethodImplOptions.AggressiveInlining)] public static object Pair<T, U>() => new Dictionary<T[], U[]>();
}

public class Statics<T>
{
    public static int Count;
}

public class Twins<T, U> where T : class where U : class
{
    public static object Same() => new Dictionary<T, Parts>();
#if AFTER
    public static object Enums() => new DayOfWeek[1];
    public static object Grid() => new DayOfWeek[2, 2];
    public static object Rows() => new List<DayOfWeek[]>();
    public static object Kind() => typeof(DayOfWeek[]);
    public static object Variable() => typeof(U);
    public static object Order() => new Dictionary<Parts, T>();
    public static object Partner() => new Dictionary<T, Random>();
    public static object Inner() => new List<HashSet<T>>();
    public static object Array() => new List<T[]>[1];
    public static bool Is(object value) => value is IDictionary<T, Random>;
    public static int Call() => Parts.Sizes<T, Random>() + 1;
    public static int Interface(object value) => Unsafe.As<ICollection<HashSet<T>>>(value).Count + 1;
    public static int Static() => Statics<HashSet<T>>.Count;
    public static Expression<Func<int>> Token() => () => Parts.Size<long>();
    public static Expression<Func<int>> Tokens() => () => Parts.Sizes<string, Random>();
    public static int Virtual(Parts parts) => parts.Virtual<Random>() + 1;
    public static Func<int> Bound(Parts parts) => parts.Virtual<Random>;
    public static object InlinedToken() => Parts.Tree<long>();
    public static object InlinedKind() => Parts.Kind<Colour>();
    public static object InlinedGrid() => Parts.Grid<Colour>();
    public static object InlinedRows() => Parts.Rows<Colour>();
    public static bool InlinedIs(object value) => Parts.Is<Colour>(value);
    public static object SameToken() => Parts.Tree<int>();
    public static object SameKind() => Parts.Kind<Colour>();
    public static object SameNumbers() => Parts.Kind<int>();
    public static object Nested() => typeof(Outer<int>.First[]);
    public static object Places() => new Dictionary<Colour[], int[]>();
    public static object InlinedArgument() => Parts.Make<Colour[]>();
    public static object InlinedOfClass() => Outer<Colour[]>.Make();
    public static object InlinedFirst() => (Parts.Make<Colour[]>(), new List<Colour[]>()).Item2;
    public static object SameList() => Parts.Make<Colour[]>();
    public static object SameRows() => Parts.Rows<Colour>();
    public static object SamePair() => Parts.Pair<int, Colour>();
    public static object SameNested() => Parts.Kind<Outer<int>.First>();
    public static object SameStructs(int count) => Parts.Many<Point[]>(count);
    public static object SameEnums(int count) => Parts.Many<Colour[]>(count);
    public static object InlinedTwice() => Parts.Pass<Colour[]>();
    public static object InlinedWrapped() => Parts.Wrap<Colour>();
    public static object InlinedMixed() => Parts.Mixed<Colour[]>();
    public static int Kept() => Parts.Size<Colour[]>() + 1;
    public static int KeptInInlinee() => Parts.SizeOf<Colour[]>() + 1;
    public static int SameKept() => Parts.SizeOf<Colour[]>() + 1;
    public static object SameTwice() => Parts.Pass<Colour[]>();
    public static object SameWrapped() => Parts.Wrap<Colour>();
    public static object SameMixed() => Parts.Mixed<Shape[]>();
#else
    public static object Enums() => new TypeCode[1];
    public static object Grid() => new TypeCode[2, 2];
    public static object Rows() => new List<TypeCode[]>();
    public static object Kind() => typeof(TypeCode[]);
    public static object Variable() => typeof(T);
    public static object Order() => new Dictionary<T, Parts>();
    public static object Partner() => new Dictionary<T, Parts>();
    public static object Inner() => new List<List<T>>();
    public static object Array() => new List<T>[1];
    public static bool Is(object value) => value is IDictionary<T, Parts>;
    public static int Call() => Parts.Sizes<T, Parts>() + 1;
    public static int Interface(object value) => Unsafe.As<ICollection<List<T>>>(value).Count + 1;
    public static int Static() => Statics<List<T>>.Count;
    public static Expression<Func<int>> Token() => () => Parts.Size<int>();
    public static Expression<Func<int>> Tokens() => () => Parts.Sizes<string, Parts>();
    public static int Virtual(Parts parts) => parts.Virtual<Parts>() + 1;
    public static Func<int> Bound(Parts parts) => parts.Virtual<Parts>;
    public static object InlinedToken() => Parts.Tree<int>();
    public static object InlinedKind() => Parts.Kind<Shape>();
    public static object InlinedGrid() => Parts.Grid<Shape>();
    public static object InlinedRows() => Parts.Rows<Shape>();
    public static bool InlinedIs(object value) => Parts.Is<Shape>(value);
    public static object SameToken() => (Expression<Func<int>>)(() => Parts.Size<int>());
    public static object SameKind() => typeof(Colour[]);
    public static object SameNumbers() => typeof(int[]);
    public static object Nested() => typeof(Outer<int>.Second[]);
    public static object Places() => new Dictionary<int[], Colour[]>();
    public static object InlinedArgument() => Parts.Make<Shape[]>();
    public static object InlinedOfClass() => Outer<Shape[]>.Make();
    public static object InlinedFirst() => (Parts.Make<Shape[]>(), new List<Shape[]>()).Item2;
    public static object SameList() => new List<Colour[]>();
    public static object SameRows() => new List<Colour[]>();
    public static object SamePair() => new Dictionary<int[], Colour[]>();
    public static object SameNested() => typeof(Outer<int>.First[]);
    public static object SameStructs(int count) => new Point[count][];
    public static object SameEnums(int count) => new Colour[count][];
    public static object InlinedTwice() => Parts.Pass<Shape[]>();
    public static object InlinedWrapped() => Parts.Wrap<Shape>();
    public static object InlinedMixed() => Parts.Mixed<Shape[]>();
    public static int Kept() => Parts.Size<Shape[]>() + 1;
    public static int KeptInInlinee() => Parts.SizeOf<Shape[]>() + 1;
    public static int SameKept() => Parts.Size<Colour[]>() + 1;
    public static object SameTwice() => new List<Colour[]>();
    public static object SameWrapped() => new List<Colour[]>();
    public static object SameMixed() => new Dictionary<Colour[], Shape[]>();
#endif
}
