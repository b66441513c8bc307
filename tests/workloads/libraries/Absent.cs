// Workloads are compiled against this library, but it is not there when they run.
namespace Absent;

public class Widget
{
    public static int Count() => 1;
}

public struct Size
{
    public int Width, Height;
}
