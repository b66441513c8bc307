// Each line that check must report says so in a block comment: the JSON's key, and for a site its kind.
#define SET
#define UNSET
#undef UNSET
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

namespace Rules;

public class Item;

public interface IShape
{
    int Area();
}

public class Base
{
    readonly Item item = new Item();
}

public class Derived : Base
{
    int number = 1; // jitrr: forbid allocation
}

public class AllowsItsField : Base
{
    readonly int[] numbers = new int[1]; // jitrr: allow allocation: not the base's

    // jitrr: forbid allocation
    public static void Make() => Methods.Kept = new AllowsItsField(); /*violations allocation*/ /*allowed allocation*/
}

public class Growing<T>
{
    T[] items = [];
    int count;

    // jitrr: forbid allocation
    public void Add(T item)
    {
        if (count == items.Length)
            Grow();
        items[count++] = item;

        [MethodImpl(MethodImplOptions.NoInlining)]
        void Grow() => items = new T[2 * count + 1];
    }

    // jitrr: forbid allocation
    public static Func<object> AsDelegate()
    {
        return Make;

        static object Make() => new Item(); /*violations allocation*/
    }
}

public class Methods
{
    public static object Kept;
    static Item lazy;
    readonly Item initialized = new Item(); /*violations allocation*/

    // jitrr: forbid allocation
    public static int Clean(ReadOnlySpan<byte> text) => text.IndexOf((byte)1);

    public static object Free() => new Item();

    // jitrr: forbid allocation
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static object Above() => new Item(); /*violations allocation*/

    [MethodImpl(MethodImplOptions.NoInlining)]
    // jitrr: forbid allocation
    public static object BelowAttribute() => new Item(); /*violations allocation*/

    public static object AtTheEnd()
    {
        return new Item(); /*violations allocation*/
        // jitrr: forbid allocation
    }

    public static object FreeAfterIt() => new Item();

    // jitrr: forbid allocation
    public static object BetweenInitializerAndConstructor() => null;

    // jitrr: forbid allocation
    public Methods()
    {
        Kept = null;
    }

    // jitrr: forbid allocation
    public static Item RunsOnce() => lazy ??= new Item();

    // jitrr: forbid allocation
    public static void Grows(List<int> list) => list.Add(1);

    // jitrr: forbid allocation
    public static int OnlyThrows(int number) => number > 0 ? number : throw new ArgumentException($"{number}");

    // jitrr: forbid allocation
    public static object Both
    {
        get => new Item(); /*violations allocation*/
        set => Kept = new Item(); /*violations allocation*/
    }

    public static object OnlySetter
    {
        get => new Item();
        // jitrr: forbid allocation
        set { Kept = new Item(); } /*violations allocation*/
    }

    // jitrr: forbid allocation
    public static object Generic<T>() where T : class => new T[2]; /*violations allocation*/

    // jitrr: forbid allocation
    [MethodImpl(MethodImplOptions.NoInlining)]
    static object AsItIsUsed<T>() => typeof(T) == typeof(Guid) ? new Item() : null; /*violations allocation*/

    // jitrr: forbid allocation
    public static object NeverUsed<T>() => typeof(T) == typeof(double) ? new Item() : null;

    public static object Uses() => AsItIsUsed<Guid>();

    // jitrr: forbid allocation
    public static bool operator ==(Methods left, Methods right) { Kept = new Item(); return true; } /*violations allocation*/
    public static bool operator !=(Methods left, Methods right) { Kept = new Item(); return false; }
}

public static class MadeByTheCompiler
{
    public static object Kept;

    // jitrr: forbid allocation
    public static async ValueTask Async(ValueTask task)
    {
        await task;
        Kept = new Item(); /*violations allocation*/
    }

    public static async ValueTask AfterAwait(ValueTask<int> task)
    {
        Kept = new int[await task]; /*violations allocation*/ // jitrr: forbid allocation
        Kept = new Item();
    }

