// Everyday statements. Each is a public static method on one line, with a name of its own and operands from Inputs.cs.
// Nothing here says which of them allocate: Runner.cs measures that.
using System;
using System.Buffers;
using System.Buffers.Binary;
using System.Buffers.Text;
using System.Collections.Concurrent;
using System.Collections.Frozen;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Numerics;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Channels;
using System.Threading.Tasks;
using System.Xml.Linq;
using Toolkit;

public static class Everyday
{
    static readonly Regex Word = new("[a-z]+");
    static readonly Regex Number = new(@"\d+");
    static readonly SearchValues<char> Vowels = SearchValues.Create("aeiou");
    static readonly object Gate = new();
    static List<int> lazyList;
    static object remembered;
    static int counter;

    // Strings
    public static string Trim(string padded) => padded.Trim();
    public static string Concatenate(string name, string other) => name + other;
    public static string ConcatenateThree(string name, string other) => name + " " + other;
    public static string Substring(string sentence) => sentence.Substring(4, 5);
    public static string RangeOfString(string sentence, int index) => sentence[index..];
    public static string Upper(string sentence) => sentence.ToUpperInvariant();
    public static string Replace(string sentence) => sentence.Replace("quick", "slow");
    public static string[] Split(string csv) => csv.Split(',');
    public static string Join(string[] words) => string.Join(", ", words);
    public static string PadLeft(string digits) => digits.PadLeft(8, '0');
    public static string Repeat(int count) => new string('-', count);
    public static string Insert(string sentence, string name) => sentence.Insert(4, name);
    public static char[] ToCharArray(string name) => name.ToCharArray();
    public static bool EqualWhenLowered(string name, string other) => name.ToLower() == other.ToLower();
    public static bool EqualIgnoringCase(string name, string other) => string.Equals(name, other, StringComparison.OrdinalIgnoreCase);
    public static bool StartsWith(string url) => url.StartsWith("https://", StringComparison.Ordinal);
    public static bool Contains(string sentence, string key) => sentence.Contains(key);
    public static int LastIndexOf(string path) => path.LastIndexOf('/');
    public static bool IsBlank(string padded) => string.IsNullOrWhiteSpace(padded);
    public static int CompareOrdinal(string name, string other) => string.CompareOrdinal(name, other);
    public static int CompareInCulture(string name, string other) => string.Compare(name, other, StringComparison.CurrentCulture);
    public static int HashIgnoringCase(string name) => StringComparer.OrdinalIgnoreCase.GetHashCode(name);
    public static int SwitchOnString(string key) => key switch { "alpha" => 1, "beta" => 2, "gamma" => 3, _ => 0 };
    public static string CombinePaths(string path, string name) => Path.Combine(path, name);
    public static string FileName(string path) => Path.GetFileName(path);
    public static string Escape(string sentence) => Uri.EscapeDataString(sentence);
    public static string HostOf(string url) => new Uri(url).Host;

    // Spans
    public static int TrimSpan(string padded) => padded.AsSpan().Trim().Length;
    public static string SpanToString(ReadOnlySpan<char> text) => text[4..9].ToString();
    public static byte[] SpanToArray(ReadOnlySpan<byte> utf8) => utf8.ToArray();
    public static void CopySpan(ReadOnlySpan<byte> utf8, Span<byte> buffer) => utf8.CopyTo(buffer);
    public static bool SameBytes(ReadOnlySpan<byte> utf8) => utf8.SequenceEqual("Hello"u8);
    public static int FindVowel(ReadOnlySpan<char> text) => text.IndexOfAny(Vowels);
    public static int UpperIntoSpan(ReadOnlySpan<char> text, Span<char> destination) => text.ToUpperInvariant(destination);
    public static int SplitIntoRanges(string csv) { Span<Range> parts = stackalloc Range[4]; return csv.AsSpan().Split(parts, ','); }
    public static int ReadBigEndian(ReadOnlySpan<byte> utf8) => BinaryPrimitives.ReadInt32BigEndian(utf8);
    public static int CastSpan(Span<byte> buffer) => MemoryMarshal.Cast<byte, int>(buffer)[1];
    public static int ExtensionOfSpan(string path) => Path.GetExtension(path.AsSpan()).Length;
    public static string ConcatenateSpans(ReadOnlySpan<char> text, string name) => string.Concat(text[..3], name);
    public static string CreateString(int count, char letter) => string.Create(count, letter, static (span, c) => span.Fill(c));

