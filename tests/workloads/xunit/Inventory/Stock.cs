using System;
using System.Collections.Generic;
using System.Linq;

namespace Inventory;

public sealed class Stock
{
    readonly Dictionary<string, int> counts = [];

    public int Count(string item) => counts.GetValueOrDefault(item);

    public void Add(string item, int count) => counts[item] = checked(Count(item) + count);

    public void Take(string item, int count)
    {
        if (count > Count(item))
            throw new InvalidOperationException($"Only {Count(item)} of {item} left.");
        counts[item] -= count;
    }

    public IEnumerable<string> Below(int limit) => counts.Keys.Where(item => counts[item] < limit).Order();
}
