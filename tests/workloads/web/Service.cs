// A small web service on a free loopback port. It prints its process id and its address, answers each line of its
// input with the number of methods that were compiled, and ends with that input.
using System;
using System.Linq;
using System.Runtime;
using System.Threading.Tasks;
using Microsoft.AspNetCore.Builder;
using Microsoft.Extensions.Logging;

record Order(int Id, string Customer, decimal[] Prices, decimal Total);

static class Service
{
    static async Task<decimal[]> LookUpPrices(int id)
    {
        await Task.Yield();
        return Enumerable.Range(1, 20).Select(line => line * 1.25m + id % 7).ToArray();
    }

    static async Task<Order> Describe(int id)
    {
        decimal[] prices = await LookUpPrices(id);
        return new Order(id, $"customer {id:D6}", prices, prices.Sum());
    }

    static async Task Main()
    {
        WebApplicationBuilder builder = WebApplication.CreateSlimBuilder(new[] { "--urls", "http://127.0.0.1:0" });
        builder.Logging.ClearProviders();
        WebApplication app = builder.Build();
        app.MapGet("/orders/{id}", Describe);
        await app.StartAsync();
        Console.WriteLine($"{Environment.ProcessId} {app.Urls.Single()}");
        while (Console.ReadLine() != null)
            Console.WriteLine(JitInfo.GetCompiledMethodCount());
        await app.StopAsync();
    }
}