    // Formatting and parsing
    public static string Interpolate(string name, int n) => $"{name} has {n} items";
    public static string Format(string name, double x) => string.Format(CultureInfo.InvariantCulture, "{0}: {1:F1}", name, x);
    public static string IntToString(int n) => n.ToString();
    public static string HexOfLong(long big) => big.ToString("X16");
    public static string DoubleToString(double x) => x.ToString(CultureInfo.InvariantCulture);
    public static string DecimalToString(decimal price) => price.ToString("N2");
    public static string GuidToString(Guid id) => id.ToString("N");
    public static string BoolToString(bool flag) => flag.ToString();
    public static string CharToString(char letter) => letter.ToString();
    public static bool TryFormatInt(int n, Span<char> destination) => n.TryFormat(destination, out _);
    public static bool TryFormatDouble(double x, Span<char> destination) => x.TryFormat(destination, out _, "F2", CultureInfo.InvariantCulture);
    public static bool TryWrite(Span<char> destination, string name, int n) => destination.TryWrite($"{name}={n}", out _);
    public static bool FormatUtf8(long big, Span<byte> buffer) => Utf8Formatter.TryFormat(big, buffer, out _);
    public static int ParseInt(string digits) => int.Parse(digits);
    public static bool TryParseLong(string digits) => long.TryParse(digits, out _);
    public static double ParseDouble(string real) => double.Parse(real, CultureInfo.InvariantCulture);
    public static decimal ParseDecimal(string real) => decimal.Parse(real, CultureInfo.InvariantCulture);
    public static Guid ParseGuid(string guidText) => Guid.Parse(guidText);
    public static int ParseSubstring(string isoDate) => int.Parse(isoDate.Substring(0, 4));
    public static int ParseSlice(string isoDate) => int.Parse(isoDate.AsSpan(0, 4));
    public static Version ParseVersion(string real) => Version.Parse(real);
    public static DayOfWeek ParseEnum(string dayName) => Enum.Parse<DayOfWeek>(dayName);
    public static DayOfWeek[] EnumValues() => Enum.GetValues<DayOfWeek>();
    public static bool HasFlag(FileAccess access) => access.HasFlag(FileAccess.Write);
    public static string Serialize(int[] numbers) => JsonSerializer.Serialize(numbers);

    // StringBuilder and encodings
    public static string BuildString(string name, int n) => new StringBuilder().Append(name).Append(n).ToString();
    public static void ReuseBuilder(StringBuilder builder, string name, int n) => builder.Clear().Append(name).Append(':').Append(n);
    public static void AppendInterpolated(StringBuilder builder, int n) => builder.Clear().Append($"id={n};");
    public static void AppendFormat(StringBuilder builder, int n) => builder.Clear().AppendFormat("id={0};", n);
    public static void AppendLine(StringBuilder builder, string name) => builder.AppendLine(name);
    public static string BuilderToString(StringBuilder builder) => builder.ToString();
    public static byte[] Encode(string sentence) => Encoding.UTF8.GetBytes(sentence);
    public static int EncodeIntoSpan(string sentence, Span<byte> buffer) => Encoding.UTF8.GetBytes(sentence, buffer);
    public static string Decode(byte[] bytes) => Encoding.UTF8.GetString(bytes);
    public static int CountBytes(string sentence) => Encoding.UTF8.GetByteCount(sentence);
    public static string ToBase64(byte[] bytes) => Convert.ToBase64String(bytes);
    public static byte[] FromBase64(string base64) => Convert.FromBase64String(base64);
    public static bool FromBase64IntoSpan(string base64, Span<byte> buffer) => Convert.TryFromBase64String(base64, buffer, out _);
    public static string ToHex(byte[] bytes) => Convert.ToHexString(bytes);
    public static byte[] BytesOfInt(int n) => BitConverter.GetBytes(n);
    public static byte[] RandomBytes(int count) => RandomNumberGenerator.GetBytes(count);

