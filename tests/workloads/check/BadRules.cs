// Each rule here is an error, and the words in the block comment before it are in the message.
public abstract class BadRules
{
    /*not 'forbids'*/ // jitrr: forbids allocation
    /*not 'alocation'*/ // jitrr: forbid alocation
    /*needs a kind*/ // jitrr: forbid
    /*'forbid' or 'allow'*/ // jitrr:
    /*starts with 'jitrr:'*/ // jitrr forbid allocation
    /*starts with 'jitrr:'*/ // jittr: forbid allocation
    /*needs a reason*/ // jitrr: allow allocation
    /*needs a reason*/ // jitrr: allow allocation:
    /*a reason follows a colon*/ // jitrr: allow allocation rarely
    /*starts with 'jitrr:'*/ // jitrr forbid alocation
    /*ends in a comma*/ // jitrr: forbid call,
    /*must start its comment*/ // It's hot. jitrr: forbid allocation
    /*must start its comment*/ // jitrr: allow call: it's cheap // jitrr: forbid allocation
    public static object Worded() => new object();

    public static object Second() => new object(); /*must start its comment*/ // hot // jitrr: forbid allocation

    /*covers no code*/ // jitrr: forbid allocation
    public abstract void Abstract();

    /*covers no code*/ // jitrr: forbid allocation
    public int Field;

    /*covers no code*/ // jitrr: forbid allocation
    public class Nested
    {
        public static int First() => 1;
        /*covers no code*/ // jitrr: allow allocation: after the last
    }

    public static int Signature() /*covers no code*/ // jitrr: forbid allocation
    {
        return 1;
    }

#if NETWORK
    /*branch of #if*/ // jitrr: forbid allocation
    public static int Inactive() => 1;
#endif
#if NET8_0_OR_GREATER && MYFLAG
    /*branch of #if*/ // jitrr: forbid allocation
    public static int InactiveOnAnyFramework() => 1;
#endif
#if NETFRAMEWORK
#if MYFLAG
    /*branch of #if*/ // jitrr: forbid allocation
    public static int InactiveThereToo() => 1;
#endif
#elif MYFLAG
    /*branch of #if*/ // jitrr: forbid allocation
    public static int InactiveAfterFramework() => 1;
#endif

    public static int ClearedInProlog(int number)
    {
        (string, string, string, string, string, string) texts = default; /*does not tell*/ // jitrr: forbid zeroing
        return System.HashCode.Combine(texts.GetHashCode(), number); // jitrr: forbid zeroing
    }

    /*needs Absent*/ // jitrr: forbid allocation
    public static object NotCompiled() => new Absent();

    // jitrr: forbid allocation
    public static int Sound() => 1;

    // The JIT keeps the first of the equal statements.
    public static void MergedCalls(bool choice, object[] kept)
    {
        if (choice)
        {
            Count = 1;
            Called(kept);
        }
        else
        {
            Count = 2;
            Called(kept); /*does not tell*/ // jitrr: forbid call
        }
        Count++;
    }

    public static void MergedChecks(bool choice, int[] numbers, int index)
    {
        if (choice)
        {
            Count = 1;
            numbers[index] = 0;
        }
        else
        {
            Count = 2;
            numbers[index] = 0; /*does not tell*/ // jitrr: forbid range_check
        }
        Count++;
    }

    public static int Count;

    [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
    static string Called(object[] kept) => null;

#line 10
    /*#line*/ // jitrr: forbid allocation
    public static int Renumbered() => 1;
#line default
}
/*covers no code*/ // jitrr: forbid allocation