    // jitrr: forbid allocation
    public static IEnumerable<object> Iterator()
    {
        yield return null; /*violations allocation*/
        yield return new Item(); /*violations allocation*/
    }

    // jitrr: forbid allocation
    public static Func<object> Lambda()
    {
        return static () =>
            new Item(); /*violations allocation*/
    }

    // jitrr: forbid allocation
    public static object LocalFunctions(int count)
    {
        if (count < 0)
            throw Describe(count);
        return Make(); /*violations allocation*/

        static Exception Describe(int count) => new ArgumentException($"{count}");

        [MethodImpl(MethodImplOptions.NoInlining)]
        static object Make() => new Item();
    }

    public static object OnlyLocalFunction(int count)
    {
        Kept = new Item();
        return Inner();

        // jitrr: forbid allocation
        [MethodImpl(MethodImplOptions.NoInlining)]
        object Inner() => new int[count]; /*violations allocation*/
    }

    public static Func<object> OnlyLambda()
    {
        Kept = new Item();
        return () =>
        {
            // jitrr: forbid allocation
            Kept = null;
            return new Item(); /*violations allocation*/
        };
    }

    // jitrr: forbid allocation
    public static void ClosureInLoop(int count)
    {
        for (int i = 0; i < count; i++)
        {
            int copy = i; /*violations allocation*/
            Kept = (Func<int>)(() => copy); /*violations allocation*/
        }
    }
}

public static class Calls
{
    public static object Kept;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static object Called() => new Item();

    static object Inlined() => new Item();

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Indexes(int[] numbers, int index) => numbers[index];

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Dispatches(IShape shape) => shape.Area() + 1;

    // jitrr: forbid allocation
    public static void Through(string text)
    {
        Kept = Called(); /*violations allocation*/
        Kept = Inlined(); /*violations allocation*/
        Kept = text.Substring(1); /*violations allocation*/
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Fails(string message) => throw new ArgumentException(message);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static Exception Describes() => new ArgumentException();

    // jitrr: forbid allocation
    public static void OfThrowers(int number)
    {
        if (number < 0)
            Fails($"{number} is negative");
        Kept = Describes(); /*violations allocation*/
    }

    // jitrr: forbid range_check
    public static int CheckInCallee(int[] numbers) => Indexes(numbers, 3); /*violations range_check*/

    // jitrr: forbid allocation
    public static int Unseen(IShape shape)
    {
        int area = shape.Area(); /*unfollowed indirect_call*/
        return area + Dispatches(shape); /*unfollowed indirect_call*/
    }

    [System.Runtime.InteropServices.DllImport("absent")]
    static extern int Native(string text);

    // jitrr: forbid lock
    public static int WithoutCode() => Native("") + 1; /*unfollowed call*/

    // jitrr: forbid allocation
    public static int NativeCodeOfTheRuntime(object gate)
    {
        lock (gate)
            return RuntimeHelpers.GetHashCode(gate);
    }

    // jitrr: forbid indirect_call
    public static int Indirect(IShape shape) => Dispatches(shape); /*violations indirect_call*/

    // jitrr: forbid call
    public static int AnyCall(IShape shape) => shape.Area() + 1; /*violations indirect_call*/
}

public static class Lines
{
    public static object Kept;

    static int Small(int number) => number + 1;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Large(int number) => number + 2;

    public static int OfCalls(int number)
    {
        number = Large(number);
        number = Small(number); // jitrr: forbid call
        number = Large(number); /*violations call*/ // jitrr: forbid call
        return Large(number) + 1;
    }

    public static int OfChecks(int[] numbers, int index)
    {
        int sum = numbers[index];
        for (int i = 0; i < numbers.Length; i++)
            sum += numbers[i]; // jitrr: forbid range_check
        return sum / index; /*violations division*/ // jitrr: forbid division, range_check
    }