    // Arrays and collections
    public static byte[] NewArray(int count) => new byte[count];
    public static int[] EmptyArray() => Array.Empty<int>();
    public static int[] RangeOfArray(int[] numbers) => numbers[1..4];
    public static int[] Spread(int[] numbers, int n) => [.. numbers, n];
    public static void SortArray(int[] numbers) => Array.Sort(numbers);
    public static int SearchArray(int[] numbers, int n) => Array.BinarySearch(numbers, n);
    public static int IndexInArray(string[] words, string key) => Array.IndexOf(words, key);
    public static List<int> NewList(int n) => new List<int> { n, n + 1 };
    public static void AddToList(List<int> list, int n) => list.Add(n);
    public static void RefillList(List<int> list, int[] numbers) { list.Clear(); list.AddRange(numbers); }
    public static void InsertAndRemove(List<string> names, string name) { names.Insert(0, name); names.RemoveAt(0); }
    public static int[] ListToArray(List<int> list) => list.ToArray();
    public static List<int> GetRange(List<int> list) => list.GetRange(1, 3);
    public static IReadOnlyList<int> AsReadOnly(List<int> list) => list.AsReadOnly();
    public static bool ListContains(List<string> names, string key) => names.Contains(key);
    public static void SortWithLambda(List<int> list) => list.Sort((a, b) => b.CompareTo(a));
    public static int SumList(List<int> list) { int sum = 0; foreach (int each in list) sum += each; return sum; }
    public static int SumSequence(IEnumerable<int> sequence) { int sum = 0; foreach (int each in sequence) sum += each; return sum; }
    public static int SumByIndex(IReadOnlyList<int> readOnly) { int sum = 0; for (int i = 0; i < readOnly.Count; i++) sum += readOnly[i]; return sum; }
    public static int LookUp(Dictionary<string, int> map, string key) => map.TryGetValue(key, out int value) ? value : -1;
    public static void CountKey(Dictionary<string, int> map, string key) => map[key] = map.GetValueOrDefault(key) + 1;
    public static int SumValues(Dictionary<string, int> map) { int sum = 0; foreach (int each in map.Values) sum += each; return sum; }
    public static Dictionary<string, int> CopyDictionary(Dictionary<string, int> map) => new(map);
    public static int GetOrAdd(ConcurrentDictionary<string, int> concurrent, string key) => concurrent.GetOrAdd(key, static each => each.Length);
    public static bool AddToSet(HashSet<int> set, int n) => set.Add(n);
    public static bool HasDuplicates(int[] numbers) => new HashSet<int>(numbers).Count != numbers.Length;
    public static int CycleQueue(Queue<int> queue, int n) { queue.Enqueue(n); return queue.Dequeue(); }
    public static void Push(Stack<int> stack, int n) => stack.Push(n);
    public static string CycleHeap(PriorityQueue<string, int> heap, string name, int n) { heap.Enqueue(name, n); return heap.Dequeue(); }
    public static void AddNode(LinkedList<int> linked, int n) => linked.AddLast(n);
    public static int SumSortedKeys(SortedDictionary<int, string> sorted) { int sum = 0; foreach (var each in sorted) sum += each.Key; return sum; }
    public static ImmutableArray<int> AddToImmutable(ImmutableArray<int> immutable, int n) => immutable.Add(n);
    public static int SumImmutable(ImmutableArray<int> immutable) { int sum = 0; foreach (int each in immutable) sum += each; return sum; }
    public static int LazyList() => (lazyList ??= new List<int>()).Count;

    // LINQ
    public static List<int> WhereToList(List<int> list) => list.Where(each => each > 3).ToList();
    public static int[] SelectToArray(string[] words) => words.Select(word => word.Length).ToArray();
    public static int SmallestByOrder(int[] numbers) => numbers.OrderBy(each => each).First();
    public static bool AnyAbove(List<int> list, int n) => list.Any(each => each > n);
    public static int SumOfArray(int[] numbers) => numbers.Sum();
    public static int MaxOfList(List<int> list) => list.Max();
    public static int CountOfSequence(IEnumerable<int> sequence) => sequence.Count();
    public static string FirstOfList(List<string> names) => names.First();
    public static int CountDistinct(int[] numbers) => numbers.Distinct().Count();
    public static int CountGroups(string[] words) => words.GroupBy(word => word.Length).Count();
    public static Dictionary<string, int> ToDictionary(string[] words) => words.ToDictionary(word => word, word => word.Length);
    public static IEnumerable<int> Page(List<int> list, int index) => list.Skip(index).Take(3);
    public static int SumOfRange(int count) => Enumerable.Range(0, count).Sum();
    public static List<string> KeysToList(Dictionary<string, int> map) => map.Keys.ToList();
    public static IEnumerable<int> Iterator(int count) { for (int i = 0; i < count; i++) yield return i; }

    // Delegates, boxing and tuples
    public static Func<int, int> Capture(int n) => value => value + n;
    public static Func<int, int> CachedLambda() => value => value * 2;
    public static Func<string, bool> InstanceMethodGroup(List<string> names) => names.Contains;
    public static Func<string, bool> StaticMethodGroup() => string.IsNullOrEmpty;
    public static int Invoke(Func<int, int> function, int n) => function(n);
    public static Action<int> CombineDelegates(Action<int> handler) => handler + handler;
    public static int LocalFunction(int n, int count) { return Scaled(2) + Scaled(3); int Scaled(int by) => n * by + count; }
    public static int RemoveAbove(List<int> list, int n) => list.RemoveAll(each => each > n);
    public static void Box(int n) => remembered = n;
    public static IComparable BoxAsInterface(DateTime date) => date;
    public static object BoxNullable(int? maybe) => maybe;
    public static int Unbox(object boxed) => boxed is int value ? value : 0;
    public static (int, string) ValueTuple(int n, string name) => (n, name);
    public static Tuple<int, string> ClassTuple(int n, string name) => Tuple.Create(n, name);
    public static object Anonymous(int n, string name) => new { Id = n, Name = name };
    public static int CombineHashes(int n, string name, Guid id) => HashCode.Combine(n, name, id);
    public static string NameOfType(Type type) => type.Name;
    public static Exception NewException(string name) => new InvalidOperationException(name);
    public static void CheckArguments(string name, int n) { ArgumentException.ThrowIfNullOrEmpty(name); ArgumentOutOfRangeException.ThrowIfNegative(n); }
    public static int ThrowIfNegative(int n) => n >= 0 ? n : throw new ArgumentException($"{n} is negative", nameof(n));

