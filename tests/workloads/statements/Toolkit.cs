// A small library of the usual kind, for the statements to call.
using System;
using System.Buffers;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Globalization;
using System.Runtime.CompilerServices;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Toolkit;

public readonly record struct Point(int X, int Y)
{
    public static Point operator +(Point a, Point b) => new(a.X + b.X, a.Y + b.Y);
}

public readonly struct Money(decimal amount, string currency) : IComparable<Money>
{
    public decimal Amount { get; } = amount;
    public string Currency { get; } = currency;

    public Money Add(Money other)
    {
        if (other.Currency != Currency)
            throw new InvalidOperationException($"Cannot add {other.Currency} to {Currency}.");
        return new Money(Amount + other.Amount, Currency);
    }

    public int CompareTo(Money other) => Amount.CompareTo(other.Amount);
    public override string ToString() => Amount.ToString("F2", CultureInfo.InvariantCulture) + " " + Currency;
}

public sealed record Customer(int Id, string Name, string Email);

public sealed record Line(string Sku, int Quantity, decimal Price);

public sealed class Order(Customer customer)
{
    private readonly List<Line> lines = new();
    private string reference;
    private Dictionary<string, string> tags;

    public Customer Customer => customer;
    public IReadOnlyList<Line> Lines => lines;
    public string Reference => reference ??= $"ORD-{customer.Id:D6}";
    public string Title => $"Order of {customer.Name}";
    public Dictionary<string, string> Tags => tags ??= new Dictionary<string, string>();
    public event EventHandler<ChangedEventArgs> Changed;

    public Order Add(Line line)
    {
        lines.Add(line);
        return this;
    }

    public decimal Total()
    {
        decimal total = 0;
        foreach (var line in lines)
            total += line.Quantity * line.Price;
        return total;
    }

    public Line[] Snapshot() => lines.ToArray();
    public Line Find(string sku) => lines.Find(line => line.Sku == sku);
    public void Touch(string property) => Changed?.Invoke(this, new ChangedEventArgs(property));

    public Order Clone()
    {
        var copy = new Order(customer);
        copy.lines.AddRange(lines);
        return copy;
    }

    public IEnumerable<Line> LinesOver(decimal price)
    {
        foreach (var line in lines)
            if (line.Price > price)
                yield return line;
    }
}

public sealed class ChangedEventArgs(string property) : EventArgs
{
    public string Property => property;
}

public sealed class Settings
{
    private static readonly Lazy<Settings> shared = new(() => new Settings());
    private static readonly object gate = new();
    private static Settings fallback;
    private string[] searchPaths;
    private byte[] key;

    public static Settings Shared => shared.Value;
    public static Settings Default { get; } = new();
    public int Retries { get; init; } = 3;
    public string Path { get; init; } = "/usr/lib:/opt/lib";
    public string[] SearchPaths => LazyInitializer.EnsureInitialized(ref searchPaths, () => Path.Split(':'));

    public static Settings Fallback
    {
        get
        {
            if (fallback == null)
                lock (gate)
                    fallback ??= new Settings { Retries = 0 };
            return fallback;
        }
    }

    public byte[] Key => Volatile.Read(ref key) ?? CreateKey();
    public Settings WithRetries(int retries) => new() { Retries = retries, Path = Path };

    private byte[] CreateKey()
    {
        Interlocked.CompareExchange(ref key, Encoding.UTF8.GetBytes(Path), null);
        return key;
    }
}

public static class Crc
{
    private static readonly uint[] table = BuildTable();

    public static uint Compute(ReadOnlySpan<byte> data)
    {
        uint crc = ~0u;
        foreach (byte b in data)
            crc = table[(byte)(crc ^ b)] ^ (crc >> 8);
        return ~crc;
    }

    public static uint Compute(string text) => Compute(Encoding.UTF8.GetBytes(text));

    private static uint[] BuildTable()
    {
        var entries = new uint[256];
        for (uint i = 0; i < 256; i++)
        {
            uint value = i;
            for (int bit = 0; bit < 8; bit++)
                value = (value & 1) != 0 ? 0xEDB88320 ^ (value >> 1) : value >> 1;
            entries[i] = value;
        }
        return entries;
    }
}

