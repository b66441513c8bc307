#nullable enable
namespace Jitrr.Driver;

/// <summary>Calls record/guest/shim/driver.c, which is there only while methods are compiled.</summary>
internal static unsafe class Shim
{
    private const string Library = "jitrr-shim";

    private static Action? work;

    /// <summary>Does the work inside a compile, whose ICorJitInfo serves the two calls below.</summary>
    public static void InsideCompile(Action action)
    {
        work = action;
        // Unlike the driver's own methods it is optimised, and it cannot have been compiled before.
        RuntimeMethodHandle lender = new Func<Lender[]>(Array.Empty<Lender>).Method.MethodHandle;
        Borrow(lender.Value, &Work);
        RuntimeHelpers.PrepareMethod(lender, [typeof(Lender).TypeHandle]);
        if (work != null)
        {
            throw new IOException("the runtime did not give its JIT to the recorder");
        }
    }

    /// <summary>Records code that is never installed. Returns 0 when the JIT made none.</summary>
    [DllImport(Library, EntryPoint = "jitrr_driver_compile_apart")]
    public static extern int CompileApart(IntPtr method, int isNativeEntry);

    /// <summary>With --follow-calls, does the same for all that the code recorded so far leads to.</summary>
    [DllImport(Library, EntryPoint = "jitrr_driver_follow_calls")]
    public static extern void FollowCalls();

    /// <summary>From here on the assembly's code may run, so only what is compiled apart is recorded.</summary>
    [DllImport(Library, EntryPoint = "jitrr_driver_let_code_run")]
    public static extern void LetCodeRun();

    /// <summary>After that: the JIT may see that this class is initialised.</summary>
    [DllImport(Library, EntryPoint = "jitrr_driver_note_initialized")]
    public static extern void NoteInitialized(IntPtr type);

    [DllImport(Library, EntryPoint = "jitrr_driver_borrow")]
    private static extern void Borrow(IntPtr lender, delegate* unmanaged<void> work);

    [UnmanagedCallersOnly]
    private static void Work()
    {
        work!();
        work = null;
    }

    private struct Lender;
}
