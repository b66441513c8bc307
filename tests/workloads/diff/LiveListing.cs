// Has the live JIT compile every method of an assembly, which is how one gets its listings without jitrr.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

static class LiveListing
{
    private const BindingFlags Declared =
        BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance | BindingFlags.DeclaredOnly;

    static void Main(string[] arguments)
    {
        foreach (Type type in Assembly.LoadFrom(arguments[0]).GetTypes().Where(type => !type.ContainsGenericParameters))
        {
            foreach (MethodBase method in type.GetMethods(Declared).Concat<MethodBase>(type.GetConstructors(Declared)))
            {
                if (!method.ContainsGenericParameters && method.GetMethodBody() != null)
                {
                    // PrepareMethod passes over a virtual method that has no entry point yet.
                    method.MethodHandle.GetFunctionPointer();
                    RuntimeHelpers.PrepareMethod(method.MethodHandle);
                }
            }
        }
    }
}