    // Tasks, threads and pools
    public static Task<string> FromResult(string name) => Task.FromResult(name);
    public static ValueTask<int> ValueTaskOf(int n) => new(n);
    public static async Task<int> AwaitInTask(Task<int> finished) => await finished + 1;
    public static async ValueTask<int> AwaitInValueTask(Task<int> finished) => await finished.ConfigureAwait(false) + 1;
    public static async Task Yield() => await Task.Yield();
    public static Task<int> RunTask() => Task.Run(() => 42);
    public static Task<int[]> WhenAll(Task<int> finished) => Task.WhenAll(finished, finished);
    public static Task<int> CompletionSource(int n) { var source = new TaskCompletionSource<int>(); source.SetResult(n); return source.Task; }
    public static void LinkTokens(CancellationToken token) { using var linked = CancellationTokenSource.CreateLinkedTokenSource(token); }
    public static void CheckToken(CancellationToken token) => token.ThrowIfCancellationRequested();
    public static void Lock() { lock (Gate) counter++; }
    public static int Increment() => Interlocked.Increment(ref counter);
    public static void EnterSemaphore(SemaphoreSlim semaphore) { semaphore.Wait(); semaphore.Release(); }
    public static void RentArray(int n) { var array = ArrayPool<byte>.Shared.Rent(n); array[0] = 1; ArrayPool<byte>.Shared.Return(array); }
    public static int RentMemory(int n) { using var owner = MemoryPool<byte>.Shared.Rent(n); return owner.Memory.Length; }

    // Dates and numerics
    public static DateTime Tomorrow() => DateTime.UtcNow.AddDays(1);
    public static string DateToString(DateTime date) => date.ToString("yyyy-MM-dd", CultureInfo.InvariantCulture);
    public static bool TryFormatDate(DateTime date, Span<char> destination) => date.TryFormat(destination, out _, "O");
    public static DateOnly ParseDate(string isoDate) => DateOnly.ParseExact(isoDate, "yyyy-MM-dd", CultureInfo.InvariantCulture);
    public static long UnixTime(DateTime date) => new DateTimeOffset(date).ToUnixTimeSeconds();
    public static string DurationToString(TimeSpan duration) => duration.ToString();
    public static Stopwatch StartStopwatch() => Stopwatch.StartNew();
    public static TimeSpan Elapsed(long big) => Stopwatch.GetElapsedTime(big);
    public static decimal RoundPrice(decimal price, int n) => Math.Round(price * n / 7, 2);
    public static double Hypotenuse(double x, int n) => Math.Sqrt(x * x + Math.Pow(n, 2));
    public static BigInteger SquareHuge(BigInteger huge) => huge * huge;
    public static Vector3 Normalize(Vector3 vector) => Vector3.Normalize(vector);
    public static int RollDie() => Random.Shared.Next(1, 7);
    public static int SeededRandom(int n) => new Random(n).Next();
    public static Guid NewGuid() => Guid.NewGuid();

    // Regular expressions and streams
    public static bool IsMatch(string sentence) => Word.IsMatch(sentence);
    public static string FirstMatch(string sentence) => Word.Match(sentence).Value;
    public static string ReplaceMatches(string sentence) => Regex.Replace(sentence, @"\s+", "_");
    public static void WriteStream(MemoryStream stream, byte[] bytes) { stream.Position = 0; stream.Write(bytes, 0, bytes.Length); }
    public static int ReadStream(MemoryStream stream, Span<byte> buffer) { stream.Position = 0; return stream.Read(buffer); }
    public static byte[] StreamToArray(MemoryStream stream) => stream.ToArray();
    public static string ReadLine(byte[] bytes) { using var reader = new StreamReader(new MemoryStream(bytes)); return reader.ReadLine(); }
    public static void WriteBuffer(ArrayBufferWriter<byte> bufferWriter, ReadOnlySpan<byte> utf8) { bufferWriter.Clear(); bufferWriter.Write(utf8); }

    // The library: lazy fields, static initialisers and caches
    public static string LazyReference(Order order) => order.Reference;
    public static string ComputedTitle(Order order) => order.Title;
    public static void SetTag(Order order, string key, string name) => order.Tags[key] = name;
    public static int LazySingleton() => Settings.Shared.Retries;
    public static int StaticSingleton() => Settings.Default.Retries;
    public static int LockedSingleton() => Settings.Fallback.Retries;
    public static byte[] LazyKey(Settings settings) => settings.Key;
    public static string[] EnsureInitialized(Settings settings) => settings.SearchPaths;
    public static Settings WithRetries(Settings settings, int count) => settings.WithRetries(count);
    public static uint ChecksumOfBytes(byte[] bytes) => Crc.Compute(bytes);
    public static uint ChecksumOfText(string sentence) => Crc.Compute(sentence);
    public static string MediaTypeOfExtension(string extension) => MediaTypes.OfExtension(extension);
    public static string MediaTypeOfFile(string path) => MediaTypes.OfFile(path);
    public static string GenericStatic() => TypeNames<Point>.Lower;
    public static string CachedInArray(byte octet) => Names.OfByte(octet);
    public static string CachedLabel(Type type) => Names.Label(type);
    public static string CachedLabelWithPrefix(Type type, string name) => Names.Label(type, name);
    public static string CachedInDictionary(Names cache, int index) => cache.Column(index);
    public static string CachedLast(Names cache, int n) => cache.Last(n);

