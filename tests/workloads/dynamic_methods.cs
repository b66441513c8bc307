// Methods made at run time. Some share a name, and some have names that a report could take for markup or a formula.
using System;
using System.Linq.Expressions;
using System.Reflection.Emit;
using System.Text.RegularExpressions;

static class DynamicMethods
{
    // (int n) => 1 * factor + ... + n * factor + "text".Length, as a loop, so that JIT options can change the code.
    static Func<int, int> Emit(string name, int factor)
    {
        var method = new DynamicMethod(name, typeof(int), [typeof(int)]);
        ILGenerator il = method.GetILGenerator();
        il.DeclareLocal(typeof(int));
        Label top = il.DefineLabel();
        il.MarkLabel(top);
        il.Emit(OpCodes.Ldc_I4, factor);
        OpCode[] body = [OpCodes.Ldarg_0, OpCodes.Mul, OpCodes.Ldloc_0, OpCodes.Add, OpCodes.Stloc_0,
            OpCodes.Ldarg_0, OpCodes.Ldc_I4_1, OpCodes.Sub, OpCodes.Dup];
        foreach (OpCode code in body)
            il.Emit(code);
        il.Emit(OpCodes.Starg_S, (byte)0);
        il.Emit(OpCodes.Brtrue, top);
        il.Emit(OpCodes.Ldstr, "text");
        il.Emit(OpCodes.Call, typeof(string).GetProperty(nameof(string.Length)).GetMethod);
        il.Emit(OpCodes.Ldloc_0);
        il.Emit(OpCodes.Add);
        il.Emit(OpCodes.Ret);
        return method.CreateDelegate<Func<int, int>>();
    }

    static void Main()
    {
        string[] names = ["Twin", "Twin", "<script>", "=1+1", "a|b,\"c\"`d`", "../../größe", "red\e[31m", "two\nlines"];
        for (int i = 0; i < names.Length; i++)
            Console.WriteLine(Emit(names[i], i + 2)(10));

        Expression<Func<string, int, bool>> longer = (text, length) => text.Trim().Length > length;
        Console.WriteLine(longer.Compile()(" four ", 3));
        Console.WriteLine(new Regex(@"(\w+)@(\d{2,})", RegexOptions.Compiled).Match("to ann@42").Groups[2]);
    }
}
