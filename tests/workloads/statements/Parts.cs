// More of the library, for the statements of Further.cs.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Toolkit;

public sealed class Glob(string pattern)
{
    private readonly string[] parts = pattern.Split('*');

    public bool IsMatch(ReadOnlySpan<char> text)
    {
        foreach (string part in parts)
        {
            int at = text.IndexOf(part, StringComparison.Ordinal);
            if (at < 0)
                return false;
            text = text[(at + part.Length)..];
        }
        return true;
    }
}

public sealed class Router(params string[] prefixes)
{
    public int Find(string path) => Array.FindIndex(prefixes, prefix => path.StartsWith(prefix, StringComparison.Ordinal));

    public static Dictionary<string, string> ParseQuery(string url) =>
        url[(url.IndexOf('?') + 1)..].Split('&').Select(pair => pair.Split('=')).ToDictionary(pair => pair[0], pair => pair[1]);
}

public sealed class Trie
{
    private readonly Dictionary<char, Trie> children = new();
    private string word;

    public void Add(string text)
    {
        var node = this;
        foreach (char c in text)
        {
            if (!node.children.TryGetValue(c, out var next))
                node.children.Add(c, next = new Trie());
            node = next;
        }
        node.word = text;
    }

    public bool HasPrefix(string prefix) => Find(prefix) != null;

    public List<string> Complete(string prefix)
    {
        var words = new List<string>();
        Find(prefix)?.Collect(words);
        return words;
    }

    private Trie Find(string prefix)
    {
        var node = this;
        for (int i = 0; node != null && i < prefix.Length; i++)
            node = node.children.GetValueOrDefault(prefix[i]);
        return node;
    }

    private void Collect(List<string> words)
    {
        if (word != null)
            words.Add(word);
        foreach (var child in children.Values)
            child.Collect(words);
    }
}

public struct Lexer(string source)
{
    private int position;

    public ReadOnlyMemory<char> Next()
    {
        while (position < source.Length && char.IsWhiteSpace(source[position]))
            position++;
        int start = position;
        while (position < source.Length && !char.IsWhiteSpace(source[position]))
            position++;
        return source.AsMemory(start, position - start);
    }
}

public sealed class Ledger
{
    private sealed record Entry(string Account, decimal Amount);

    private readonly Queue<Entry> recent = new();
    private readonly Dictionary<string, decimal> balances = new() { ["cash"] = 10 };

    public void Post(string account, decimal amount)
    {
        balances[account] = Balance(account) + amount;
        recent.Enqueue(new Entry(account, amount));
        if (recent.Count > 8)
            recent.Dequeue();
    }

    public decimal Balance(string account) => balances.TryGetValue(account, out decimal balance) ? balance : 0;

    public string Statement() => string.Join("\n", balances.Select(entry => $"{entry.Key}: {entry.Value}"));
}

public sealed class Seats
{
    private long taken;

    public bool TryTake(int seat) => (Interlocked.Or(ref taken, 1L << seat) & 1L << seat) == 0;

    public bool Release(int seat) => (Interlocked.And(ref taken, ~(1L << seat)) & 1L << seat) != 0;

    public IEnumerable<int> Free() => Enumerable.Range(0, 64).Where(seat => (taken >> seat & 1) == 0);
}

public sealed class Template(string text)
{
    private string[] pieces;

    public string Render(IReadOnlyDictionary<string, int> values) => Render(values, new StringBuilder()).ToString();

    public StringBuilder Render(IReadOnlyDictionary<string, int> values, StringBuilder output)
    {
        pieces ??= text.Split('{', '}');
        for (int i = 0; i < pieces.Length; i++)
        {
            if (i % 2 == 0)
                output.Append(pieces[i]);
            else
                output.Append(values[pieces[i]]);
        }
        return output;
    }
}

public abstract class Codec
{
    public abstract int LengthOf(int count);

    public abstract byte[] Encode(byte[] data);
}

public class MaskingCodec : Codec
{
    public override int LengthOf(int count) => count;

    public override byte[] Encode(byte[] data) => Array.ConvertAll(data, each => (byte)(each ^ 0x5a));
}

public class FramingCodec : Codec
{
    public override int LengthOf(int count) => count + 1;

    public override byte[] Encode(byte[] data) => [(byte)data.Length, .. data];
}

public interface ITranslator
{
    bool Knows(string key);

    string Translate(string key);
}

public sealed class PseudoTranslator : ITranslator
{
    public bool Knows(string key) => key.Length > 0;

    public string Translate(string key) => $"[{key}]";
}

public enum Trigger { Start, Stop }

public sealed class Machine
{
    private readonly Dictionary<(bool, Trigger), bool> moves = new() { [(false, Trigger.Start)] = true, [(true, Trigger.Stop)] = false };

    public bool IsRunning { get; private set; }

    public void Fire(Trigger trigger)
    {
        if (!moves.TryGetValue((IsRunning, trigger), out bool next))
            throw new InvalidOperationException($"{trigger} is not allowed now.");
        IsRunning = next;
    }
}

public readonly struct Colour(int rgb)
{
    public static Colour Parse(ReadOnlySpan<char> text) => new(int.Parse(text.TrimStart('#'), NumberStyles.HexNumber));

    public Colour Lighter() => new(rgb | 0x404040);

    public override string ToString() => $"#{rgb:x6}";
}

public sealed class History
{
    private readonly Stack<Action> undo = new();
    private int value;

    public void Set(int next)
    {
        int before = value;
        undo.Push(() => value = before);
        value = next;
    }

    public void Undo() => undo.Pop()();
}

public sealed class Window(int size)
{
    private readonly Queue<double> values = new();
    private double sum;

    public double Add(double value)
    {
        values.Enqueue(value);
        sum += value - (values.Count > size ? values.Dequeue() : 0);
        return sum / values.Count;
    }
}

public readonly struct Option<T>(T value, bool hasValue)
{
    public static Option<T> Some(T value) => new(value, true);

    public Option<TResult> Map<TResult>(Func<T, TResult> map) => hasValue ? new(map(value), true) : default;

    public T Or(T fallback) => hasValue ? value : fallback;
}

public sealed class Feed
{
    private int next;

    public async ValueTask<int> NextAsync()
    {
        if (next % 256 == 0)
            await Task.Delay(0);
        return next++;
    }

    public async Task<int[]> BatchAsync(int count)
    {
        var batch = new int[count];
        for (int i = 0; i < count; i++)
            batch[i] = await NextAsync();
        return batch;
    }
}

public sealed class Ids(string prefix)
{
    private long last;

    public string Next() => prefix + Interlocked.Increment(ref last).ToString("x8");
}
