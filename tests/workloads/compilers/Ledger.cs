// Input for the C# compiler, which is the program that gets recorded. It uses many features to wake much of it,
// but only those of C# 10, the newest whose compiler runs on .NET 8.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Linq.Expressions;
using System.Threading.Tasks;

namespace Ledger;

public enum Kind { Deposit, Withdrawal, Fee }

public sealed record Entry(string Account, Kind Kind, decimal Amount)
{
    public decimal Signed => Kind switch
    {
        Kind.Deposit => Amount,
        Kind.Withdrawal or Kind.Fee when Amount > 0 => -Amount,
        _ => throw new InvalidOperationException($"Bad entry for {Account}: {Amount:F2}"),
    };
}

public interface IStore<T> where T : class
{
    IAsyncEnumerable<T> ReadAsync();
}

public sealed record TextStore(string Text) : IStore<Entry>
{
    public event Action<int>? Skipped;

    IEnumerable<(int Number, string[] Words)> Lines()
    {
        int number = 0;
        foreach (string line in Text.Split('\n'))
            yield return (++number, line.Split(' '));
    }

    public async IAsyncEnumerable<Entry> ReadAsync()
    {
        foreach (var (number, words) in Lines())
        {
            await Task.Yield();
            if (words is { Length: 3 } && Enum.TryParse(words[1], out Kind parsed))
                yield return new Entry(words[0], parsed, decimal.Parse(words[^1]));
            else
                Skipped?.Invoke(number);
        }
    }
}

public static class Program
{
    public static async Task<int> Main()
    {
        var store = new TextStore("ann Deposit 30\nann Fee 2\nbob Deposit 7\n?");
        store.Skipped += number => Console.Error.WriteLine($"Skipped line {number}");
        List<Entry> entries = new();
        try
        {
            await foreach (Entry entry in store.ReadAsync())
                entries.Add(entry with { Account = entry.Account.ToUpperInvariant() });
        }
        catch (FormatException error) when (error.Message.Length > 0)
        {
            return 1;
        }

        Expression<Func<Entry, bool>> counts = entry => entry.Amount != 0;
        var balances = from entry in entries.Where(counts.Compile())
                       group entry by entry.Account into account
                       orderby account.Key
                       select new { account.Key, Balance = account.Sum(entry => entry.Signed) };
        foreach (var balance in balances)
            Console.WriteLine($"{balance.Key,-8}{balance.Balance}");
        return 0;
    }
}
