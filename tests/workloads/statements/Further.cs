// Further statements, in the form of Everyday.cs. They were written without running the tool or reading its sources,
// to score it on statements that it was not tuned on.
using System;
using System.Buffers;
using System.Buffers.Text;
using System.Collections.Concurrent;
using System.Collections.Frozen;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Numerics;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Channels;
using System.Threading.Tasks;
using System.Xml.Linq;
using Toolkit;

public static class Further
{
    static readonly Regex Number = new(@"\d+");

    // Strings and spans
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

    // Formatting, parsing and encodings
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

    // Collections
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

    // LINQ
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

    // Dates and numerics
    public static DateTimeOffset ParseTimestamp(string timestamp) => DateTimeOffset.Parse(timestamp, CultureInfo.InvariantCulture);
    public static bool ParseDuration(string clock) => TimeSpan.TryParse(clock, CultureInfo.InvariantCulture, out _);
    public static string HttpDate(DateTime date) => date.ToString("R");
    public static DateTime EndOfMonth(DateTime date) => new(date.Year, date.Month, DateTime.DaysInMonth(date.Year, date.Month));
    public static uint BucketCount(int n) => BitOperations.RoundUpToPowerOf2((uint)Math.Clamp(n, 16, 65536));
    public static Vector3 Rotate(Vector3 vector, double x) => Vector3.Transform(vector, Matrix4x4.CreateRotationZ((float)x));
    public static byte[] BytesOfHuge(BigInteger huge) => huge.ToByteArray();
    public static int ScaleOfPrice(decimal price) => decimal.GetBits(price)[3] >> 16 & 0xFF;

    // Tasks and threading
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
