// Methods that .NET 11's JIT itself turns into state machines, when built with -features:runtime-async=on.
using System;
using System.Collections.Generic;
using System.Threading.Tasks;

static class RuntimeAsync
{
    static async Task<int> Suspends(int value)
    {
        await Task.Yield();
        return value + 1;
    }

    static async ValueTask<T> Shared<T>(T value)
    {
        await Task.Yield();
        return value;
    }

    static async Task<(string, long)> KeepsLocals(string text, long number)
    {
        var list = new List<string> { text };
        number += await Suspends(1);
        list.Add(await Shared(text));
        return (string.Concat(list), await Shared(number));
    }

    static async Task<string> Catches()
    {
        try
        {
            await Task.Delay(1).ConfigureAwait(false);
            throw new InvalidOperationException("caught");
        }
        catch (InvalidOperationException exception)
        {
            return await Shared(exception.Message);
        }
        finally
        {
            await Suspends(0);
        }
    }

    static async Task<long> LongLoop()
    {
        long sum = 0;
        for (int step = 0; step < 200_000; step++)
            sum += step % 50_000 == 0 ? await Suspends(step) : step;
        return sum;
    }

    static async Task Main() =>
        Console.WriteLine($"{await KeepsLocals("ab", 40)} {await Catches()} {await LongLoop()}");
}
