// Explicit tail calls, which C# cannot write: a loop, a jump, and calls that need the runtime's helper stubs.
using System;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;

static class TailCalls
{
    // Deep enough to overflow the stack unless the calls really are tail calls.
    const long Depth = 1_000_000;

    static readonly TypeBuilder type = AssemblyBuilder
        .DefineDynamicAssembly(new AssemblyName("Emitted"), AssemblyBuilderAccess.Run)
        .DefineDynamicModule("Emitted").DefineType("Tail", TypeAttributes.Public);

    static MethodBuilder Define(string name, int parameters) => type.DefineMethod(
        name, MethodAttributes.Public | MethodAttributes.Static, typeof(long),
        Enumerable.Repeat(typeof(long), parameters).ToArray());

    // (count, sum, padding...) => count == 0 ? sum : callee(count - 1, sum + count, padding...)
    static void EmitStep(MethodBuilder method, MethodBuilder callee, int calleeParameters, bool indirect = false)
    {
        ILGenerator il = method.GetILGenerator();
        Label more = il.DefineLabel();
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Brtrue, more);
        il.Emit(OpCodes.Ldarg_1);
        il.Emit(OpCodes.Ret);
        il.MarkLabel(more);
        OpCode[] arguments = [OpCodes.Ldarg_0, OpCodes.Ldc_I4_1, OpCodes.Conv_I8, OpCodes.Sub,
            OpCodes.Ldarg_1, OpCodes.Ldarg_0, OpCodes.Add];
        foreach (OpCode code in arguments.Concat(Enumerable.Repeat(OpCodes.Ldarg_0, calleeParameters - 2)))
            il.Emit(code);
        if (indirect)
            il.Emit(OpCodes.Ldftn, callee);
        il.Emit(OpCodes.Tailcall);
        if (indirect)
            il.EmitCalli(OpCodes.Calli, CallingConventions.Standard, typeof(long),
                Enumerable.Repeat(typeof(long), calleeParameters).ToArray(), null);
        else
            il.Emit(OpCodes.Call, callee);
        il.Emit(OpCodes.Ret);
    }

    static void Main()
    {
        MethodBuilder loop = Define("Loop", 2), ping = Define("Ping", 2), pong = Define("Pong", 2);
        EmitStep(loop, loop, 2);
        EmitStep(ping, pong, 2);
        EmitStep(pong, ping, 2, indirect: true);

        // Wide takes arguments on the stack, for which Narrow's caller left no room.
        MethodBuilder narrow = Define("Narrow", 2), wide = Define("Wide", 12), pointer = Define("NarrowIndirect", 2);
        EmitStep(narrow, wide, 12);
        EmitStep(wide, pointer, 2);
        EmitStep(pointer, wide, 12, indirect: true);

        Type finished = type.CreateType();
        foreach (string name in new[] { "Loop", "Ping", "Narrow" })
            Console.WriteLine($"{name} {finished.GetMethod(name).CreateDelegate<Func<long, long, long>>()(Depth, 0)}");
    }
}
