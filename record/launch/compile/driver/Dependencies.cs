#nullable enable
namespace Jitrr.Driver;

/// <summary>Finds what an assembly refers to, and loads all but the framework disarmed.</summary>
internal sealed class Dependencies : AssemblyLoadContext
{
    private readonly string input;
    private readonly List<string> places = []; // assemblies and folders
    private readonly List<Manifest> manifests = [];
    private readonly Dictionary<string, string> unusable = [];
    private readonly List<string> warnings = [];

    public Dependencies(string input, string[] others)
    {
        this.input = Path.GetFullPath(input);
        places.Add(Path.GetDirectoryName(this.input)!);
        foreach (string place in others)
        {
            places.Add(Path.TrimEndingDirectorySeparator(Path.GetFullPath(place)));
        }
        AddManifest(this.input);
        // An app's deps.json also says which code the libraries beside it get on this system.
        foreach (string place in places)
        {
            string[] files = Directory.Exists(Path.Combine(place, "runtimes")) ? Directory.GetFiles(place, "*.deps.json") : [];
            Array.Sort(files, StringComparer.Ordinal);
            foreach (string file in files)
            {
                string owner = file[..^"deps.json".Length] + "dll";
                if (owner != this.input)
                {
                    AddManifest(owner);
                }
            }
        }
    }

    private void AddManifest(string assembly)
    {
        string manifest = Path.ChangeExtension(assembly, ".deps.json");
        if (!File.Exists(manifest) || !File.Exists(assembly))
        {
            return;
        }
        // The host ends the process over JSON that lacks some of its keys.
        Launcher.Tell(Line.Error, $".NET cannot read {manifest}; build it again, or delete it");
        try
        {
            manifests.Add(new Manifest(Path.GetDirectoryName(assembly)!, new AssemblyDependencyResolver(assembly)));
        }
        catch (InvalidOperationException error)
        {
            warnings.Add($"cannot read {manifest}: {error.Message.ReplaceLineEndings(" ").Trim()}");
        }
        Launcher.Tell(Line.Error);
    }

    public void TellWarnings() => warnings.ForEach(warning => Launcher.Tell(Line.Warning, warning));

    public Assembly LoadInput(Image image)
    {
        Assembly core = typeof(object).Assembly;
        if (image.Name != core.GetName().Name)
        {
            return LoadFromStream(image.Disarmed());
        }
        return File.ReadAllBytes(input).AsSpan().SequenceEqual(File.ReadAllBytes(core.Location))
            ? core
            : throw new BadImageFormatException($"a runtime compiles only its own {image.Name}; pass its version as --runtime");
    }

    protected override Assembly? Load(AssemblyName assemblyName) =>
        Find(assemblyName.Name!, out _) is Image image ? LoadFromStream(image.Disarmed()) : null;

    // Loading a library runs its code. Only a method that is not recorded gets here: see record/port/pristine.c.
    protected override IntPtr LoadUnmanagedDll(string unmanagedDllName) =>
        Program.RunsCode || IsSystemLibrary(unmanagedDllName) ? IntPtr.Zero : throw new DllNotFoundException(unmanagedDllName);

    private static bool IsSystemLibrary(string name) =>
        OperatingSystem.IsWindows()
            ? Path.GetFileNameWithoutExtension(name).ToUpperInvariant() is "KERNEL32" or "NTDLL" or "UCRTBASE" && Path.GetFileName(name) == name
            : name is "libc" or "libc.so.6" || File.Exists(Path.Combine(Program.Framework, name + ".so"));

    /// <summary>What to tell of a dependency that did not load.</summary>
    public string DescribeLack(AssemblyName name)
    {
        if (unusable.TryGetValue(name.Name!, out string? why))
        {
            return $"needs {name.Name}, but {why}";
        }
        string version = FrameworkVersion(name.Name!) != null ? $" {name.Version}" : "";
        return $"needs {name.Name}{version}, which was not found; name it or its folder with -r";
    }

    // The resolver refuses a whole manifest when it misses a native library.
    public bool MayLackPackage(Image first) =>
        warnings.Count > 0 || (manifests.Count > 0 && Closure(first).Exists(found => found.Path == null));

