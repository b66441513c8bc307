using System;
using Xunit;

namespace Inventory.Tests;

public class StockTests
{
    readonly Stock stock = new();

    [Theory]
    [InlineData(5, 2, 3)]
    [InlineData(1, 1, 0)]
    public void TakingLeavesTheRest(int added, int taken, int left)
    {
        stock.Add("bolt", added);
        stock.Take("bolt", taken);
        Assert.Equal(left, stock.Count("bolt"));
    }

    [Fact]
    public void TakingTooManyThrows() => Assert.Throws<InvalidOperationException>(() => stock.Take("nut", 1));

    [Fact]
    public void ScarceItemsAreListedInOrder()
    {
        stock.Add("nut", 1);
        stock.Add("washer", 9);
        stock.Add("bolt", 2);
        Assert.Equal(["bolt", "nut"], stock.Below(3));
    }
}