    // The library: buffers, pools and builders
    public static void WriteByte(ByteWriter writer, byte octet) => writer.Write(octet);
    public static void WriteBytes(ByteWriter writer, ReadOnlySpan<byte> utf8) { writer.Reset(); writer.Write(utf8); }
    public static void WriteText(ByteWriter writer, string name) => writer.WriteText(name);
    public static void WriteVarint(ByteWriter writer, int n) => writer.WriteVarint((uint)n);
    public static void WriteDouble(ByteWriter writer, double x) => writer.WriteDouble(x);
    public static byte[] WrittenBytes(ByteWriter writer) => writer.ToArray();
    public static uint ChecksumOfNewWriter(string name) { var writer = new ByteWriter(); writer.WriteText(name); return Crc.Compute(writer.Written); }
    public static void AddToBag(Bag<int> bag, int n) => bag.Add(n);
    public static Bag<string> NewBag(string name, string other) => new() { name, other };
    public static void PushOnChain(Chain<int> chain, int n) => chain.Push(n);
    public static int PeekAtChain(Chain<int> chain) => chain.Peek();
    public static void Resubscribe(Subscribers subscribers, Action<int> handler) { subscribers.Clear(); subscribers.Add(handler); }
    public static void Publish(Subscribers subscribers, int n) => subscribers.Publish(n);
    public static void RentList(Pool<List<int>> pool, int n) { var list = pool.Rent(); list.Add(n); list.Clear(); pool.Return(list); }
    public static void RentMessage(int n) { var message = Message.Rent(); message.Id = n; message.Release(); }
    public static int MeasureInCachedBuilder(string name) { var builder = Builders.Acquire().Append(name); int length = builder.Length; Builders.Release(builder); return length; }
    public static string FinishCachedBuilder(string name, int n) => Builders.Finish(Builders.Acquire().Append(name).Append(n));
    public static uint LeaseBuffer(int n) { using var lease = new Lease(n); lease.Span.Clear(); return Crc.Compute(lease.Span); }
    public static int BuildOnStack(string name, string other) { var text = new TextBuilder(stackalloc char[64]); text.Append(name); text.Append(other); return text.Length; }
    public static string FinishOnStack(string name, string other) { var text = new TextBuilder(stackalloc char[64]); text.Append(name); text.Append(other); return text.ToString(); }
    public static string BuildQuery(string name, string key) => Query.From(name).Where(key).Build();

    // The library: enumerators
    public static int SumBag(Bag<int> bag) { int sum = 0; foreach (int each in bag) sum += each; return sum; }
    public static int CountBag(Bag<int> bag) => Algorithms.Count(bag);
    public static int CountWords(string sentence) { int count = 0; foreach (var _ in new Words(sentence)) count++; return count; }
    public static decimal OrderTotal(Order order) => order.Total();
    public static int SumQuantities(Order order) { int sum = 0; foreach (var line in order.Lines) sum += line.Quantity; return sum; }
    public static IEnumerable<Line> DearLines(Order order, decimal price) => order.LinesOver(price);
    public static Line FindLine(Order order, string key) => order.Find(key);

    // The library: helpers, results and temporaries
    public static string Slug(string sentence) => Text.Slug(sentence);
    public static bool SameTitle(string padded, string sentence) => Text.SameTitle(padded, sentence);
    public static int WordCount(string sentence) => Text.WordCount(sentence);
    public static string Quote(string name) => Text.Quote(name);
    public static string OrDefault(string name, string other) => Text.OrDefault(name, other);
    public static bool IsIdentifier(string name) => Text.IsIdentifier(name);
    public static int Distance(string name, string other) => Text.Distance(name, other);
    public static int Median(int[] numbers) => Algorithms.Median(numbers);
    public static int SumOfParams(int n, int count) => Algorithms.Sum(n, count, 3);
    public static Line[] Snapshot(Order order) => order.Snapshot();
    public static Order CloneOrder(Order order) => order.Clone();
    public static void RaiseEvent(Order order, string name) => order.Touch(name);
    public static Customer Rename(Customer customer, string other) => customer with { Name = other };
    public static bool SameCustomer(Customer customer, Order order) => customer == order.Customer;
    public static string RecordToString(Customer customer) => customer.ToString();
    public static Point MovePoint(Point point, int n) => (point + point) with { X = n };
    public static string MoneyToString(Money money) => money.ToString();
    public static Result<int> ParseToClass(string digits) => Parser.Number(digits);
    public static Point ParsePoint(string pair) => Parser.Point(pair);
    public static bool TryParsePoint(string pair) => Parser.TryPoint(pair, out _);
    public static string ParseHeader(string header) => Parser.Header(header).Value;
    public static Matrix ScaledMatrix(Matrix matrix, double x) => matrix * x;
    public static void ScaleInPlace(Matrix matrix, double x) => matrix.Scale(x);
    public static void LogInfo(Log log, string name) => log.Info(name);
    public static void LogConstant(Log log) => log.Debug("started");
    public static void LogInterpolated(Log log, int n) => log.Debug($"got {n} rows");
    public static void SetProperty(Log log, string key, double x) => log.Set(key, x);
    public static IDisposable BeginScope(Log log) => log.BeginScope();
    public static int StructScope(Log log) { using (log.Indented()) return log.Depth; }
    public static Task<Customer> Load(Store store, int n) => store.LoadAsync(n);
    public static async Task Flush(Store store) => await store.FlushAsync();

