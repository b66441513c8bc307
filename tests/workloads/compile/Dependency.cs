// Loading it must run nothing either.
using System.IO;
using System.Runtime.CompilerServices;

public static class Dependency
{
    public static int Value => 8;

#pragma warning disable CA2255
    [ModuleInitializer]
    internal static void AsItLoads() => File.WriteAllText("ran", "");
}
