// A line whose block comment says "diff" is only in the diff, which reports it under the keys that follow.
using System;
using System.Runtime.CompilerServices;

public class Item;

public static class Allowances
{
    public static object Kept, Other;

    public static void OnItsLine()
    {
        Kept = null;
        /*diff allowed*/ Other = new Item(); // jitrr: allow allocation: rare in <real> input
    }

    /*diff*/ // jitrr: allow allocation, write_barrier: for the whole method
    public static void OnItsMethod(string text)
    {
        Kept = null;
        /*diff allowed*/ Other = text.Substring(1);
    }

    public static void OfAnotherKind()
    {
        Kept = null;
        /*diff new*/ Other = new Item(); // jitrr: allow range_check: not this
    }

    /*diff*/ [MethodImpl(MethodImplOptions.NoInlining)]
    /*diff*/ static object NewCallee() => new Item(); // jitrr: allow allocation: in a new callee

    [MethodImpl(MethodImplOptions.NoInlining)]
    static object OldCallee() => new int[2]; // jitrr: allow allocation: in an old callee

    /*diff allowed*/ static object Inlinee() => new long[2]; // jitrr: allow allocation: in an inlinee

    public static void ForCallers()
    {
        Kept = null;
        /*diff allowed*/ Other = NewCallee();
        /*diff allowed*/ Other = OldCallee();
        /*diff*/ Kept = Inlinee();
    }

    /*diff*/ [MethodImpl(MethodImplOptions.NoInlining)]
    /*diff*/ static void Half()
    /*diff*/ {
    /*diff*/     Kept = new Item(); // jitrr: allow allocation: one of two
    /*diff*/     Other = new Item();
    /*diff*/ }

    public static void HalfAllowed()
    {
        Kept = null;
        /*diff allowed new*/ Half();
    }

    public static void AllowedBeforeItsTwin(string text)
    {
        /*diff allowed*/ Other = text.Substring(2); // jitrr: allow allocation: the new one
        Kept = text.Substring(1);
    }

    public static void NewBeforeItsAllowedTwin(string text)
    {
        /*diff new*/ Other = text.Substring(2);
        Kept = text.Substring(1); // jitrr: allow allocation: the old one
    }

    public static void ClosureInLoop(int count)
    {
        for (int i = 0; i < count; i++)
        {
            /*diff new*/ int copy = i;
            /*diff allowed*/ Kept = (Func<int>)(() => copy); // jitrr: allow allocation: only the delegate
        }
    }
}
