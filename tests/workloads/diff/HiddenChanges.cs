// With AFTER, each method of Changed and Shared does something else, by code that differs only in a number or not at all.
using System;
using System.Collections.Generic;

public static class Fields
{
    public static int A, B;
    [ThreadStatic] public static int C, D;
}

public class Shared<T, U> where T : class where U : class
{
    public static int K, L;
#if AFTER
    public static int Constant(int k) { int n = 77; if (K > 0) n = Environment.TickCount; return n * k; }
    public static int Field() => L;
    public static object Lookup() => typeof(List<U>);
#else
    public static int Constant(int k) { int n = 55; if (K > 0) n = Environment.TickCount; return n * k; }
    public static int Field() => K;
    public static object Lookup() => typeof(List<T>);
#endif
}

public static class Changed
{
    const string Long = "0123456789012345678901234567890123456789012345678901234567890123456789";
#if AFTER
    public static string Literal() => "DELETE";
    public static string LikeAMadeUpName() => "loop@2";
    public static string LongLiteral() => Long + "b";
    public static string Surrogate() => "\ud801";
    public static int Thrown(int n) => n > 0 ? n : throw new Exception("after!");
    public static int Field() => Fields.B;
    public static int Thread() => Fields.D;
    public static ReadOnlySpan<byte> Table => new byte[] { 9, 9, 9, 4, 5 };
    public static ReadOnlySpan<byte> LongTable => "0123456789012345678901234567890b"u8;
    public static bool TooBig(long x) => x > 120_000_000_000_000;
    public static Type Type() => typeof(Random);
    public static bool Is(object value) => value is Random;
    public static void Catch(Action action) { try { action(); } catch (FormatException) { } }
#else
    public static string Literal() => "SELECT";
    public static string LikeAMadeUpName() => "loop@1";
    public static string LongLiteral() => Long + "a";
    public static string Surrogate() => "\ud800";
    public static int Thrown(int n) => n > 0 ? n : throw new Exception("before");
    public static int Field() => Fields.A;
    public static int Thread() => Fields.C;
    public static ReadOnlySpan<byte> Table => new byte[] { 1, 2, 3, 4, 5 };
    public static ReadOnlySpan<byte> LongTable => "0123456789012345678901234567890a"u8;
    public static bool TooBig(long x) => x > 100_000_000_000_000;
    public static Type Type() => typeof(Exception);
    public static bool Is(object value) => value is Exception;
    public static void Catch(Action action) { try { action(); } catch (ArgumentException) { } }
#endif
}
