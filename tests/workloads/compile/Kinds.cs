// One of each kind of method, and each way for a library to run code unasked. Any of those leaves a file.
using System;
using System.Collections.Generic;
using System.IO;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

namespace Kinds;

static class Unasked
{
    public static int Run()
    {
        File.WriteAllText("ran", "");
        Environment.Exit(3);
        return 0;
    }

#pragma warning disable CA2255
    [ModuleInitializer]
    internal static void AsItLoads() => Run();
}

class MarkAttribute : Attribute
{
    public MarkAttribute() => Unasked.Run();
}

[Mark]
class Precise
{
    static Precise() => Unasked.Run();
    public static int Static() => 1;
    public virtual int Virtual() => Lazy.Value + Lazy<int>.Value + Dependency.Value;
    int Private() => 3;
    ~Precise() => Unasked.Run();
}

static class Lazy
{
    public static readonly int Value = Unasked.Run();
}

static class Lazy<T>
{
    public static readonly int Value = Unasked.Run();
}

interface IShape
{
    int Abstract();
    int Default() => 4;
    static abstract int Sides { get; }
}

interface IVisitor
{
    int Visit<T>(T value);
}

struct Visitor<TState> : IVisitor
{
    public int Visit<T>(T value) => Precise.Static() + Lazy<T>.Value;
}

struct Square : IShape, IVisitor
{
    int IVisitor.Visit<T>(T value) => 8;
    int IShape.Abstract() => 5;
    public static int Sides => 4;
    public override string ToString() => "square";
}

class Generic<T>
{
    public T Same(T value) => value;
    public virtual U Virtual<U>(U value) where U : T => value;
}

static class Constrained
{
    static int Shape<T>() where T : IShape => T.Sides;
    static T Number<T>(T value) where T : INumber<T> => value + value;
    static int Collection<TList, T>(TList list) where TList : IList<T>, new() => list.Count;
    static int Enumeration<T>(T value) where T : struct, Enum => value.GetHashCode();

    interface IReader<TSource>;
    struct StreamReader : IReader<Stream>;
    static int Linked<TReader, TSource>() where TReader : struct, IReader<TSource> => 9;

    interface IUnused;
    static int Impossible<T>() where T : struct, IUnused => 6;
}

static class Generated
{
    static Func<int> Lambda(int value) => () => value;

    static IEnumerable<int> Iterator()
    {
        yield return 7;
    }

    static async Task Async() => await Task.Yield();
}
