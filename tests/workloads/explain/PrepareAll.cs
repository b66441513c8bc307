// Has the JIT compile every method of an assembly that needs no type arguments.
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

const BindingFlags All = BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic |
                         BindingFlags.Instance | BindingFlags.Static;
foreach (var type in Assembly.LoadFrom(args[0]).GetTypes().Where(type => !type.ContainsGenericParameters))
    foreach (MethodBase method in type.GetMethods(All).Concat<MethodBase>(type.GetConstructors(All)))
        if (!method.ContainsGenericParameters && method.GetMethodBody() != null)
            RuntimeHelpers.PrepareMethod(method.MethodHandle);