    public static int OutOfLoop(object item, int divisor, int count)
    {
        int sum = 0;
        for (int i = 0; i < count; i++) // jitrr: forbid cast, division
        {
            sum += ((Exception)item).HResult; /*violations cast*/ // jitrr: forbid cast
            sum += count / divisor; /*violations division*/ // jitrr: forbid division
            sum += (int)(sum / 10L); // jitrr: forbid division
        }
        return sum;
    }

    static class Late
    {
        public static int Step = 2;
        static Late() { }
    }

    static class Marks<T>
    {
        [MethodImpl(MethodImplOptions.NoInlining)] public static int Of(int number) => number;
    }

    public static int LookupOutOfLoop<T>(int count) where T : class
    {
        int sum = Marks<T[]>.Of(count);
        for (int i = 0; i < count; i++) // jitrr: forbid generic_lookup
        {
            sum += Marks<T>.Of(i); /*violations generic_lookup*/ // jitrr: forbid generic_lookup
            sum ^= i; // jitrr: forbid generic_lookup
        }
        return sum;
    }

    public static int ClassInitOutOfLoop(int count)
    {
        int sum = 0;
        for (int i = 0; i < count; i++) // jitrr: forbid class_init
        {
            sum += Late.Step; /*violations class_init*/ // jitrr: forbid class_init
            sum ^= i; // jitrr: forbid class_init
        }
        return sum;
    }

    public static int RangeCheckOutOfLoop(ReadOnlySpan<int> numbers, int index, int count)
    {
        int sum = 0, i = 0;
        do
        {
            sum += numbers[index]; /*violations range_check*/ // jitrr: forbid range_check
            sum ^= i; // jitrr: forbid range_check
        } while (++i < count);
        return sum;
    }

    public static int OutOfTwoLoops(object item, object other, int divisor, int count)
    {
        int sum = ((Exception)other).HResult / count;
        for (int i = 0; i < count; i++)
        {
            for (int k = 0; k < count; k++)
            {
                sum += item is IDisposable ? k : i; /*violations cast*/ // jitrr: forbid cast
                sum += count / divisor; /*violations division*/ // jitrr: forbid division
            }
        }
        return sum;
    }

    // jitrr: forbid cast
    public static int AllowedOutOfClonedLoop(object item, int[] numbers, int count)
    {
        int sum = 0;
        for (int i = 0; i < count; i++)
        {
            sum += item is IDisposable ? 1 : 0; /*allowed cast*/ // jitrr: allow cast: once
            sum += item is IComparable ? 2 : 0; /*violations cast*/
            sum += numbers[i];
        }
        return sum;
    }

    public static void AtTheEndOfScopes(IDisposable resource, IEnumerable<int> numbers)
    {
        lock (resource) /*violations lock*/ // jitrr: forbid lock
            Kept = null; // jitrr: forbid call, lock
        using (resource)
            Kept = null; // jitrr: forbid call
        foreach (int number in numbers) /*violations indirect_call*/ // jitrr: forbid call
            Kept = null; // jitrr: forbid call
    }

    public static void OfLongStatement(bool choice)
    {
        Kept = choice /*violations allocation*/
            ? new Item() // jitrr: forbid allocation
            : null;
        Kept = new int[1];
    }

    public static void AfterLambda(int[] numbers)
    {
        Kept = Array.ConvertAll(numbers, number => /*violations allocation*/
            number + 1).Clone(); // jitrr: forbid allocation
    }

    public static void InLambda(int count)
    {
        Kept = (Action)(() =>
        {
            for (int i = 0; i < count; i++) // jitrr: forbid allocation
                count--;
        });
    }

    public static int OfRecursion(int count)
    {
        Kept = new Item();
        return count == 0 ? 0 : OfRecursion(count - 1) + 1; /*violations allocation*/ // jitrr: forbid allocation
    }
}

public static class Allowed
{
    public static object Kept;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static object Called() => new Item(); // jitrr: allow allocation: in the callee

