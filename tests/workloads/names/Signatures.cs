// Compiles methods whose names are hard to spell. It says which libraries were loaded after the first of them.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Shapes;

enum Local : uint { A }

struct Pair<A, B>
{
    public A First;
    public B Second;
}

namespace Outer.Space
{
    class Host
    {
        internal class Guest<T>
        {
            internal struct Inner;
        }
    }
}

unsafe class Plain
{
    public void Primitives(bool a, char b, sbyte c, byte d, short e, ushort f, int g, uint h, long i, ulong j) { }
    public static nuint More(nint a, nuint b, float c, double d, decimal e, string f, object g, TypedReference h) => 0;
    public static int* Pointers(int* a, void** b, ref Point c, in Local d, delegate*<int, List<int>, void> e, int f) => a;
    public static ref readonly int Modified(in int a, delegate* unmanaged[Cdecl, SuppressGCTransition]<int> b) => ref a;
    public static Local[,] Arrays(int[][] a, Point[,,] b, int*[] c, Small[] d, string[][,] e, delegate*<void>[] f) => null;
    public static Wide Enums(Local a, Small b, Point.Axis c, Box<string>.State d, DayOfWeek e, Local? f) => 0;
    public static void Forwarded(Environment.SpecialFolder a, FileShare b, ConsoleColor c, System.Net.HttpStatusCode d) { }
    internal static Box<Small>.Corner<Point> Nested(Outer.Space.Host.Guest<Local>.Inner a, List<int>.Enumerator b) => default;
    public static void Handles(RuntimeArgumentHandle a, RuntimeTypeHandle b, RuntimeMethodHandle c, Enum d) { }
    public static void Ünïcödé(Span<Small> a, (int, string) b) { }
}

unsafe class Shared<T>
{
    public T Itself(T a, T[] b, T[][] c, T[,] d, ref T e) => a;
    public static List<T> Mixed(Func<T, string> a, Func<string, string> b, Dictionary<Small, T[]> c) => null;
    internal static Pair<T, string>[] Structs(Pair<Pair<string, int>, T> a, List<Pair<T, Local>> b, Pair<T, int>[][] c) => null;
    public static Box<T>.State Enums(Func<Box<T>.State, string> a, Box<T>.Corner<string> b, Box<T>.State[] c) => 0;
    public U Both<U>(Func<T, U, string> a, U[] b, List<List<U>> c) => default;
}

static class Callers
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static List<Small> Callee(List<Wide> a, Box<int> b, Dictionary<System.Net.Sockets.SocketError, Uri> c) => null;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void TakesOnly(List<Wide> a, Point[] b, List<System.IO.Pipes.PipeDirection> c) { }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Box<int> ReturnsOnly() => null;

    // Nothing that this compiles makes the runtime load the callee's types.
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void WithoutLoading(bool really)
    {
        if (really)
        {
            TakesOnly(null, null, null);
            Expression<Func<object>> tree = () => ReturnsOnly();
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object Arrays(string[,] names, Point[,] points)
    {
        names[0, 0] = names[1, 1];
        points[0, 0].X++;
        return Callee(null, null, null);
    }

    [DllImport("libc")]
    public static extern nint strlen(string text);
}

static class Signatures
{
    const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic |
        BindingFlags.Static | BindingFlags.Instance | BindingFlags.DeclaredOnly;

    static void CompileAll(Type type, Type argument)
    {
        foreach (MethodInfo method in type.GetMethods(Declared))
        {
            MethodInfo closed = method.IsGenericMethod ? method.MakeGenericMethod(argument) : method;
            Type[] arguments = [.. type.GetGenericArguments(), .. closed.GetGenericArguments()];
            RuntimeHelpers.PrepareMethod(closed.MethodHandle, [.. arguments.Select(t => t.TypeHandle)]);
        }
    }

    static void Emit()
    {
        Type[] parameters = [typeof(Small), typeof(List<Point>), typeof(string[]), typeof(Point), typeof(int).MakeByRefType()];
        var dynamic = new DynamicMethod("Dynamic", typeof(Box<int>), parameters);
        LoadOpenTokens(dynamic.GetILGenerator());
        ReturnNull(dynamic.GetILGenerator());
        dynamic.Invoke(null, new object[parameters.Length]);

        AssemblyBuilder assembly = AssemblyBuilder.DefineDynamicAssembly(new("Emitted"), AssemblyBuilderAccess.Run);
        TypeBuilder type = assembly.DefineDynamicModule("Emitted").DefineType("Made.Emitted");
        ReturnNull(type.DefineMethod("Method", MethodAttributes.Static, typeof(Box<int>), parameters).GetILGenerator());
        CompileAll(type.CreateType(), null);
    }

    // Of methods whose type parameters are still open.
    static void LoadOpenTokens(ILGenerator il)
    {
        foreach (MethodInfo open in new[] { typeof(List<>).GetMethod("AddRange"), typeof(Array).GetMethod("Empty") })
        {
            il.Emit(OpCodes.Ldtoken, open);
            il.Emit(OpCodes.Pop);
        }
    }

    static void ReturnNull(ILGenerator il)
    {
        il.Emit(OpCodes.Ldnull);
        il.Emit(OpCodes.Ret);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void CompileTheRest()
    {
        CompileAll(typeof(Plain), null);
        CompileAll(typeof(Callers), null);
        Type[] types = [typeof(string), typeof(Small), typeof(Point), typeof(Pair<string, int>), typeof(Box<string>.State)];
        foreach (Type first in types)
            foreach (Type second in types)
                CompileAll(typeof(Shared<>).MakeGenericType(first), second);
        Emit();
        Callers.strlen("text");
    }

    static void Main()
    {
        Callers.WithoutLoading(false);
        foreach (Assembly assembly in AppDomain.CurrentDomain.GetAssemblies())
            Console.WriteLine(assembly.GetName().Name);
        CompileTheRest();
    }
}
