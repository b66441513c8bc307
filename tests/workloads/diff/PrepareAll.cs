// Has the JIT compile the static methods of its assembly, and runs none of them.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

static class PrepareAll
{
    static void Main()
    {
        const BindingFlags own = BindingFlags.Public | BindingFlags.Static | BindingFlags.DeclaredOnly;
        foreach (Type type in typeof(PrepareAll).Assembly.GetExportedTypes())
        {
            Type[] arguments = type.GetGenericArguments().Select(_ => typeof(string)).ToArray();
            RuntimeTypeHandle[] handles = arguments.Select(argument => argument.TypeHandle).ToArray();
            foreach (MethodInfo method in (arguments.Length > 0 ? type.MakeGenericType(arguments) : type).GetMethods(own))
                if (!method.IsGenericMethod)
                    RuntimeHelpers.PrepareMethod(method.MethodHandle, handles);
        }
    }
}