public static class MediaTypes
{
    private static readonly Dictionary<string, string> known;

    static MediaTypes()
    {
        known = new(StringComparer.OrdinalIgnoreCase) { [".html"] = "text/html", [".json"] = "application/json" };
    }

    public static string OfExtension(string extension) => known.GetValueOrDefault(extension, "text/plain");
    public static string OfFile(string path) => OfExtension(System.IO.Path.GetExtension(path));
}

public static class TypeNames<T>
{
    public static readonly string Lower = typeof(T).Name.ToLowerInvariant();
}

public sealed class Names
{
    private static readonly string[] numbers = new string[256];
    private static readonly ConcurrentDictionary<Type, string> labels = new();
    private readonly Dictionary<int, string> columns = new();
    private int lastId = -1;
    private string lastText;

    public static string OfByte(byte value) => numbers[value] ??= value.ToString("X2");
    public static string Label(Type type) => labels.GetOrAdd(type, static each => "[" + each.Name + "]");
    public static string Label(Type type, string prefix) => labels.GetOrAdd(type, each => prefix + each.Name);

    public string Column(int index)
    {
        if (!columns.TryGetValue(index, out var name))
            columns[index] = name = "column" + index;
        return name;
    }

    public string Last(int id)
    {
        if (id != lastId)
        {
            lastText = "#" + id;
            lastId = id;
        }
        return lastText;
    }
}

public sealed class ByteWriter
{
    private byte[] buffer = new byte[16];
    private int length;

    public ReadOnlySpan<byte> Written => buffer.AsSpan(0, length);
    public void Reset() => length = 0;
    public byte[] ToArray() => Written.ToArray();

    public void Write(byte value)
    {
        if (length == buffer.Length)
            Grow(1);
        buffer[length++] = value;
    }

    public void Write(ReadOnlySpan<byte> values)
    {
        Reserve(values.Length);
        values.CopyTo(buffer.AsSpan(length));
        length += values.Length;
    }

    public void WriteText(string text)
    {
        Reserve(Encoding.UTF8.GetMaxByteCount(text.Length));
        length += Encoding.UTF8.GetBytes(text, buffer.AsSpan(length));
    }

    public void WriteVarint(uint value)
    {
        for (; value >= 0x80; value >>= 7)
            Write((byte)(value | 0x80));
        Write((byte)value);
    }

    public void WriteDouble(double value) => Write(BitConverter.GetBytes(value));

    private void Reserve(int count)
    {
        if (buffer.Length - length < count)
            Grow(count);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Grow(int count) => Array.Resize(ref buffer, Math.Max(buffer.Length * 2, length + count));
}

public sealed class Bag<T> : IEnumerable<T>
{
    private T[] items = Array.Empty<T>();

    public int Count { get; private set; }

    public void Add(T item)
    {
        if (Count == items.Length)
        {
            var larger = new T[Math.Max(4, Count * 2)];
            Array.Copy(items, larger, Count);
            items = larger;
        }
        items[Count++] = item;
    }

    public Enumerator GetEnumerator() => new(this);
    IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    public struct Enumerator(Bag<T> bag) : IEnumerator<T>
    {
        private int index = -1;

        public readonly T Current => bag.items[index];
        readonly object IEnumerator.Current => Current;
        public bool MoveNext() => ++index < bag.Count;
        public void Reset() => index = -1;
        public readonly void Dispose() { }
    }
}

public sealed class Chain<T>
{
    private sealed record Node(T Value, Node Next);

    private Node head;

    public void Push(T value) => head = new Node(value, head);
    public T Peek() => head is null ? throw new InvalidOperationException("The chain is empty.") : head.Value;
}

public sealed class Subscribers
{
    private Action<int>[] handlers = [];

    public void Add(Action<int> handler) => handlers = [.. handlers, handler];
    public void Clear() => handlers = [];

