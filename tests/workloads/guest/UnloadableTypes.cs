// Emitted methods whose parameter is a type that is never finished. It prints each attempt to load that type.
using System;
using System.Reflection;
using System.Reflection.Emit;

var module = AssemblyBuilder.DefineDynamicAssembly(new("Emitted"), AssemblyBuilderAccess.Run).DefineDynamicModule("Emitted");
TypeBuilder never = module.DefineType("Never", TypeAttributes.Public), type = module.DefineType("Made", TypeAttributes.Public);
AppDomain.CurrentDomain.TypeResolve += (_, request) =>
{
    Console.WriteLine("resolve " + request.Name);
    return null;
};

MethodBuilder Define(string name, Type[] parameters, Action<ILGenerator> emit)
{
    MethodBuilder method = type.DefineMethod(name, MethodAttributes.Public | MethodAttributes.Static, null, parameters);
    emit(method.GetILGenerator());
    method.GetILGenerator().Emit(OpCodes.Ret);
    return method;
}

MethodBuilder takes = Define("Takes", [never, typeof(int[])], _ => { });
Define("TakesItsAddress", [], il => { il.Emit(OpCodes.Ldftn, takes); il.Emit(OpCodes.Pop); });
Define("TakesItsToken", [], il => { il.Emit(OpCodes.Ldtoken, takes); il.Emit(OpCodes.Pop); });
Define("CallsIt", [], il => { il.Emit(OpCodes.Ldnull); il.Emit(OpCodes.Ldnull); il.Emit(OpCodes.Call, takes); });
Type made = type.CreateType();
foreach (string name in new[] { "TakesItsAddress", "TakesItsToken", "CallsIt" })
{
    try
    {
        made.GetMethod(name).CreateDelegate<Action>()();
        Console.WriteLine(name + " ran");
    }
    catch (TypeLoadException)
    {
        Console.WriteLine(name + " threw");
    }
}
