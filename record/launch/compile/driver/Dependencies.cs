#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.Loader;
using System.Text.Json;

namespace Jitrr.Driver;

/// <summary>Finds what an assembly refers to, and loads all but the framework disarmed.</summary>
internal sealed class Dependencies : AssemblyLoadContext
{
    private readonly string input;
    private readonly List<string> places = []; // assemblies and folders
    private readonly List<string> packageFolders = [];
    private readonly Dictionary<string, string> unusable = [];
    private List<string>? packageFiles;

    public Dependencies(string input, string[] options)
    {
        this.input = Path.GetFullPath(input);
        places.Add(Path.GetDirectoryName(this.input)!);
        for (int i = 0; i < options.Length; i += 2)
        {
            (options[i] == "-p" ? packageFolders : places).Add(Path.GetFullPath(options[i + 1]));
        }
    }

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

    // The JIT asks for the address of a function that suppresses the GC transition, and loading a library runs its code.
    protected override IntPtr LoadUnmanagedDll(string unmanagedDllName) =>
        unmanagedDllName is "libc" or "libc.so.6" || File.Exists(Path.Combine(Program.Framework, unmanagedDllName + ".so"))
            ? IntPtr.Zero
            : throw new DllNotFoundException(unmanagedDllName);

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

    /// <summary>For crossgen2, which finds nothing by itself.</summary>
    public void ListClosure(Image first)
    {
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
                    Launcher.Tell(Line.Reference, path);
                    images.Add(image);
                }
                else if (i == 0 && FrameworkVersion(name.Name!) == null)
                {
                    Launcher.Tell(Line.Warning, "it " + DescribeLack(name));
                }
            }
        }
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

    private IEnumerable<string> Candidates(string name)
    {
        foreach (string place in places)
        {
            foreach (string path in new[] { place, Path.Combine(place, name + ".dll"), Path.Combine(place, name + ".exe") })
            {
                if (IsFileOf(name, path))
                {
                    yield return path;
                }
            }
        }
        foreach (string path in packageFiles ??= ReadPackageFiles())
        {
            if (IsFileOf(name, path))
            {
                yield return path;
            }
        }
    }

    private static bool IsFileOf(string name, string path) =>
        Path.GetFileNameWithoutExtension(path).Equals(name, StringComparison.OrdinalIgnoreCase) && File.Exists(path);

    // A library's build leaves its packages in NuGet's folder, and only deps.json tells where.
    private List<string> ReadPackageFiles()
    {
        var files = new List<string>();
        string manifest = Path.ChangeExtension(input, ".deps.json");
        try
        {
            if (File.Exists(manifest))
            {
                AddPackageFiles(File.ReadAllText(manifest), files);
            }
        }
        catch (Exception error) when (error is JsonException or KeyNotFoundException or InvalidOperationException or IOException)
        {
            Launcher.Tell(Line.Warning, $"cannot read {manifest}: {error.Message}");
        }
        return files;
    }

    private void AddPackageFiles(string manifest, List<string> files)
    {
        using JsonDocument document = JsonDocument.Parse(manifest);
        string target = document.RootElement.GetProperty("runtimeTarget").GetProperty("name").GetString() ?? "";
        foreach (JsonProperty library in document.RootElement.GetProperty("targets").GetProperty(target).EnumerateObject())
        {
            if (!library.Value.TryGetProperty("runtime", out JsonElement assets))
            {
                continue;
            }
            foreach (JsonProperty asset in assets.EnumerateObject())
            {
                foreach (string folder in packageFolders)
                {
                    files.Add(Path.Combine(folder, library.Name.ToLowerInvariant(), asset.Name));
                }
            }
        }
    }
}
