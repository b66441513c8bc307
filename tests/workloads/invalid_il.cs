// Methods that the JIT refuses, or for which the runtime throws through it, and a sound one that tries to inline them.
using System;
using System.Reflection;
using System.Reflection.Emit;

static class InvalidIl
{
    static readonly TypeBuilder type = AssemblyBuilder
        .DefineDynamicAssembly(new AssemblyName("Emitted"), AssemblyBuilderAccess.Run)
        .DefineDynamicModule("Emitted").DefineType("Invalid", TypeAttributes.Public);

    static MethodBuilder Define(string name, Action<ILGenerator> emit)
    {
        MethodBuilder method = type.DefineMethod(
            name, MethodAttributes.Public | MethodAttributes.Static, typeof(int), [typeof(int)]);
        emit(method.GetILGenerator());
        method.GetILGenerator().Emit(OpCodes.Ret);
        return method;
    }

    static void Try(string name, Func<Func<int, int>> create)
    {
        try
        {
            Console.WriteLine($"{name} {create()(0)}");
        }
        catch (SystemException error)
        {
            Console.WriteLine($"{name} {error.GetType().Name}");
        }
    }

    static void Main()
    {
        MethodBuilder[] invalid =
        [
            Define("StackUnderflow", il => il.Emit(OpCodes.Add)),
            Define("BadOpcode", il => il.Emit(OpCodes.Prefix3)),
            Define("BadLocal", il => il.Emit(OpCodes.Ldloc_3)),
            Define("BadToken", il => il.Emit(OpCodes.Call, 0x0A00FFFF)),
        ];
        MethodBuilder caller = Define("InlinesInvalid", il =>
        {
            Label done = il.DefineLabel();
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Dup);
            il.Emit(OpCodes.Brfalse, done);
            foreach (MethodBuilder method in invalid)
                il.Emit(OpCodes.Call, method);
            il.MarkLabel(done);
        });
        caller.SetImplementationFlags(MethodImplAttributes.AggressiveOptimization);

        Type finished = type.CreateType();
        foreach (MethodBuilder method in (MethodBuilder[])[caller, .. invalid])
            Try(method.Name, finished.GetMethod(method.Name).CreateDelegate<Func<int, int>>);

        var endless = new DynamicMethod("FallsOffTheEnd", typeof(int), [typeof(int)]);
        endless.GetILGenerator().Emit(OpCodes.Nop);
        Try(endless.Name, endless.CreateDelegate<Func<int, int>>);
    }
}