    /// <summary>For crossgen2, which finds nothing by itself, and for the key of the cache.</summary>
    public void ListClosure(Image first, bool warns)
    {
        foreach (Found found in Closure(first))
        {
            if (found.Path != null)
            {
                Launcher.Tell(Line.Reference, found.Path);
            }
            else if (found.IsDirect && warns)
            {
                Launcher.Tell(Line.Warning, "it " + DescribeLack(found.Name));
            }
        }
    }

    /// <summary>The methods that were disarmed in an input and in all that it needs, the input's last.</summary>
    public List<(Module Module, int Token)> ModuleInitializers(Module module, Image first)
    {
        var initializers = new List<(Module, int)>();
        if (first.ModuleInitializer is { IsNil: false } own)
        {
            initializers.Add((module, MetadataTokens.GetToken(own)));
        }
        foreach (Found found in Closure(first))
        {
            if (found.Path != null && new Image(found.Path).ModuleInitializer is { IsNil: false } other)
            {
                initializers.Insert(0, (LoadFromAssemblyName(found.Name).ManifestModule, MetadataTokens.GetToken(other)));
            }
        }
        return initializers;
    }

    /// <summary>All that it needs besides the framework.</summary>
    private List<Found> Closure(Image first)
    {
        var closure = new List<Found>();
        var seen = new HashSet<string> { first.Name };
        var images = new List<Image> { first };
        for (int i = 0; i < images.Count; i++)
        {
            foreach (AssemblyName name in images[i].References())
            {
                if (!seen.Add(name.Name!))
                {
                    continue;
                }
                if (Find(name.Name!, out string path) is Image image)
                {
                    closure.Add(new Found(name, path, i == 0));
                    images.Add(image);
                }
                else if (!File.Exists(Path.Combine(Program.Framework, name.Name + ".dll")))
                {
                    closure.Add(new Found(name, null, i == 0));
                }
            }
        }
        return closure;
    }

    private static Version? FrameworkVersion(string name)
    {
        string path = Path.Combine(Program.Framework, name + ".dll");
        return File.Exists(path) ? AssemblyName.GetAssemblyName(path).Version : null;
    }

    // As in an app, the framework's own copy is taken unless another is newer.
    private Image? Find(string name, out string path)
    {
        foreach (string candidate in Candidates(name))
        {
            try
            {
                path = candidate;
                if (Path.GetDirectoryName(path) == Program.Framework)
                {
                    return null;
                }
                var image = new Image(path);
                return FrameworkVersion(name) >= image.Version ? null : image;
            }
            catch (Exception error) when (error is BadImageFormatException or IOException or UnauthorizedAccessException)
            {
                unusable.TryAdd(name, $"{candidate} will not do: {error.Message}");
            }
        }
        path = "";
        return null;
    }

    // The host's resolver takes a package's code for this system over the stub that lies beside the assembly.
    private List<string> Candidates(string name)
    {
        var paths = new List<string?>();
        var assembly = new AssemblyName { Name = name };
        foreach (string place in places)
        {
            foreach ((string folder, AssemblyDependencyResolver resolver) in manifests)
            {
                if (folder == place && resolver.ResolveAssemblyToPath(assembly) is string path && path.Replace('\\', '/').Contains("/runtimes/"))
                {
                    paths.Add(path);
                }
            }
            paths.AddRange(new[] { place, Path.Combine(place, name + ".dll"), Path.Combine(place, name + ".exe") });
        }
        foreach ((_, AssemblyDependencyResolver resolver) in manifests)
        {
            paths.Add(resolver.ResolveAssemblyToPath(assembly));
        }
        return paths.FindAll(path => name.Equals(Path.GetFileNameWithoutExtension(path), StringComparison.OrdinalIgnoreCase) && File.Exists(path))!;
    }

    private sealed record Manifest(string Folder, AssemblyDependencyResolver Resolver);

    private sealed record Found(AssemblyName Name, string? Path, bool IsDirect);
}
