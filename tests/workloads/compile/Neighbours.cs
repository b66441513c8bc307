// Methods whose code could depend on what ran or was compiled before them. With NEIGHBOURS, others come first.
using System;
using System.Collections.Generic;
using System.Threading.Tasks;

public static class Before
{
#if NEIGHBOURS
    [ThreadStatic]
    private static object other;

    // Looking for its type arguments makes the driver use more of reflection.
    public static T Constrained<T>(T value)
        where T : IComparable<T>, new() => value;

    public static object OtherThreadStatic() => other;

    public static object OtherClass() => Array.Empty<short>();

    public static object Throws() => new Absent();
#endif
}

// The driver reflects on a type only if it has a method.
public struct Reflected
{
#if NEIGHBOURS
    public static int Method() => 1;
#endif
}

public class Shared<T>
{
#if NEIGHBOURS
    public object[] FillsTheDictionary() =>
        [new T[1][], new HashSet<T>(), new Queue<T>(), new Stack<T>(), new LinkedList<T>(), new SortedSet<T>()];
#endif

    public object KeptLookup() => new List<T>();
}

public static class Kept
{
    [ThreadStatic]
    private static object mine;

    public static object Constructor(Type type) => type.GetConstructor(Type.EmptyTypes);

    public static string TypeName() => typeof(Reflected).ToString();

    public static byte[] NoBytes() => Array.Empty<byte>();

    public static Task Completed() => Task.CompletedTask;

    public static object Encoding() => System.Text.Encoding.UTF8;

    public static object Comparer() => EqualityComparer<string>.Default;

    public static object Cast(object value) => value as IDisposable;

    public static object ThreadStatic() => mine;

    public static int Hash(int value) => HashCode.Combine(value);
}
