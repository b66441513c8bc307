#nullable enable
namespace Jitrr.Driver;

/// <summary>For --run-static-constructors: the only place where the assembly's code runs.</summary>
internal sealed class StaticConstructors(bool warns)
{
    private readonly HashSet<Type> tried = [];

    /// <summary>Those of its dependencies first, as its static constructors may count on them.</summary>
    public void RunModuleInitializers(Module module, Image image, Dependencies dependencies)
    {
        foreach ((Module other, int token) in dependencies.ModuleInitializers(module, image))
        {
            Run($"the module initializer of {other.Assembly.GetName().Name}", () => other.ResolveMethod(token)!.Invoke(null, null));
        }
    }

    public void RunFor(Type? type)
    {
        if (type?.TypeInitializer != null && tried.Add(type)
            && Run($"the static constructor of {type}", () => RuntimeHelpers.RunClassConstructor(type.TypeHandle)))
        {
            Shim.NoteInitialized(type.TypeHandle.Value);
        }
    }

    private bool Run(string name, Action code)
    {
        Launcher.Tell(Line.Running, name);
        try
        {
            code();
            return true;
        }
        catch (Exception error)
        {
            Exception cause = error.GetBaseException();
            if (warns)
            {
                Launcher.Tell(Line.Warning, $"{name} threw {cause.GetType().Name}: {cause.Message}");
            }
            return false;
        }
        finally
        {
            Launcher.Tell(Line.Running);
        }
    }
}
