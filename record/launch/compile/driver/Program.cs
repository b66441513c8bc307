#nullable enable
namespace Jitrr.Driver;

/// <summary>
/// The managed half of <c>jitrr compile</c>, which starts it as
/// <c>jitrr-driver [try-]list|[try-]references|FIRST_TOKEN ASSEMBLY</c>, with the places of its dependencies in
/// the variables <c>JITRR_PLACE_0</c> and so on.
/// With <c>try-</c> it stops at a dependency that another folder of packages might hold.
/// </summary>
internal static class Program
{
    public static readonly string Framework = Path.GetDirectoryName(typeof(object).Assembly.Location)!;
    public static readonly bool RunsCode = Environment.GetEnvironmentVariable("JITRR_RUN_STATIC_CONSTRUCTORS") != null;

    private static int Main(string[] arguments)
    {
        // It is built against whichever .NET is at hand, and an older one would refuse those references by version.
        AssemblyLoadContext.Default.Resolving += LoadWhateverItsVersion;
        return Run(arguments[0], arguments[1]);
    }

    private static string[] ReadPlaces()
    {
        List<string> places = [];
        while (Environment.GetEnvironmentVariable("JITRR_PLACE_" + places.Count.ToString(CultureInfo.InvariantCulture)) is string place)
        {
            places.Add(place);
        }
        return places.ToArray();
    }

    private static Assembly? LoadWhateverItsVersion(AssemblyLoadContext context, AssemblyName name)
    {
        foreach (AssemblyName own in typeof(Program).Assembly.GetReferencedAssemblies())
        {
            if (own.Name == name.Name)
            {
                return context.LoadFromAssemblyPath(Path.Combine(Framework, name.Name + ".dll"));
            }
        }
        return null;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int Run(string task, string path)
    {
        try
        {
            var image = new Image(path);
            var dependencies = new Dependencies(path, ReadPlaces());
            if (int.TryParse(task, CultureInfo.InvariantCulture, out int firstToken))
            {
                Compile(new Compiler(image, dependencies), firstToken);
                return 0;
            }
            if (task is "try-list" or "try-references" && dependencies.MayLackPackage(image))
            {
                Launcher.Tell(Line.LacksPackage);
                return 0;
            }
            bool isForRuntime = task is "list" or "try-list";
            if (isForRuntime)
            {
                dependencies.LoadInput(image);
            }
            dependencies.ListClosure(image, warns: !isForRuntime);
            dependencies.TellWarnings();
            image.ListMethods();
            return 0;
        }
        catch (Exception error) when (error is BadImageFormatException or IOException or UnauthorizedAccessException)
        {
            Launcher.Tell(Line.Error, error.Message);
            return 1;
        }
    }

    private static void Compile(Compiler compiler, int firstToken)
    {
        if (RunsCode)
        {
            compiler.RunStaticConstructors(warns: firstToken == 0);
        }
        using (new FinalizerPause())
        {
            Shim.InsideCompile(() => compiler.CompileFrom(firstToken));
        }
        if (RunsCode)
        {
            // It may have started threads.
            Environment.Exit(0);
        }
    }
}