    // The library: generic methods over structs
    public static Money Larger(Money money) => Algorithms.Max(money, money);
    public static bool SamePoint(Point point) => Algorithms.Same(point, default);
    public static bool IsNullStruct(Guid id) => Algorithms.IsNull(id);
    public static double AreaOfStruct(Circle circle) => Algorithms.AreaOf(circle);
    public static IShape AsShape(Circle circle) => circle;
    public static Point[] PairOfStructs(Point point) => Algorithms.Pair(point, point);
    public static Point MakeStruct() => Algorithms.Make<Point>();
    public static Message MakeClass() => Algorithms.Make<Message>();
    public static string DescribeStruct(Point point) => Algorithms.Describe(point);

    // The library: slow paths
    public static Money AddMoney(Money money) => money.Add(money);
    public static string GuardNotNull(string name) => Guard.NotNull(name);
    public static int GuardRange(int count) => Guard.InRange(count, 0, 100);
    public static void GuardWithMessage(int n) => Guard.That(n > 0, $"{n} must be positive");
    public static bool ParseToStruct(string digits) => Parser.Port(digits).Succeeded;
    public static int ShortDistance(string name, string other) => Text.ShortDistance(name, other);
    public static ValueTask<Customer> GetCached(Store store, int n) => store.GetAsync(n);

    // More strings and spans
    public static string UnixLineEndings(string lines) => lines.ReplaceLineEndings("\n");
    public static string Capitalize(string key) => char.ToUpperInvariant(key[0]) + key[1..];
    public static string WithoutTrailingSlash(string path) => path.TrimEnd('/');
    public static bool IsHtmlFile(string path) => path.EndsWith(".html", StringComparison.OrdinalIgnoreCase);
    public static string BackupPath(string path) => Path.ChangeExtension(path, ".bak");
    public static string EncodeHtml(string markup) => WebUtility.HtmlEncode(markup);
    public static Uri ResolveRelative(Uri baseUri, string key) => new(baseUri, key);
    public static int LongestLine(string lines) { int longest = 0; foreach (var line in lines.AsSpan().EnumerateLines()) longest = Math.Max(longest, line.Length); return longest; }
    public static bool AllDigits(string digits) => !digits.AsSpan().ContainsAnyExceptInRange('0', '9');
    public static int CountSeparators(string csv) => csv.AsSpan().Count(',');
    public static int CountNumbers(string timestamp) => Number.Count(timestamp);

    // More formatting, parsing and encodings
    public static string JoinNumbers(List<int> list) => string.Join(';', list);
    public static string Binary(int n) => Convert.ToString(n, 2);
    public static string TableRow(string name, decimal price) => FormattableString.Invariant($"{name,-12}{price,8:F2}");
    public static string NameOfAccess(FileAccess access) => Enum.GetName(access);
    public static uint ParseHex(string hex) => uint.Parse(hex, NumberStyles.HexNumber, CultureInfo.InvariantCulture);
    public static bool ParseAddress(string address) => IPAddress.TryParse(address, out _);
    public static object ChangeType(string digits) => Convert.ChangeType(digits, typeof(int), CultureInfo.InvariantCulture);
    public static byte[] FromHex(string hex) => Convert.FromHexString(hex);
    public static byte[] ToUtf16(byte[] bytes) => Encoding.Convert(Encoding.UTF8, Encoding.Unicode, bytes);
    public static int DecodeIntoSpan(ReadOnlySpan<byte> utf8, Span<char> destination) => Encoding.UTF8.GetChars(utf8, destination);
    public static OperationStatus Base64IntoBuffer(ReadOnlySpan<byte> utf8, Span<byte> buffer) => Base64.EncodeToUtf8(utf8, buffer, out _, out _);
    public static int CountLetters(string sentence) { int letters = 0; foreach (var rune in sentence.EnumerateRunes()) if (Rune.IsLetter(rune)) letters++; return letters; }