    // jitrr: allow allocation: in the inlinee
    static object Inlined() => new Item();

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Half()
    {
        Kept = new Item(); // jitrr: allow allocation: the first of two
        Kept = new Item();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static object Plain() => new Item();

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Twice()
    {
        Kept = Plain(); // jitrr: allow allocation: the first call of two
        Kept = Plain();
    }

    // jitrr: forbid allocation
    public static void Caller(string text, IShape shape)
    {
        Kept = new Item(); /*allowed allocation*/ // jitrr: allow allocation: rare in <real> `input`
        Kept = text.Substring(1); /*allowed allocation*/ // jitrr: allow allocation: through the framework
        Kept = Called(); /*allowed allocation*/
        Kept = Inlined(); /*allowed allocation*/
        Half(); /*allowed allocation*/ /*violations allocation*/
        Twice(); /*allowed allocation*/ /*violations allocation*/
        shape.Area(); /*allowed indirect_call*/ // jitrr: allow allocation: no shape allocates
        Kept = new int[1]; /*violations allocation*/ /*unneeded*/ // jitrr: allow range_check: another kind
        Kept = null; /*unneeded*/ // jitrr: allow allocation: gone since
    }

    // jitrr: forbid allocation
    public static void OnOneOfTwoMergedLines(bool choice)
    {
        if (choice)
        {
            Kept = null;
            Plain(); /*violations allocation*/ // jitrr: allow allocation: only here
        }
        else
        {
            Kept = "";
            Plain();
        }
        Kept = null;
    }

    // jitrr: forbid allocation
    public static void OnlyInItsLambda()
    {
        Kept = Tuple.Create<Action<bool>>(static choice => /*violations allocation*/
        {
            if (choice) Kept = null;
            else Kept = new Item(); /*allowed allocation*/ // jitrr: allow allocation: not the tuple
        });
    }

    public static object OnlyForDiff() => new Item(); // jitrr: allow allocation: no rule forbids it
}

public static class Spelling
{
    //JITRR:FORBID   Range-Check,ALLOCATION
    public static object Shouted() => new Item(); /*violations allocation*/

    /// <summary>Text.</summary>
    //	jitrr : forbid	allocation : with a reason
    public static object Spaced() => new Item(); /*violations allocation*/

    /*
     * jitrr: forbid allocation
     */
    public static object InBlock() => new Item(); /*violations allocation*/

    // JIT: allow call sites to be patched. jitrr finds those.
    // // jitrr: forbid allocation
    // Old(); // jitrr: forbid allocation
    // Write "jitrr: forbid allocation", or see jitrr: forbid allocation in the manual.
    public static object[] Texts(int number) =>
    [
        "// jitrr: forbid allocation", '"', "\" // jitrr: forbid allocation", '\'', '\\', '{',
        @"\", @"
        // jitrr: forbid allocation "" // jitrr: forbid allocation
        #if NEVER
        ", """
        " "" // jitrr: forbid allocation
        """, """"
        """
        // jitrr: forbid allocation
        """",
        $"{(number > 0 ? "}" : "// jitrr: forbid allocation")} {{ {number:0 // jitrr: forbid allocation}",
        $@"{number}"" // jitrr: forbid allocation {{", @$"{'"'}
        // jitrr: forbid allocation",
        $$"""{ {{"\"\"\" // jitrr: forbid allocation"}} // jitrr: forbid allocation""", "", "é😀",
    ];

    #region it's " odd
    // jitrr: forbid allocation
#if NEVER
    public static object Branches(int number) {
        return "; // jitrr: allow allocation: not in this build
#else
    public static object Branches() {
        return new Item(); /*violations allocation*/
#endif
    }
    #endregion

#if NEVER || (SET && !UNSET) == true
    // jitrr: forbid allocation
#elif SET
    // jitrr: allow allocation: nor is this
#else
    // jitrr: allow allocation: nor this
#endif
    public static object OnlyItsRuleInBranch() => new Item(); /*violations allocation*/

    public static object FreeAtLast() => new Item();
}
