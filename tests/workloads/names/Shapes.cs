// Types for signatures in another assembly.
namespace Shapes;

public enum Small : byte { A }

public enum Wide : ulong { A }

public struct Point
{
    public int X, Y;

    public enum Axis : short { A }
}

public class Box<T>
{
    public enum State : sbyte { A }

    public struct Corner<U>;
}