    public void Publish(int value)
    {
        foreach (var handler in handlers)
            handler(value);
    }
}

public sealed class Pool<T> where T : class, new()
{
    private readonly Stack<T> free = new();

    public T Rent() => free.TryPop(out var item) ? item : new T();
    public void Return(T item) => free.Push(item);
}

public sealed class Message
{
    private static Message spare;

    public int Id { get; set; }
    public static Message Rent() => Interlocked.Exchange(ref spare, null) ?? new Message();
    public void Release() => spare = this;
}

public static class Builders
{
    [ThreadStatic] private static StringBuilder cached;

    public static StringBuilder Acquire()
    {
        var builder = cached ?? new StringBuilder(256);
        cached = null;
        return builder.Clear();
    }

    public static void Release(StringBuilder builder) => cached = builder;

    public static string Finish(StringBuilder builder)
    {
        Release(builder);
        return builder.ToString();
    }
}

public readonly struct Lease(int size) : IDisposable
{
    private readonly byte[] array = ArrayPool<byte>.Shared.Rent(size);

    public Span<byte> Span => array.AsSpan(0, size);
    public void Dispose() => ArrayPool<byte>.Shared.Return(array);
}

public ref struct TextBuilder(Span<char> initial)
{
    private Span<char> chars = initial;

    public int Length { get; private set; }

    public void Append(ReadOnlySpan<char> text)
    {
        if (Length + text.Length > chars.Length)
        {
            var larger = new char[(Length + text.Length) * 2];
            chars.CopyTo(larger);
            chars = larger;
        }
        text.CopyTo(chars[Length..]);
        Length += text.Length;
    }

    public override readonly string ToString() => chars[..Length].ToString();
}

public sealed class Query(string table)
{
    private readonly List<string> conditions = new();

    public static Query From(string table) => new(table);

    public Query Where(string condition)
    {
        conditions.Add(condition);
        return this;
    }

    public string Build() => $"SELECT * FROM {table} WHERE {string.Join(" AND ", conditions)}";
}

public ref struct Words(ReadOnlySpan<char> text)
{
    private ReadOnlySpan<char> rest = text;

    public ReadOnlySpan<char> Current { get; private set; }
    public readonly Words GetEnumerator() => this;

    public bool MoveNext()
    {
        rest = rest.TrimStart(' ');
        int end = rest.IndexOf(' ');
        Current = end < 0 ? rest : rest[..end];
        rest = rest[Current.Length..];
        return !Current.IsEmpty;
    }
}

public static class Text
{
    public static string Slug(string title) => Normalize(title).Replace(' ', '-');
    public static bool SameTitle(string a, string b) => Normalize(a) == Normalize(b);
    public static int WordCount(string text) => Split(text).Length;
    public static string Quote(string text) => Wrap(text, '"');
    public static string OrDefault(string text, string other) => string.IsNullOrWhiteSpace(text) ? other : text;

    public static bool IsIdentifier(string text)
    {
        foreach (char c in text)
            if (!char.IsLetterOrDigit(c) && c != '_')
                return false;
        return text.Length > 0;
    }

    public static int Distance(string a, string b)
    {
        var row = new int[b.Length + 1];
        return Distance(a, b, row);
    }

    public static int ShortDistance(string a, string b)
    {
        Span<int> row = b.Length < 128 ? stackalloc int[128] : new int[b.Length + 1];
        return Distance(a, b, row);
    }

