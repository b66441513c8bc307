// Constants of several alignments. As runtime-async methods, the last two also have tables of code pointers.
using System.Numerics;
using System.Threading.Tasks;

public static class Constants
{
    public static double Narrow(float f, double d) => f * 1.5f + d * 2.25;

    public static Vector4 Wide(float f, Vector4 v) => new Vector4(f * 1.5f) + v * new Vector4(1, 2, 3, 4);

    public static async Task<double> Before(Task<double> task, float f) => f * 1.5f + await task * 2.25;

    public static async Task<double> Between(Task<float> first, Task<double> second) =>
        await first * 1.5f + await second * 2.25;
}
