// With AFTER, each method of Twins uses another instantiation, which has the same handle or name in the JIT's eyes.
using System;
using System.Collections.Generic;
using System.Linq.Expressions;
using System.Runtime.CompilerServices;

public class Parts
{
    [MethodImpl(MethodImplOptions.NoInlining)] public static int Size<T>() => typeof(T).Name.Length;
    [MethodImpl(MethodImplOptions.NoInlining)] public static int Sizes<T, U>() => Size<T>() - Size<U>();
    public virtual int Virtual<T>() => 1;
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
#endif
}
