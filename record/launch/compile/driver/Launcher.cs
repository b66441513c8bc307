#nullable enable
namespace Jitrr.Driver;

/// <summary>The first letter of a line to the launcher. record/control/driver_lines.h has them too.</summary>
internal enum Line
{
    Error = 'E', // with no text, it takes the last one back
    Warning = 'W',
    LacksPackage = 'L',
    Assembly = 'A',
    Reference = 'R',
    Method = 'M', // token and name
    GenericMethod = 'G', // likewise
    Running = 'X', // the user's code that is about to run; with no text, it has ended
    Began = 'B', // a token
    Instantiated = 'I', // the number of an --instantiate, and why not if it failed
    Compiled = 'C',
    Skipped = 'S', // a reason
}

internal static class Launcher
{
    private const int Descriptor = 3;

    private static readonly FileStream Pipe =
        new(new SafeFileHandle(OperatingSystem.IsWindows() ? HandleOf(Descriptor) : Descriptor, false), FileAccess.Write);

    /// <summary>At once, so that the launcher knows which method the JIT died on.</summary>
    public static void Tell(Line kind, string text = "")
    {
        TellWithNext(kind, text);
        Pipe.Flush();
    }

    /// <summary>Each write wakes the launcher. So a line may wait for the next, or for <see cref="Flush"/>.</summary>
    public static void TellWithNext(Line kind, string text) =>
        Pipe.Write(Encoding.UTF8.GetBytes((char)kind + text.Replace("\n", "\\x0a") + "\n"));

    public static void Flush() => Pipe.Flush();

    [DllImport("ucrtbase", EntryPoint = "_get_osfhandle")]
    private static extern IntPtr HandleOf(int descriptor);
}
