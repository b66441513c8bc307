#nullable enable
namespace Jitrr.Driver;

/// <summary>Has the JIT compile each method of an assembly.</summary>
internal sealed class Compiler(Image image, Dependencies dependencies)
{
    private const string NoInstantiation = "is generic, and no types were found that meet its constraints";
    private const string NotGiven = "is not one that the runtime gives to the JIT";

    // A line for each --instantiate: the tokens of its methods, each with a space after it, then a colon and the types.
    private readonly string[] requests = (Environment.GetEnvironmentVariable("JITRR_INSTANTIATE") ?? "").Split('\n')[..^1];
    private readonly Module module = dependencies.LoadInput(image).ManifestModule;
    private TypeArguments? typeArguments;
    private bool hasRunCode;

    /// <summary>Does something with a method and its type arguments. Returns why it could not, or null.</summary>
    private delegate string? Step(MethodBase method, Type[] arguments);

    /// <summary>All of them before any compile, so that no method's code depends on its place in the order.</summary>
    public void RunStaticConstructors(bool warns)
    {
        hasRunCode = true;
        Shim.LetCodeRun();
        var constructors = new StaticConstructors(warns);
        constructors.RunModuleInitializers(module, image, dependencies);
        foreach (int token in image.Methods())
        {
            Visit(token, tells: false, (method, _) =>
            {
                constructors.RunFor(method.DeclaringType);
                return null;
            });
        }
    }

    private List<int> Chosen()
    {
        if (Environment.GetEnvironmentVariable("JITRR_CHOSEN") is not string path)
        {
            return image.Methods();
        }
        byte[] bytes = File.ReadAllBytes(path);
        var tokens = new List<int>();
        for (int at = 0; at < bytes.Length; at += sizeof(int))
        {
            tokens.Add(BitConverter.ToInt32(bytes, at));
        }
        return tokens;
    }

    public void CompileFrom(int firstToken)
    {
        foreach (int token in Chosen())
        {
            if (token >= firstToken)
            {
                Launcher.Tell(Line.Began, token.ToString(CultureInfo.InvariantCulture));
                string? reason = Visit(token, tells: true, Prepare);
                Shim.FollowCalls();
                Launcher.TellWithNext(reason == null ? Line.Compiled : Line.Skipped, reason ?? "");
            }
        }
        Launcher.Flush();
    }

    /// <summary>Returns why the step succeeded for none of the method's instantiations, or null.</summary>
    private string? Visit(int token, bool tells, Step step)
    {
        MethodBase method;
        try
        {
            method = TypeArguments.Unstubbed(module.ResolveMethod(token)!);
            if (!method.IsGenericMethodDefinition && method.DeclaringType is not { IsGenericTypeDefinition: true })
            {
                return step(method, []);
            }
        }
        catch (Exception error)
        {
            return Describe(error);
        }
        string? reason = VisitUsual(method, step);
        for (int i = 0; i < requests.Length; i++)
        {
            string[] parts = requests[i].Split(':', 2);
            if (parts[0].Contains(token.ToString(CultureInfo.InvariantCulture) + " "))
            {
                string? outcome = VisitRequested(method, parts[1], step);
                // Instantiations that share their code are compiled once.
                outcome = outcome == NotGiven && reason == null ? null : outcome;
                reason = outcome == null ? null : reason;
                if (tells)
                {
                    Launcher.Tell(Line.Instantiated, i.ToString(CultureInfo.InvariantCulture) + (outcome == null ? "" : " " + outcome));
                }
            }
        }
        return reason;
    }

    // All reference types share one body, and each value type has its own.
    private string? VisitUsual(MethodBase method, Step step)
    {
        string? reason = NoInstantiation;
        Type[]? first = null;
        foreach (bool preferValues in new[] { false, true })
        {
            try
            {
                Type[]? arguments = (typeArguments ??= new TypeArguments(module, image)).Choose(method, preferValues);
                if (arguments != null && (first == null || !ShareCode(first, arguments)))
                {
                    string? outcome = step(TypeArguments.Instantiate(method, arguments), arguments);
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

    private string? VisitRequested(MethodBase method, string types, Step step)
    {
        try
        {
            Type[] arguments = new TypeNames(module, image, dependencies).FindAll(types);
            int count = TypeArguments.ParametersOf(method).Length;
            return arguments.Length == count
                ? step(TypeArguments.Instantiate(method, arguments), arguments)
                : $"takes {count} type argument{(count == 1 ? "" : "s")}, counting those of its class, and not {arguments.Length}";
        }
        catch (FormatException error)
        {
            return error.Message;
        }
        catch (Exception error)
        {
            return Describe(error);
        }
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

    private string? Prepare(MethodBase method, Type[] arguments)
    {
        // The driver shares the core library with the runtime, so code that is installed there may run.
        if (hasRunCode || method.Module == typeof(object).Module)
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
