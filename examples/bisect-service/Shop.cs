// A service that answers 120 until it is warm, and 0 from then on. The fault is its own, not the JIT's.
using System;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Runtime.CompilerServices;

sealed class Tariff
{
    public int Price = 120;
}

static class Shop
{
    // Nothing uses `tariff` once it is in the cache, so optimised code lets the collector take it.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Price()
    {
        var tariff = new Tariff();
        var cache = new WeakReference<Tariff>(tariff);
        GC.Collect(0);
        return cache.TryGetTarget(out Tariff cached) ? cached.Price : 0;
    }

    static void Main()
    {
        var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        Console.WriteLine($"Listening on http://{listener.LocalEndpoint}");
        while (true)
        {
            using TcpClient client = listener.AcceptTcpClient();
            using var request = new StreamReader(client.GetStream());
            while (!string.IsNullOrEmpty(request.ReadLine()))
                continue;
            using var response = new StreamWriter(client.GetStream());
            response.Write($"HTTP/1.0 200 OK\r\n\r\n{Price()}");
        }
    }
}
