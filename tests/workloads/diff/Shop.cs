// A library before a change and, with AFTER defined, after it. A comment that starts with "new" or "gone" marks the
// line of a site.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

namespace Shop;

#if AFTER
// These move every token, string and compiler-made number below.
public static class Added
{
    public static string Greeting(int n) => n > 0 ? throw new ArgumentException("a string that is new") : "hello";
}
#endif

public class Moved
{
#if AFTER
    public Func<int> First() => () => 1;
#endif
    public int Total(int[] prices, int least) => prices.Where(p => p > least).Select(p => p * 2).Sum();
    public int Total(long[] prices) => prices.Select(p => (int)p).Sum();

    public int Rate(Tax tax) => tax.Rate(3) + 1;

    public int Scratch(int n)
    {
        Span<int> numbers = stackalloc int[n];
        return numbers.Length;
    }

    public int Check(int n) => n < 0 ? throw new ArgumentException("a string that only moved") : Twice(n) + n;

    static int Twice(int n)
    {
        [MethodImpl(MethodImplOptions.NoInlining)]
        static int Local(int m) => m * 2;
        return Local(n);
    }

    public IEnumerable<int> Count(int n)
    {
        for (int i = 0; i < n; i++)
            yield return i;
    }

    public async Task<int> Later(int n)
    {
        await Task.Yield();
        return n + 1;
    }

    public Func<int, int>[] Rules() =>
    [
#if AFTER
        n => n / 7 + n % 5,
#endif
        n => n + 1,
        n => n * n - 3,
    ];
}

public class Tax
{
#if AFTER
    public virtual int Refund() => 0;
#endif
    public virtual int Rate(int price) => price / 5;
}

#if !AFTER
sealed
#endif
public class Duty : Tax
{
    public override int Rate(int price) => price + 3;
}

public static class Cart
{
    public static object Last;

    public static int Sum(int[] prices, int[] counts)
    {
        int sum = prices[0];
        for (int i = 0; i < prices.Length; i++)
        {
#if AFTER
            sum += prices[i] * counts[prices[i] & 7]; // new range_check
#else
            sum += prices[i];
#endif
        }
        return sum;
    }

    public static int Peek(int[] prices, int index)
    {
#if AFTER
        return (uint)index < (uint)prices.Length ? prices[index] : 0;
#else
        return prices[index]; // gone range_check
#endif
    }

    static void Remember(int price)
    {
#if AFTER
        Last = price; // new allocation write_barrier
#else
        Last = null;
#endif
    }

    public static void Buy(int price) => Remember(price + 1);
    public static void Sell(int price) => Remember(-price);

#if AFTER
    [MethodImpl(MethodImplOptions.NoInlining)]
#endif
    static int Round(int cents) => cents + 50;
    public static int Pay(int cents) => Round(cents) * 3; // new call

#if AFTER
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
#else
    [MethodImpl(MethodImplOptions.NoInlining)]
#endif
    static int[] Wrap(int[] prices, int index) => [prices[index]];
    public static int[] Gift(int[] prices) => Wrap(prices, 2); // gone call

    public static int Import(Duty duty, int price) => duty.Rate(price) + 1; // new indirect_call

#if AFTER
    public static int Hash(int n) => n * 1000033;
    public static int Pick(int n) => Second(n) + 1;
    public static int Guard(int n) => n < 0 ? throw new ArgumentException(nameof(n)) : n;
#else
    public static int Hash(int n) => n * 1000003;
    public static int Pick(int n) => First(n) + 1;
    public static int Guard(int n) => n;
    public static int Removed(int n) => n;
#endif

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int First(int n) => n;
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Second(int n) => -n;
}