    // More collections
    public static bool IsKeyword(FrozenSet<string> keywords, string key) => keywords.Contains(key);
    public static int TallyByReference(Dictionary<string, int> map, string key) => ++CollectionsMarshal.GetValueRefOrAddDefault(map, key, out _);
    public static string RankOf(SortedList<int, string> ranks, int index) => ranks.TryGetValue(index, out var rank) ? rank : "none";
    public static ImmutableDictionary<string, int> WithEntry(ImmutableDictionary<string, int> snapshot, string name, int n) => snapshot.SetItem(name, n);
    public static int CountHit(ConcurrentDictionary<string, int> concurrent, string key) => concurrent.AddOrUpdate(key, 1, (_, hits) => hits + 1);
    public static ICollection<string> ConcurrentKeys(ConcurrentDictionary<string, int> concurrent) => concurrent.Keys;
    public static bool PassThroughInbox(ConcurrentQueue<int> inbox, int n) { inbox.Enqueue(n); return inbox.TryDequeue(out _); }
    public static List<int> Lengths(List<string> names) => names.ConvertAll(each => each.Length);
    public static bool AnyEmptyWord(string[] words) => Array.Exists(words, string.IsNullOrEmpty);
    public static void ReverseInPlace(List<int> list) => list.Reverse();
    public static double[,] NewGrid(int count) => new double[count, count];

    // More LINQ
    public static bool AnyLongName(HashSet<string> tags) => tags.Any(each => each.Length > 5);
    public static int CountBatches(int[] numbers) => numbers.Chunk(3).Count();
    public static int DotProduct(int[] numbers, List<int> list) => numbers.Zip(list, (a, b) => a * b).Sum();
    public static string[] MissingNames(string[] words, List<string> names) => words.Except(names).ToArray();
    public static string MostUsed(Dictionary<string, int> map) => map.MaxBy(entry => entry.Value).Key;
    public static List<string> QuerySyntax(string[] words) => (from word in words where word.Length > 4 orderby word descending select word).ToList();
    public static double Mean(int[] numbers) => numbers.Average();
    public static string LastName(List<string> names) => names.LastOrDefault();

    // JSON and XML
    public static Customer Deserialize(string json) => JsonSerializer.Deserialize<Customer>(json);
    public static int CountTokens(byte[] jsonBytes) { var reader = new Utf8JsonReader(jsonBytes); int tokens = 0; while (reader.Read()) tokens++; return tokens; }
    public static int ReadJsonNumber(JsonElement element) => element.GetProperty("id").GetInt32();
    public static string ReadJsonString(JsonElement element) => element.TryGetProperty("name", out var value) ? value.GetString() : null;
    public static void WriteJson(ArrayBufferWriter<byte> bufferWriter, int n) { bufferWriter.Clear(); using var json = new Utf8JsonWriter(bufferWriter); json.WriteStartObject(); json.WriteNumber("id", n); json.WriteEndObject(); }
    public static JsonObject BuildJson(string name, bool flag) => new() { ["name"] = name, ["active"] = flag };
    public static XElement BuildXml(string name, int n) => new("user", new XAttribute("id", n), name);

    // More dates and numerics
    public static DateTimeOffset ParseTimestamp(string timestamp) => DateTimeOffset.Parse(timestamp, CultureInfo.InvariantCulture);
    public static bool ParseDuration(string clock) => TimeSpan.TryParse(clock, CultureInfo.InvariantCulture, out _);
    public static string HttpDate(DateTime date) => date.ToString("R");
    public static DateTime EndOfMonth(DateTime date) => new(date.Year, date.Month, DateTime.DaysInMonth(date.Year, date.Month));
    public static uint BucketCount(int n) => BitOperations.RoundUpToPowerOf2((uint)Math.Clamp(n, 16, 65536));
    public static Vector3 Rotate(Vector3 vector, double x) => Vector3.Transform(vector, Matrix4x4.CreateRotationZ((float)x));
    public static byte[] BytesOfHuge(BigInteger huge) => huge.ToByteArray();
    public static int ScaleOfPrice(decimal price) => decimal.GetBits(price)[3] >> 16 & 0xFF;

    // More tasks and threading
    public static bool PassThroughChannel(Channel<int> channel, int n) => channel.Writer.TryWrite(n) && channel.Reader.TryRead(out _);
    public static int ReadUnderLock(ReaderWriterLockSlim readWriteLock, List<int> list) { readWriteLock.EnterReadLock(); try { return list[0]; } finally { readWriteLock.ExitReadLock(); } }
    public static void SetAmbient(AsyncLocal<string> ambient, string name) { var outer = ambient.Value; ambient.Value = name; ambient.Value = outer; }
    public static void StartTimeout(TimeSpan duration) { using var timeout = new CancellationTokenSource(duration); }
    public static Task<int> WaitWithTimeout(Task<int> finished, TimeSpan duration) => finished.WaitAsync(duration);
    public static Task<int> Cancelled() => Task.FromCanceled<int>(new CancellationToken(canceled: true));
    public static async Task<string> DescribeResult(Task<int> finished) => $"Got {await finished}";

