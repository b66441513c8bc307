// Methods whose code comes mostly from the framework's inlinees.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

public struct Id : IEquatable<Id>
{
    public int Number;

    public bool Equals(Id other) => Same(Number, other.Number); // calls Same

    [MethodImpl(MethodImplOptions.NoInlining)]
    static bool Same(int left, int right) => left == right;
}

public static class Folded
{
    public static int Read(ReadOnlySpan<char> text, List<int> numbers)
    {
        text = text.Trim(); // trims
        numbers.Add(text.Slice(1).Length + numbers[0]); // adds
        return Twice(text.Length); // doubles
    }

    static int Twice(int number) => 2 * Math.Max(number, 0); // takes the greater

    public static bool Compare(Id left, Id right) => EqualityComparer<Id>.Default.Equals(left, right); // compares
}
