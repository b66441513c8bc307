// Usage: Runner ASSEMBLY CLASS
// Prints, for each public static method of the class, its name and the share of its calls that allocate once warm.
using System;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;

const int WarmingCalls = 300, MeasuredCalls = 1000;

var statements = Assembly.LoadFrom(args[0]).GetType(args[1], throwOnError: true);
foreach (var statement in statements.GetMethods(BindingFlags.Public | BindingFlags.Static))
{
    var call = Caller(statement);
    var inputs = new Inputs();
    nint code = statement.MethodHandle.GetFunctionPointer();
    for (int i = 0; i < WarmingCalls; i++)
        call(inputs, code);
    int allocating = 0;
    for (int i = 0; i < MeasuredCalls; i++)
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        call(inputs, code);
        if (GC.GetAllocatedBytesForCurrentThread() != before)
            allocating++;
    }
    Console.WriteLine($"{statement.Name} {(double)allocating / MeasuredCalls}");
}

// Reflection's own calls would box. A call through a pointer is never inlined, so the statement's result escapes.
static Action<Inputs, nint> Caller(MethodInfo statement)
{
    var caller = new DynamicMethod("Call", null, [typeof(Inputs), typeof(nint)]);
    var il = caller.GetILGenerator();
    foreach (var parameter in statement.GetParameters())
    {
        il.Emit(OpCodes.Ldarg_0);
        switch (typeof(Inputs).GetMember(parameter.Name))
        {
            case [FieldInfo field] when field.FieldType == parameter.ParameterType:
                il.Emit(OpCodes.Ldfld, field);
                break;
            case [PropertyInfo property] when property.PropertyType == parameter.ParameterType:
                il.Emit(OpCodes.Call, property.GetMethod);
                break;
            default:
                throw new MissingMemberException($"Inputs has no {parameter}, which {statement.Name} takes");
        }
    }
    il.Emit(OpCodes.Ldarg_1);
    var types = statement.GetParameters().Select(parameter => parameter.ParameterType).ToArray();
    il.EmitCalli(OpCodes.Calli, CallingConventions.Standard, statement.ReturnType, types, null);
    if (statement.ReturnType != typeof(void))
        il.Emit(OpCodes.Pop);
    il.Emit(OpCodes.Ret);
    return caller.CreateDelegate<Action<Inputs, nint>>();
}
