// A hot loop over an interface that only ever meets one class. It runs until the loop is at Tier1, and then some more.
using System;
using System.Runtime.CompilerServices;

interface IShape
{
    int Area();
}

class Square : IShape
{
    public int Side = 3;
    public int Area() => Side * Side;
}

class Circle : IShape
{
    public int Area() => 3;
}

static class Shapes
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Total(IShape[] shapes)
    {
        int total = 0;
        foreach (var shape in shapes)
            total += shape.Area();
        return total;
    }

    static int Main(string[] arguments)
    {
        var shapes = new IShape[500];
        Array.Fill(shapes, arguments.Length > 0 ? new Circle() : new Square());
        long total = Tiering.RunUntilOptimized(() => Total(shapes), nameof(Total));
        for (int i = 0; i < 300_000; i++)
            total += Total(shapes);
        Console.WriteLine(total);
        return Environment.GetEnvironmentVariable("DOTNET_Fail") == "1" ? 7 : 0;
    }
}
