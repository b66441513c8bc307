// Vectors of every width, hardware intrinsics and floating-point constants, which go to read-only data.
using System;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;

static class Simd
{
    const MethodImplOptions Optimized = MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining;

    [MethodImpl(Optimized)]
    static int Dot(int[] left, int[] right)
    {
        Vector<int> sum = Vector<int>.Zero;
        for (int i = 0; i < left.Length; i += Vector<int>.Count)
            sum += new Vector<int>(left, i) * new Vector<int>(right, i);
        return Vector.Sum(sum);
    }

    [MethodImpl(Optimized)]
    static Vector128<int> Reverse(Vector128<int> lanes) =>
        Vector128.Shuffle(lanes, Vector128.Create(3, 2, 1, 0)) + Vector128.Create(10, 20, 30, 40);

    [MethodImpl(Optimized)]
    static int CountAbove(int[] values) => BitOperations.PopCount(
        Vector256.GreaterThan(Vector256.Create(values), Vector256.Create(9, 8, 7, 6, 5, 4, 3, 2))
            .ExtractMostSignificantBits());

    [MethodImpl(Optimized)]
    static int WeightedSum(int[] values) => Vector512.Sum(
        Vector512.Create(values) * Vector512.Create(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));

    [MethodImpl(Optimized)]
    static int Distance(Vector128<byte> left, Vector128<byte> right) =>
        Sse2.IsSupported ? Vector128.Sum(Sse2.SumAbsoluteDifferences(left, right)) : 0;

    [MethodImpl(Optimized)]
    static float Transform(Vector3 point) =>
        Vector3.Transform(Vector3.Cross(point, Vector3.UnitZ), Matrix4x4.CreateScale(2.5f)).LengthSquared();

    [MethodImpl(Optimized)]
    static double Polynomial(double x) => Math.Floor(Math.FusedMultiplyAdd(x, 3.25, 1.125) * Math.Sqrt(Math.Abs(x)));

    static float Unoptimized(float x) => Vector128.Sum(Vector128.Create(x) * Vector128.Create(1f, 2f, 3f, 4f));

    static void Main()
    {
        int[] values = Enumerable.Range(1, 64).ToArray();
        Console.WriteLine($"{Dot(values, values)} {Reverse(Vector128.Create(values))} {CountAbove(values)}");
        Console.WriteLine($"{WeightedSum(values)} {Distance(Vector128.Create(values).AsByte(), Vector128<byte>.One)}");
        Console.WriteLine($"{Transform(new Vector3(1, 2, 3))} {Polynomial(16)} {Unoptimized(2)}");
    }
}
