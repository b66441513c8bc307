// https://github.com/dotnet/runtime/issues/106607
// The JIT loops for ever on obfuscated arithmetic, in a method that is not optimised. Default settings.
// Right: exit 0 (8.0.34 and all later). 8.0.0: it never ends. Culprit: Veil:Unmask.
using System; using System.Reflection; using System.Reflection.Emit;
static class Scrambled
{
    // What an obfuscator leaves: constants that no compiler has folded, and a term that is always zero.
    static int Main()
    {
        var type = AssemblyBuilder.DefineDynamicAssembly(new("Veiled"), AssemblyBuilderAccess.Run).DefineDynamicModule("Veiled").DefineType("Veil");
        var method = type.DefineMethod("Unmask", MethodAttributes.Public | MethodAttributes.Static, typeof(int), new[] { typeof(int) });
        method.SetImplementationFlags(MethodImplAttributes.NoOptimization);
        var il = method.GetILGenerator();
        il.Emit(OpCodes.Ldarg_0); il.Emit(OpCodes.Ldc_I4, 2_000_000_000); il.Emit(OpCodes.Ldc_I4, 1_000_000_000); il.Emit(OpCodes.Add); il.Emit(OpCodes.Add);
        il.Emit(OpCodes.Ldarg_0); il.Emit(OpCodes.Ldarg_0); il.Emit(OpCodes.Sub);
        il.Emit(OpCodes.Ldc_I4, 94); il.Emit(OpCodes.Ldc_I4, 31); il.Emit(OpCodes.And); il.Emit(OpCodes.Shl);
        il.Emit(OpCodes.Add); il.Emit(OpCodes.Ret);
        int got = type.CreateType().GetMethod("Unmask").CreateDelegate<Func<int, int>>()(7);
        Console.WriteLine(got);
        return got == unchecked(7 + 2_000_000_000 + 1_000_000_000) ? 0 : 1;
    }
}
