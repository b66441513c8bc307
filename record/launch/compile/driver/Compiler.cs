#nullable enable
namespace Jitrr.Driver;

/// <summary>Has the JIT compile each method of an assembly, and calls none.</summary>
internal sealed class Compiler(Image image, Dependencies dependencies)
{
    private const string NoInstantiation = "is generic, and no types were found that meet its constraints";
    private const string NotGiven = "is not one that the runtime gives to the JIT";

    private readonly Module module = dependencies.LoadInput(image).ManifestModule;
    private TypeArguments? typeArguments;

    public void CompileFrom(int firstToken)
    {
        foreach (int token in image.Methods())
        {
            if (token >= firstToken)
            {
                Launcher.Tell(Line.Began, token.ToString(CultureInfo.InvariantCulture));
                string? reason = Compile(token);
                Shim.FollowCalls();
                Launcher.Tell(reason == null ? Line.Compiled : Line.Skipped, reason ?? "");
            }
        }
    }

    /// <summary>Returns why it was not compiled, or null.</summary>
    private string? Compile(int token)
    {
        MethodBase method;
        try
        {
            method = TypeArguments.Unstubbed(module.ResolveMethod(token)!);
            if (!method.IsGenericMethodDefinition && method.DeclaringType is not { IsGenericTypeDefinition: true })
            {
                return Prepare(method, []);
            }
        }
        catch (Exception error)
        {
            return Describe(error);
        }

        // All reference types share one body, and each value type has its own.
        string? reason = NoInstantiation;
        Type[]? first = null;
        foreach (bool preferValues in new[] { false, true })
        {
            try
            {
                Type[]? arguments = (typeArguments ??= new TypeArguments(module, image)).Choose(method, preferValues);
                if (arguments != null && (first == null || !ShareCode(first, arguments)))
                {
                    string? outcome = Prepare(TypeArguments.Instantiate(method, arguments), arguments);
                    reason = reason == null ? null : outcome;
                    first = arguments;
                }
            }
            catch (Exception error)
            {
                reason = reason == null ? null : Describe(error);
            }
        }
        return reason;
    }

    private static bool ShareCode(Type[] left, Type[] right)
    {
        for (int i = 0; i < left.Length; i++)
        {
            if (left[i] != right[i] && (left[i].IsValueType || right[i].IsValueType))
            {
                return false;
            }
        }
        return true;
    }

    private static string? Prepare(MethodBase method, Type[] arguments)
    {
        // The driver shares the core library with the runtime, so code that is installed there may run.
        if (method.Module == typeof(object).Module)
        {
            bool isNativeEntry = method.IsStatic && method.IsDefined(typeof(UnmanagedCallersOnlyAttribute), false);
            return Shim.CompileApart(method.MethodHandle.Value, isNativeEntry ? 1 : 0) != 0 ? null : NotGiven;
        }
        var handles = new RuntimeTypeHandle[arguments.Length];
        for (int i = 0; i < arguments.Length; i++)
        {
            handles[i] = arguments[i].TypeHandle;
        }
        RuntimeMethodHandle handle = method.MethodHandle;
        long before = JitInfo.GetCompiledMethodCount(currentThread: true);
        // PrepareMethod passes over a virtual method that has no entry point yet.
        handle.GetFunctionPointer();
        RuntimeHelpers.PrepareMethod(handle, handles);
        return JitInfo.GetCompiledMethodCount(currentThread: true) > before ? null : NotGiven;
    }

    private string Describe(Exception error)
    {
        string? lacking = error switch
        {
            FileNotFoundException absent => absent.FileName,
            FileLoadException unloadable => unloadable.FileName,
            _ => null,
        };
        if (lacking != null)
        {
            return dependencies.DescribeLack(new AssemblyName(lacking));
        }
        if (error is DllNotFoundException)
        {
            return $"cannot be compiled without loading the native library {error.Message}, which would run its code";
        }
        return error.InnerException != null
            ? Describe(error.InnerException)
            : $"is refused by the runtime: {error.GetType().Name}: {error.Message}";
    }
}