    private static int Distance(string a, string b, Span<int> row)
    {
        for (int j = 0; j <= b.Length; j++)
            row[j] = j;
        for (int i = 1; i <= a.Length; i++)
        {
            int diagonal = row[0]++;
            for (int j = 1; j <= b.Length; j++)
            {
                int replaced = diagonal + (a[i - 1] == b[j - 1] ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.Min(replaced, Math.Min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.Length];
    }

    private static string Normalize(string text) => text.Trim().ToLowerInvariant();
    private static string[] Split(string text) => text.Split(' ', StringSplitOptions.RemoveEmptyEntries);
    private static string Wrap(string text, char mark) => mark + text + mark;
}

public static class Guard
{
    public static T NotNull<T>(T value, [CallerArgumentExpression(nameof(value))] string name = null) where T : class =>
        value ?? throw new ArgumentNullException(name);

    public static int InRange(int value, int low, int high)
    {
        if (value < low || value > high)
            Fail(string.Format("{0} is not in {1}..{2}", value, low, high));
        return value;
    }

    public static void That(bool condition, string message)
    {
        if (!condition)
            Fail(message);
    }

    private static void Fail(string message) => throw new ArgumentException(message);
}

public interface IShape
{
    double Area { get; }
}

public readonly struct Circle(double radius) : IShape
{
    public double Area => Math.PI * radius * radius;
}

public static class Algorithms
{
    public static T Max<T>(T a, T b) where T : IComparable<T> => a.CompareTo(b) >= 0 ? a : b;
    public static bool Same<T>(T a, T b) => EqualityComparer<T>.Default.Equals(a, b);
    public static bool IsNull<T>(T value) => value == null;
    public static double AreaOf<T>(T shape) where T : IShape => shape.Area;
    public static T[] Pair<T>(T a, T b) => [a, b];
    public static T Make<T>() where T : new() => new T();
    public static string Describe<T>(T value) => value.ToString();

    public static int Count<T>(IEnumerable<T> items)
    {
        int count = 0;
        foreach (var _ in items)
            count++;
        return count;
    }

    public static int Sum(params int[] values)
    {
        int sum = 0;
        foreach (int value in values)
            sum += value;
        return sum;
    }

    public static int Median(int[] values) => Sorted(values)[values.Length / 2];

    private static int[] Sorted(int[] values)
    {
        var copy = (int[])values.Clone();
        Array.Sort(copy);
        return copy;
    }
}

public readonly record struct Outcome<T>(T Value, string Error)
{
    public bool Succeeded => Error is null;
}

public sealed record Result<T>(T Value, string Error);

public static class Parser
{
    public static Outcome<int> Port(string text) =>
        int.TryParse(text, out int port) ? new(port, null) : new(0, $"'{text}' is not a port");

    public static Result<int> Number(string text) =>
        int.TryParse(text, out int number) ? new(number, null) : new(0, "not a number");

    public static bool TryPoint(ReadOnlySpan<char> text, out Point point)
    {
        int comma = text.IndexOf(',');
        point = default;
        if (comma < 0 || !int.TryParse(text[..comma], out int x) || !int.TryParse(text[(comma + 1)..], out int y))
            return false;
        point = new Point(x, y);
        return true;
    }

    public static Point Point(string text)
    {
        var parts = text.Split(',');
        return new Point(int.Parse(parts[0]), int.Parse(parts[1]));
    }

    public static KeyValuePair<string, string> Header(string line)
    {
        int colon = line.IndexOf(':');
        return new(line[..colon], line[(colon + 1)..].Trim());
    }
}

public sealed class Log
{
    private readonly Dictionary<string, object> properties = new();

    public bool IsVerbose { get; set; }
    public string LastLine { get; private set; }
    public int Depth { get; private set; }

    public void Debug(string message)
    {
        if (IsVerbose)
            LastLine = message;
    }

    public void Debug(string format, params object[] values)
    {
        if (IsVerbose)
            LastLine = string.Format(format, values);
    }

    public void Info(string message) => LastLine = Stamp("info", message);
    public void Set(string name, object value) => properties[name] = value;
    public IDisposable BeginScope() => new Scope(this);
    public Indent Indented() => new(this);

    private static string Stamp(string level, string message) => $"[{level}] {message}";

    private sealed class Scope(Log log) : IDisposable
    {
        private readonly int depth = log.Depth++;

        public void Dispose() => log.Depth = depth;
    }

    public readonly struct Indent(Log log) : IDisposable
    {
        private readonly int depth = log.Depth++;

        public void Dispose() => log.Depth = depth;
    }
}

public sealed class Store
{
    private readonly Dictionary<int, Customer> customers = new();

    public ValueTask<Customer> GetAsync(int id) =>
        customers.TryGetValue(id, out var customer) ? new(customer) : new(LoadAsync(id));

    public async Task<Customer> LoadAsync(int id)
    {
        await Task.CompletedTask;
        return customers[id] = new Customer(id, "Ada", "ada@example.com");
    }

    public Task FlushAsync() => Task.CompletedTask;
}

public sealed class Matrix(int size)
{
    private readonly double[] cells = new double[size * size];

    public int Size => size;
    public ref double this[int row, int column] => ref cells[row * size + column];

    public static Matrix operator *(Matrix matrix, double factor)
    {
        var result = new Matrix(matrix.Size);
        matrix.cells.CopyTo(result.cells, 0);
        result.Scale(factor);
        return result;
    }

    public void Scale(double factor)
    {
        for (int i = 0; i < cells.Length; i++)
            cells[i] *= factor;
    }
}

public readonly record struct Release(int Major, int Minor, int Patch) : IComparable<Release>
{
    public int CompareTo(Release other) => (Major, Minor, Patch).CompareTo((other.Major, other.Minor, other.Patch));
    public override string ToString() => $"{Major}.{Minor}.{Patch}";
}

public readonly struct Period(DateTime start, DateTime end)
{
    public DateTime Start => start;
    public DateTime End => end;

    public Period? Intersect(Period other)
    {
        var from = start > other.Start ? start : other.Start;
        var to = end < other.End ? end : other.End;
        return from < to ? new Period(from, to) : null;
    }

    public List<DateOnly> Workdays()
    {
        var days = new List<DateOnly>();
        for (var day = start; day < end; day = day.AddDays(1))
            if (day.DayOfWeek is not (DayOfWeek.Saturday or DayOfWeek.Sunday))
                days.Add(DateOnly.FromDateTime(day));
        return days;
    }
}

public sealed class RecentCache<TKey, TValue>(int capacity)
{
    private readonly Dictionary<TKey, LinkedListNode<(TKey Key, TValue Value)>> nodes = new();
    private readonly LinkedList<(TKey Key, TValue Value)> byAge = new();

    public bool TryGet(TKey key, out TValue value)
    {
        if (!nodes.TryGetValue(key, out var node))
        {
            value = default;
            return false;
        }
        byAge.Remove(node);
        byAge.AddFirst(node);
        value = node.Value.Value;
        return true;
    }

    public void Put(TKey key, TValue value)
    {
        if (nodes.Remove(key, out var old))
            byAge.Remove(old);
        else if (nodes.Count == capacity)
        {
            nodes.Remove(byAge.Last.Value.Key);
            byAge.RemoveLast();
        }
        nodes[key] = byAge.AddFirst((key, value));
    }
}

public sealed class Samples(int capacity)
{
    private readonly double[] values = new double[capacity];
    private int next, count;

    public void Record(double value)
    {
        values[next] = value;
        next = (next + 1) % values.Length;
        count = Math.Min(count + 1, values.Length);
    }

    public double Percentile(double share)
    {
        if (count == 0)
            return double.NaN;
        var ordered = values[..count];
        Array.Sort(ordered);
        return ordered[(int)(share * (count - 1))];
    }
}

public sealed class Counters
{
    private readonly ConcurrentDictionary<string, StrongBox<long>> counts = new();

    public long Increment(string name) => Interlocked.Increment(ref counts.GetOrAdd(name, _ => new()).Value);
    public long Increment(string name, int status) => Increment(name + "." + status);
}

public sealed class Throttle(int burst, double perSecond)
{
    private readonly object gate = new();
    private double tokens = burst;
    private long refilled = TimeProvider.System.GetTimestamp();

    public bool TryAcquire()
    {
        lock (gate)
        {
            long now = TimeProvider.System.GetTimestamp();
            double seconds = TimeProvider.System.GetElapsedTime(refilled, now).TotalSeconds;
            tokens = Math.Min(burst, tokens + seconds * perSecond);
            refilled = now;
            if (tokens < 1)
                return false;
            tokens--;
            return true;
        }
    }
}

public sealed class HeaderList
{
    private readonly List<KeyValuePair<string, string>> entries = new();

    public string this[string name]
    {
        get => IndexOf(name) is >= 0 and var at ? entries[at].Value : null;
        set
        {
            int at = IndexOf(name);
            if (at < 0)
                entries.Add(new(name, value));
            else
                entries[at] = new(name, value);
        }
    }

    public long? ContentLength
    {
        get => long.TryParse(this["Content-Length"], out long length) ? length : null;
        set => this["Content-Length"] = value?.ToString(CultureInfo.InvariantCulture);
    }

    public string[] ValuesOf(string name) => this[name]?.Split(',', StringSplitOptions.TrimEntries) ?? [];

    private int IndexOf(string name)
    {
        for (int i = 0; i < entries.Count; i++)
            if (entries[i].Key.Equals(name, StringComparison.OrdinalIgnoreCase))
                return i;
        return -1;
    }
}

public static class Naming
{
    private static readonly string[] units = ["B", "KiB", "MiB", "GiB", "TiB"];

    public static string SnakeCase(string name)
    {
        var result = new StringBuilder(name.Length + 4);
        foreach (char c in name)
        {
            if (char.IsUpper(c) && result.Length > 0)
                result.Append('_');
            result.Append(char.ToLowerInvariant(c));
        }
        return result.ToString();
    }

    public static string Shorten(string text, int limit) =>
        text.Length <= limit ? text : string.Concat(text.AsSpan(0, limit - 3), "...");

    public static string CsvField(string text) =>
        text.AsSpan().IndexOfAny(",\"\n") < 0 ? text : "\"" + text.Replace("\"", "\"\"") + "\"";

    public static string Size(long bytes)
    {
        double size = bytes;
        int unit = 0;
        for (; size >= 1024 && unit < units.Length - 1; unit++)
            size /= 1024;
        return string.Create(CultureInfo.InvariantCulture, $"{size:0.#} {units[unit]}");
    }
}

public abstract class Formula
{
    public abstract double Evaluate(double x);
    public abstract Formula Derivative();

    public static Formula X { get; } = new Variable();
    public static implicit operator Formula(double value) => new Constant(value);
    public static Formula operator +(Formula left, Formula right) => new Sum(left, right);
    public static Formula operator *(Formula left, Formula right) => new Product(left, right);

    private sealed class Constant(double value) : Formula
    {
        public override double Evaluate(double x) => value;
        public override Formula Derivative() => 0;
    }

    private sealed class Variable : Formula
    {
        public override double Evaluate(double x) => x;
        public override Formula Derivative() => 1;
    }

    private sealed class Sum(Formula left, Formula right) : Formula
    {
        public override double Evaluate(double x) => left.Evaluate(x) + right.Evaluate(x);
        public override Formula Derivative() => left.Derivative() + right.Derivative();
    }

    private sealed class Product(Formula left, Formula right) : Formula
    {
        public override double Evaluate(double x) => left.Evaluate(x) * right.Evaluate(x);
        public override Formula Derivative() => left.Derivative() * right + left * right.Derivative();
    }
}

public sealed class Section(string title, Section parent = null)
{
    private readonly List<Section> children = new();

    public string Breadcrumb => parent is null ? title : parent.Breadcrumb + " > " + title;

    public Section AddChild(string childTitle)
    {
        var child = new Section(childTitle, this);
        children.Add(child);
        return child;
    }

    public int CountDescendants()
    {
        int count = children.Count;
        foreach (var child in children)
            count += child.CountDescendants();
        return count;
    }
}

public sealed class Dependencies
{
    private readonly Dictionary<string, string[]> needs = new();

    public string[] this[string package]
    {
        get => needs.TryGetValue(package, out var direct) ? direct : [];
        set => needs[package] = value;
    }

    public bool Reaches(string from, string to)
    {
        var seen = new HashSet<string> { from };
        var pending = new Queue<string>(seen);
        while (pending.TryDequeue(out var package))
            foreach (var next in this[package])
                if (seen.Add(next))
                    pending.Enqueue(next);
        return seen.Contains(to);
    }
}

public sealed class Services
{
    private readonly Dictionary<Type, object> singletons = new();

    public Services Add<T>(T service) where T : class
    {
        singletons[typeof(T)] = service;
        return this;
    }

    public T Get<T>() where T : class =>
        singletons.TryGetValue(typeof(T), out var service)
            ? (T)service
            : throw new InvalidOperationException($"No service of type {typeof(T)} is registered.");
}

public sealed class Configuration
{
    private readonly Dictionary<string, string> values = new(StringComparer.OrdinalIgnoreCase);

    public string this[string key]
    {
        get => values.GetValueOrDefault(key);
        set => values[key] = value;
    }

    public string Get(string section, string key) => this[$"{section}:{key}"];

    public T Get<T>(string key, T fallback) where T : IParsable<T> =>
        T.TryParse(this[key], CultureInfo.InvariantCulture, out var value) ? value : fallback;
}

public abstract class Observable
{
    public event System.ComponentModel.PropertyChangedEventHandler PropertyChanged;

    protected void Set<T>(ref T storage, T value, [CallerMemberName] string property = null)
    {
        if (EqualityComparer<T>.Default.Equals(storage, value))
            return;
        storage = value;
        PropertyChanged?.Invoke(this, new(property));
    }
}

public sealed class Download : Observable
{
    private long received;

    public long Received
    {
        get => received;
        set => Set(ref received, value);
    }
}

public static class Validation
{
    public static IReadOnlyList<string> Problems(Customer customer)
    {
        var problems = new List<string>();
        if (string.IsNullOrEmpty(customer.Name))
            problems.Add("The name is missing.");
        if (!customer.Email.Contains('@'))
            problems.Add($"'{customer.Email}' is not an address.");
        return problems;
    }

    public static bool PassesLuhn(ReadOnlySpan<char> number)
    {
        int sum = 0;
        for (int i = 0; i < number.Length; i++)
        {
            int digit = (number[^(i + 1)] - '0') << (i & 1);
            sum += digit > 9 ? digit - 9 : digit;
        }
        return sum % 10 == 0;
    }
}

public static class Retry
{
    public static T Run<T>(Func<T> action, int attempts = 3)
    {
        while (true)
        {
            try
            {
                return action();
            }
            catch (TimeoutException) when (--attempts > 0)
            {
            }
        }
    }

    public static TimeSpan Backoff(int attempt) =>
        TimeSpan.FromMilliseconds(Math.Min(30_000, 100 << attempt) * (0.5 + Random.Shared.NextDouble()));
}

public sealed record Frame(byte Kind, ReadOnlyMemory<byte> Payload)
{
    public static Frame Read(ReadOnlyMemory<byte> data) =>
        data.Length >= 2 ? new(data.Span[0], data.Slice(2, data.Span[1])) : throw new FormatException("Cut short.");

    public bool TryWrite(Span<byte> destination)
    {
        if (destination.Length < Payload.Length + 2)
            return false;
        destination[0] = Kind;
        destination[1] = checked((byte)Payload.Length);
        Payload.Span.CopyTo(destination[2..]);
        return true;
    }
}

public sealed class AsyncGate
{
    private readonly SemaphoreSlim semaphore = new(1, 1);

    public async ValueTask<Releaser> EnterAsync(CancellationToken token)
    {
        await semaphore.WaitAsync(token).ConfigureAwait(false);
        return new Releaser(semaphore);
    }

    public readonly struct Releaser(SemaphoreSlim semaphore) : IDisposable
    {
        public void Dispose() => semaphore.Release();
    }
}

public static class CollectionHelpers
{
    public static bool IsNullOrEmpty<T>(this IReadOnlyCollection<T> items) => items is null || items.Count == 0;

    public static (List<T> Matching, List<T> Others) Partition<T>(this IEnumerable<T> items, Func<T, bool> matches)
    {
        List<T> matching = [], others = [];
        foreach (var item in items)
            (matches(item) ? matching : others).Add(item);
        return (matching, others);
    }
}