    // Reflection
    public static PropertyInfo[] PublicProperties(Type type) => type.GetProperties(BindingFlags.Public | BindingFlags.Instance);
    public static object ReadProperty(PropertyInfo property, Customer customer) => property.GetValue(customer);
    public static bool IsDisposable(Type type) => typeof(IDisposable).IsAssignableFrom(type);
    public static Type WithoutNullable(Type type) => Nullable.GetUnderlyingType(type) ?? type;
    public static Type ListTypeOf(Type type) => typeof(List<>).MakeGenericType(type);
    public static Version AssemblyVersion(Type type) => type.Assembly.GetName().Version;

    // Streams in memory
    public static void WriteRecord(MemoryStream stream, string name, int n) { stream.Position = 0; using var output = new BinaryWriter(stream, Encoding.UTF8, leaveOpen: true); output.Write(n); output.Write(name); }
    public static string WriteReport(string name, int n) { using var output = new StringWriter(); output.WriteLine(name); output.Write(n); return output.ToString(); }
    public static async ValueTask<int> ReadAsync(MemoryStream stream, byte[] scratch, CancellationToken token) { stream.Seek(0, SeekOrigin.Begin); return await stream.ReadAsync(scratch.AsMemory(), token); }
    public static long SkipToComma(byte[] bytes) { var reader = new SequenceReader<byte>(new ReadOnlySequence<byte>(bytes)); return reader.TryAdvanceTo((byte)',') ? reader.Consumed : -1; }

    // The library: values and text
    public static bool IsSupported(Release release) => release.CompareTo(new Release(2, 0, 0)) >= 0;
    public static string UserAgent(Release release) => "toolkit/" + release;
    public static bool Overlaps(Period period, DateTime date) => period.Intersect(new Period(date, date.AddHours(1))).HasValue;
    public static int CountWorkdays(Period period) => period.Workdays().Count;
    public static string ColumnName(string identifier) => Naming.SnakeCase(identifier);
    public static string Preview(string sentence, int count) => Naming.Shorten(sentence, count);
    public static string CsvField(string name) => Naming.CsvField(name);
    public static string FileSize(long big) => Naming.Size(big);
    public static bool IsValidCustomer(Customer customer) => Validation.Problems(customer).Count == 0;
    public static bool IsCardNumber(string card) => Validation.PassesLuhn(card);

    // The library: caches, metrics and policies
    public static int GetRecent(RecentCache<string, int> recent, string key) => recent.TryGet(key, out int value) ? value : 0;
    public static void PutRecent(RecentCache<string, int> recent, string key, int n) => recent.Put(key, n);
    public static void RecordSample(Samples samples, TimeSpan duration) => samples.Record(duration.TotalMilliseconds);
    public static double TailLatency(Samples samples) => samples.Percentile(0.95);
    public static long CountRequest(Counters counters) => counters.Increment("requests");
    public static long CountResponse(Counters counters) => counters.Increment("responses", 404);
    public static bool Admit(Throttle throttle) => throttle.TryAcquire();
    public static int ParseWithRetries(string digits) => Retry.Run(() => int.Parse(digits));
    public static TimeSpan NextDelay(int index) => Retry.Backoff(index);
    public static async Task ResetInGate(AsyncGate gate, ByteWriter writer, CancellationToken token) { using (await gate.EnterAsync(token)) writer.Reset(); }

    // The library: messages, settings and services
    public static long ReadContentLength(HeaderList headers) => headers.ContentLength ?? 0;
    public static void SetContentLength(HeaderList headers, int n) => headers.ContentLength = n;
    public static bool AcceptsHtml(HeaderList headers) => headers.ValuesOf("Accept").Contains("text/html");
    public static int PayloadLength(byte[] packet) => Frame.Read(packet).Payload.Length;
    public static bool WriteFrame(Frame frame, Span<byte> buffer) => frame.TryWrite(buffer);
    public static int TypedSetting(Configuration configuration) => configuration.Get<int>("timeout", 60);
    public static string SettingInSection(Configuration configuration, string key) => configuration.Get(section: "server", key);
    public static Log Resolve(Services services) => services.Get<Log>();
    public static void ReportProgress(Download download, int n) => download.Received += n;

    // The library: trees, graphs and collections
    public static double Evaluate(Formula formula, double x) => formula.Evaluate(x);
    public static Formula Differentiate(Formula formula) => formula.Derivative();
    public static string Breadcrumb(Section section) => section.Breadcrumb;
    public static int CountSections(Section manual) => manual.CountDescendants();
    public static int CountDirectNeeds(Dependencies dependencies) => dependencies["app"].Length;
    public static bool DependsOn(Dependencies dependencies, string key) => dependencies.Reaches("app", key);
    public static bool HasNames(List<string> names) => !names.IsNullOrEmpty();
    public static List<int> Evens(List<int> list) => list.Partition(each => each % 2 == 0).Matching;
}
