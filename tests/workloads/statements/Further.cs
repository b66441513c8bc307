// Further statements, in the form of Everyday.cs. No rule was fitted to them, so they score the tool on code that is new
// to it.
using System;
using System.Buffers;
using System.Buffers.Binary;
using System.Buffers.Text;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Collections.ObjectModel;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.Json;
using System.Text.RegularExpressions;
using System.Text.Unicode;
using System.Threading;
using System.Threading.Tasks;
using System.Xml;
using Toolkit;

public static class Further
{
    static readonly CompositeFormat Greeting = CompositeFormat.Parse("Hello, {0}!");
    static readonly Regex Comma = new(",");

    // Text
    public static string DropSuffix(string path) => path.Remove(path.Length - 5);
    public static string TitleCase(string sentence) => CultureInfo.InvariantCulture.TextInfo.ToTitleCase(sentence);
    public static string Backwards(string name) => new(name.Reverse().ToArray());
    public static string Folder(string path) => Path.GetDirectoryName(path);
    public static bool IsRooted(string path) => Path.IsPathRooted(path) && Path.HasExtension(path);
    public static string Interned(string name) => string.Intern(name);
    public static int SharedPrefix(string path, string url) => path.AsSpan().CommonPrefixLength(url);
    public static bool IsAscii(string sentence) => Ascii.IsValid(sentence);
    public static string Greet(string name) => string.Format(CultureInfo.InvariantCulture, Greeting, name);
    public static string EncodeQuery(string markup) => WebUtility.UrlEncode(markup);
    public static string CamelCase(string identifier) => JsonNamingPolicy.CamelCase.ConvertName(identifier);
    public static string[] SplitByPattern(string csv) => Comma.Split(csv);
    public static int CountMatches(string csv) { int found = 0; foreach (var match in Comma.EnumerateMatches(csv)) found += match.Length; return found; }
    public static void Censor(StringBuilder builder) => builder.Replace('o', '0').Replace('0', 'o');
    public static int CountChunks(StringBuilder builder) { int length = 0; foreach (var chunk in builder.GetChunks()) length += chunk.Length; return length; }
    public static byte[] Latin1Bytes(string sentence) => Encoding.Latin1.GetBytes(sentence);
    public static OperationStatus Transcode(ReadOnlySpan<char> text, Span<byte> buffer) => Utf8.FromUtf16(text, buffer, out _, out _);
    public static string CodePoint(int n) => char.ConvertFromUtf32(n);

    // Numbers, dates and other values
    public static string Percent(double x) => x.ToString("P1", CultureInfo.InvariantCulture);
    public static string DashedHex(byte[] bytes) => BitConverter.ToString(bytes);
    public static bool ParseUtf8(byte[] bytes) => Utf8Parser.TryParse(bytes, out int _, out _);
    public static bool ParseFlag(string name) => bool.TryParse(name, out bool value) && value;
    public static Int128 WideProduct(long big) => (Int128)big * big / 7;
    public static BigInteger Power(BigInteger huge) => BigInteger.ModPow(huge, 3, huge + 1);
    public static Complex Root(double x) => Complex.Sqrt(new Complex(x, -1));
    public static byte[] GuidBytes(Guid id) => id.ToByteArray();
    public static void WriteId(Guid id, Span<byte> buffer) { id.TryWriteBytes(buffer); BinaryPrimitives.WriteInt64LittleEndian(buffer[16..], 1); }
    public static int WeekNumber(DateTime date) => ISOWeek.GetWeekOfYear(date);
    public static DateOnly ParseExactDay(string isoDate) => DateOnly.ParseExact(isoDate, "yyyy-MM-dd", CultureInfo.InvariantCulture);
    public static string XmlDuration(TimeSpan duration) => XmlConvert.ToString(duration);
    public static string MonthName(DateTime date) => CultureInfo.InvariantCulture.DateTimeFormat.GetMonthName(date.Month);
    public static bool IsKnownAccess(FileAccess access) => Enum.IsDefined(access);
    public static string[] AccessNames() => Enum.GetNames<FileAccess>();
    public static string WithPort(Uri baseUri, int n) => new UriBuilder(baseUri) { Port = n }.Uri.AbsoluteUri;
    public static string[] Segments(Uri baseUri) => baseUri.Segments;

    // Collections and LINQ
    public static void ShuffleInPlace(int[] numbers) => Random.Shared.Shuffle(numbers);
    public static int[] Grown(int[] numbers) { Array.Resize(ref numbers, numbers.Length + 1); return numbers; }
    public static int[] Odd(int[] numbers) => Array.FindAll(numbers, each => each % 2 == 1);
    public static void SortNames(List<string> names) => names.Sort(StringComparer.Ordinal);
    public static int SumAsSpan(List<int> list) { int sum = 0; foreach (int each in CollectionsMarshal.AsSpan(list)) sum += each; return sum; }
    public static bool MoveEntry(Dictionary<string, int> map, string key) => map.Remove(key, out int value) && map.TryAdd(key, value);
    public static bool HasValue(Dictionary<string, int> map, int index) => map.ContainsValue(index);
    public static bool SharesAny(HashSet<int> set, List<int> list) => set.Overlaps(list);
    public static void Upsert(SortedDictionary<int, string> sorted, string name) { sorted.Remove(3); sorted[3] = name; }
    public static int[] QueueSnapshot(Queue<int> queue, int n) { queue.Enqueue(n); var all = queue.ToArray(); queue.Dequeue(); return all; }
    public static int SumConcurrent(ConcurrentDictionary<string, int> concurrent) { int sum = 0; foreach (var entry in concurrent) sum += entry.Value; return sum; }
    public static bool PushAndPop(ConcurrentStack<int> pile, int n) { pile.Push(n); return pile.TryPop(out _); }
    public static void Observe(ObservableCollection<int> observed, int n) { observed.Add(n); observed.RemoveAt(0); }
    public static bool FlipBit(BitArray bits, int index) => bits[index] = !bits[index];
    public static object LookUpLegacy(Hashtable table, int n) => table[n];
    public static ImmutableArray<int> SortedCopy(ImmutableArray<int> immutable) => immutable.Sort((a, b) => b - a);
    public static bool SameNumbers(int[] numbers, List<int> list) => numbers.SequenceEqual(list);
    public static int Product(List<int> list) => list.Aggregate(1, (a, b) => a * b);
    public static int CountLetters(string[] words) => words.SelectMany(word => word).Count();
    public static int Third(List<int> list) => list.ElementAt(2);
    public static ILookup<int, string> ByLength(string[] words) => words.ToLookup(word => word.Length);

