// Each planted site has a comment that names it, so that tests find its line.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Planted
{
    interface IShape { int Area(); }
    sealed class Square : IShape { public int Side = 3; public int Area() => Side * Side; }
    sealed class Circle : IShape { public int Radius = 2; public int Area() => 3 * Radius * Radius; }
    sealed class Point { public int X, Y; }
    class Animal { public virtual int Legs() => 4; }
    class Bird : Animal { public override int Legs() => 2; }

    static class Cases
    {
        const MethodImplOptions Apart = MethodImplOptions.NoInlining;
        public static object Kept;

        [MethodImpl(Apart)]
        public static void Box(int value)
        {
            value *= 3;
            Kept = value; // box
        }

        [MethodImpl(Apart)]
        public static long[] Array(int length)
        {
            length += 2;
            return new long[length]; // array
        }

        [MethodImpl(Apart)]
        public static Func<int> Closure(int seed)
        {
            seed++; // after closure
            return () => seed; // delegate
        }

        [MethodImpl(Apart)]
        public static int OnStack(int x)
        {
            var point = new Point { X = x, Y = 2 }; // on stack
            return point.X * point.Y;
        }

        [MethodImpl(Apart)]
        public static int Checks(int[] values, int index)
        {
            int sum = 0;
            for (int i = 0; i < values.Length; i++)
                sum += values[i]; // removed check
            sum += values[index]; // kept check
            return sum;
        }

        [MethodImpl(Apart)]
        public static int Grid(int[,] grid, int[] row, int index)
        {
            index += grid[index, index + 1]; // two checks
            Kept = row;
            return row[index]; // check after two
        }

        [MethodImpl(Apart)]
        static int Refused(int x) => x * 7;

        static int Small(int x) => x + 1;

        [MethodImpl(Apart)]
        public static int Calls(int x)
        {
            x = Small(x); // inlined
            x = Refused(x); // refused first
            x ^= 5;
            x = Refused(x); // refused second
            return x + 1;
        }

        static int At(int[] values, int index)
        {
            return values[index]; // check in inlinee
        }

        static Point Make(int x)
        {
            return new Point { X = x }; // allocation in inlinee
        }

        [MethodImpl(Apart)]
        public static int Nested(int[] values, int index)
        {
            int first = At(values, index); // calls At
            Kept = Make(first); // calls Make
            Kept = new List<int>(); // list after inlinee
            return first;
        }

        [MethodImpl(Apart)]
        public static int Throwing(int x)
        {
            if (x < 0)
                throw new InvalidOperationException("negative: " + x); // only throws
            return x * 2;
        }

        [MethodImpl(Apart)]
        public static int Indirect(Animal animal, Func<int> function, string text, Span<byte> bytes, int index)
        {
            int sum = animal.Legs(); // virtual
            sum += function(); // invoke
            sum += text[index]; // string check
            sum += bytes[index]; // span check
            return sum;
        }

        [MethodImpl(Apart)]
        public static int Guarded(IShape shape)
        {
            int area = shape.Area(); // guarded
            return area + 1;
        }
    }

    static class Program
    {
        static void Main()
        {
            int[] values = { 1, 2, 3 };
            Cases.Box(1);
            long sum = Cases.Array(1).Length + Cases.OnStack(2) + Cases.Checks(values, 1) + Cases.Calls(3);
            sum += Cases.Nested(values, 2) + Cases.Throwing(1) + Cases.Grid(new int[2, 2], values, 0);
            sum += Cases.Indirect(new Bird(), Cases.Closure(1), "ab", new byte[2], 1);
            IShape square = new Square(), circle = new Circle();
            long Round()
            {
                long areas = 0;
                for (int i = 0; i < 200; i++)
                    areas += Cases.Guarded(i % 8 == 7 ? circle : square);
                return areas;
            }
            Console.WriteLine(sum + Tiering.RunUntilOptimized(Round, "Guarded"));
        }
    }
}
