// Dynamic methods of one name. As many nops as the argument says change their IL and not their code.
using System;
using System.Reflection.Emit;

static class PaddedTwins
{
    static void Main(string[] arguments)
    {
        foreach (int result in new[] { 11, 22 })
        {
            DynamicMethod twin = new("Twin", typeof(int), []);
            ILGenerator il = twin.GetILGenerator();
            for (int i = 0; i < int.Parse(arguments[0]); i++)
                il.Emit(OpCodes.Nop);
            il.Emit(OpCodes.Ldc_I4, result);
            il.Emit(OpCodes.Ret);
            Console.WriteLine(twin.CreateDelegate<Func<int>>()());
        }
    }
}