    // Streams, JSON, threads and reflection
    public static int ReadNumber(BinaryReader binary) { binary.BaseStream.Position = 0; return binary.ReadInt32(); }
    public static string ReadAllText(StreamReader textReader) { textReader.BaseStream.Position = 0; return textReader.ReadToEnd(); }
    public static string RawJson(JsonElement element) => element.GetRawText();
    public static int CountProperties(JsonElement element) { int found = 0; foreach (var each in element.EnumerateObject()) if (each.NameEquals("id")) found++; return found; }
    public static JsonValueKind KindOfDocument(byte[] jsonBytes) { using var document = JsonDocument.Parse(jsonBytes); return document.RootElement.ValueKind; }
    public static void RegisterCallback(CancellationToken token) => token.Register(static () => { }).Dispose();
    public static Task<Task<int>> FirstFinished(Task<int> finished) => Task.WhenAny(finished, finished);
    public static Task<int> Continue(Task<int> finished) => finished.ContinueWith(task => task.Result, TaskContinuationOptions.ExecuteSynchronously);
    public static int CountPerThread(ThreadLocal<int> perThread) => ++perThread.Value;
    public static bool Signal(ManualResetEventSlim signal) { signal.Set(); bool was = signal.Wait(0); signal.Reset(); return was; }
    public static TimeSpan Since(long big) => Stopwatch.GetElapsedTime(big);
    public static Type[] Interfaces(Type type) => type.GetInterfaces();
    public static bool IsNullable(Type type) => type.IsGenericType && type.GetGenericTypeDefinition() == typeof(Nullable<>);
    public static string DescribeProperty(PropertyInfo property) => property.PropertyType.Name;

    // The library
    public static bool Matches(Glob glob, string path) => glob.IsMatch(path);
    public static Glob CompileGlob(string extension) => new("*" + extension);
    public static int Route(Router router, string path) => router.Find(path);
    public static Dictionary<string, string> QueryValues(string url) => Router.ParseQuery(url);
    public static bool HasPrefix(Trie trie, string key) => trie.HasPrefix(key);
    public static void AddKnownWord(Trie trie, string key) => trie.Add(key);
    public static List<string> Complete(Trie trie) => trie.Complete("be");
    public static int CountTokensOf(string sentence) { var lexer = new Lexer(sentence); int found = 0; while (lexer.Next().Length > 0) found++; return found; }
    public static string FirstToken(string sentence) => new Lexer(sentence).Next().ToString();
    public static void Deposit(Ledger ledger, decimal price) => ledger.Post("cash", price);
    public static decimal Balance(Ledger ledger) => ledger.Balance("cash");
    public static string Statement(Ledger ledger) => ledger.Statement();
    public static bool Reserve(Seats seats, int index) => seats.TryTake(index) && seats.Release(index);
    public static IEnumerable<int> FreeSeats(Seats seats) => seats.Free();
    public static string Render(Template template, Dictionary<string, int> map) => template.Render(map);
    public static int RenderInto(Template template, Dictionary<string, int> map, StringBuilder builder) => template.Render(map, builder.Clear()).Length;
    public static byte[] EncodeWithCodec(Codec codec, byte[] bytes) => codec.Encode(bytes);
    public static int EncodedLength(Codec codec, int n) => codec.LengthOf(n);
    public static string Translate(ITranslator translator, string key) => translator.Translate(key);
    public static bool Knows(ITranslator translator, string key) => translator.Knows(key);
    public static void Fire(Machine machine) { machine.Fire(Trigger.Start); machine.Fire(Trigger.Stop); }
    public static Colour ParseColour(string hex) => Colour.Parse(hex.AsSpan(0, 6));
    public static string ColourText(Colour colour) => colour.Lighter().ToString();
    public static void DoAndUndo(History history, int n) { history.Set(n); history.Undo(); }
    public static double Smooth(Window window, double x) => window.Add(x);
    public static int MapOption(int n) => Option<int>.Some(n).Map(static each => each + 1).Or(0);
    public static int MapOptionWithOffset(int n, int index) => Option<int>.Some(n).Map(each => each + index).Or(0);
    public static ValueTask<int> ReadBuffered(Feed feed) => feed.NextAsync();
    public static Task<int[]> ReadBatch(Feed feed) => feed.BatchAsync(3);
    public static string NextId(Ids ids) => ids.Next();
}
