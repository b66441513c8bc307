// Compiles dynamic methods that all have one name and few shapes of IL. They differ in what their tokens stand for.
// The arguments are a seed and a count. It prints each method's recipe; equal recipes are equal code.
using System;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;

public static class Twins
{
    public static int First = 1, Second = 2, Third = 3;

    [MethodImpl(MethodImplOptions.NoInlining)] public static int Above(int value) => value + 1;
    [MethodImpl(MethodImplOptions.NoInlining)] public static int Below(int value) => value - 1;
    [MethodImpl(MethodImplOptions.NoInlining)] public static int Twice(int value) => value * 2;
    [MethodImpl(MethodImplOptions.NoInlining)] public static int Take(object value) => value.GetHashCode();
    [MethodImpl(MethodImplOptions.NoInlining)] public static int Sized<T>(int value) => value;

    public sealed class Apple;
    public sealed class Pear;
    public enum Colour;
    public enum Shape;

    static string Step(ILGenerator il, Random random)
    {
        T Pick<T>(params T[] choices) => choices[random.Next(choices.Length)];
        void Call(string name) => il.Emit(OpCodes.Call, typeof(Twins).GetMethod(name));
        switch (random.Next(5))
        {
            case 0:
                string callee = Pick("Above", "Below", "Twice");
                il.Emit(OpCodes.Ldarg_0);
                Call(callee);
                return "call " + callee;
            case 1:
                string field = Pick("First", "Second", "Third");
                il.Emit(OpCodes.Ldsfld, typeof(Twins).GetField(field));
                return "read " + field;
            case 2:
                string text = Pick("red", "tan");
                il.Emit(OpCodes.Ldstr, text);
                Call("Take");
                return "text " + text;
            case 3:
                Type element = Pick(typeof(Apple), typeof(Pear));
                il.Emit(OpCodes.Ldarg_0);
                il.Emit(OpCodes.Newarr, element);
                Call("Take");
                return "array " + element.Name;
            default:
                Type argument = Pick(typeof(Colour), typeof(Shape));
                il.Emit(OpCodes.Ldarg_0);
                il.Emit(OpCodes.Call, typeof(Twins).GetMethod("Sized").MakeGenericMethod(argument));
                return "generic " + argument.Name;
        }
    }

    static void Main(string[] words)
    {
        var random = new Random(int.Parse(words[0]));
        Console.WriteLine(First + Second + Third);
        for (int count = int.Parse(words[1]); count > 0; count--)
        {
            var method = new DynamicMethod("Twin", typeof(int), [typeof(int)], typeof(Twins));
            ILGenerator il = method.GetILGenerator();
            Console.WriteLine($"{Step(il, random)}, {Step(il, random)}");
            il.Emit(OpCodes.Xor);
            il.Emit(OpCodes.Ret);
            method.CreateDelegate<Func<int, int>>()(1);
        }
    }
}
