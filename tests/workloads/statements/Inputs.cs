// The operands. A statement's parameter gets the member of its name, and each statement has an Inputs of its own.
using System;
using System.Buffers;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Frozen;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Collections.ObjectModel;
using System.IO;
using System.Numerics;
using System.Reflection;
using System.Text;
using System.Text.Json;
using System.Threading;
using System.Threading.Channels;
using System.Threading.Tasks;
using Toolkit;

public partial class Inputs
{
    public string name = "Ada", other = "Lovelace", padded = "  Hello World  ", sentence = "The quick brown Fox";
    public string csv = "red,green,blue", digits = "8080", real = "3.14159", pair = "12,34", key = "beta";
    public string path = "/var/www/index.html", extension = ".json", url = "https://example.com/a?b=c";
    public string header = "Accept: text/html", base64 = "SGVsbG8gd29ybGQ=", isoDate = "2024-05-17";
    public string guidText = "0f8fad5b-d9cb-469f-a165-70867728950e", dayName = "Friday";
    public int n = 1234, count = 16, index = 2;
    public byte octet = 200;
    public long big = 9_876_543_210;
    public double x = 2.75;
    public decimal price = 19.99m;
    public bool flag = true;
    public char letter = 'q';
    public int? maybe = 42;
    public object boxed = 77;
    public Guid id = new("0f8fad5b-d9cb-469f-a165-70867728950e");
    public DateTime date = new(2024, 5, 17, 13, 45, 0, DateTimeKind.Utc);
    public TimeSpan duration = TimeSpan.FromMinutes(90);
    public FileAccess access = FileAccess.ReadWrite;
    public Type type = typeof(Uri);
    public BigInteger huge = BigInteger.Pow(10, 30);
    public Vector3 vector = new(1, 2, 3);

    public int[] numbers = [5, 3, 8, 1, 9, 2, 7, 4];
    public byte[] bytes = "Hello, wide world"u8.ToArray(), scratch = new byte[256];
    public char[] letters = new char[128];
    public string[] words = ["alpha", "beta", "gamma"];
    public ReadOnlySpan<char> text => sentence;
    public ReadOnlySpan<byte> utf8 => bytes;
    public Span<char> destination => letters;
    public Span<byte> buffer => scratch;

    public List<int> list = [5, 3, 8, 1, 9, 2, 7, 4];
    public List<string> names = ["alpha", "beta", "gamma"];
    public IEnumerable<int> sequence => list;
    public IReadOnlyList<int> readOnly => list;
    public Dictionary<string, int> map = new() { ["alpha"] = 1, ["beta"] = 2, ["gamma"] = 3 };
    public ConcurrentDictionary<string, int> concurrent = new() { ["beta"] = 2 };
    public HashSet<int> set = [1, 2, 3];
    public HashSet<string> tags = ["alpha", "beta"];
    public Queue<int> queue = new();
    public Stack<int> stack = new();
    public LinkedList<int> linked = new();
    public PriorityQueue<string, int> heap = new();
    public SortedDictionary<int, string> sorted = new() { [1] = "one", [2] = "two" };
    public ImmutableArray<int> immutable = [1, 2, 3];

    public StringBuilder builder = new("Some text so far");
    public MemoryStream stream = new(new byte[1024], 0, 1024, writable: true, publiclyVisible: true);
    public ArrayBufferWriter<byte> bufferWriter = new();
    public Func<int, int> function = value => value + 1;
    public Action<int> handler = _ => { };
    public Task<int> finished = Task.FromResult(1234);
    public CancellationToken token = new CancellationTokenSource().Token;
    public SemaphoreSlim semaphore = new(1);

    public Point point = new(3, 4);
    public Money money = new(12.5m, "EUR");
    public Circle circle = new(2);
    public Customer customer = new(7, "Ada", "ada@example.com");
    public Order order;
    public Settings settings = new();
    public Names cache = new();
    public ByteWriter writer = new();
    public Bag<int> bag = [1, 2, 3];
    public Chain<int> chain = new();
    public Subscribers subscribers = new();
    public Pool<List<int>> pool = new();
    public Log log = new();
    public Store store = new();
    public Matrix matrix = new(4);

    public string lines = "first\r\nsecond\r\nthird", markup = "Fish & <b>chips</b>", identifier = "MaxRetryCount";
    public string timestamp = "2024-05-17T13:45:00+02:00", clock = "01:30:00", hex = "7fa0c3e1", address = "192.0.2.17";
    public string json = """{"Id":7,"Name":"Ada","Email":"ada@example.com"}""", card = "4111111111111111";
    public byte[] jsonBytes = """{"id":7,"tags":["a","b"]}"""u8.ToArray(), packet = [1, 4, 10, 20, 30, 40];
    public JsonElement element = JsonDocument.Parse("""{"id":7,"name":"Ada"}""").RootElement;
    public Uri baseUri = new("https://example.com/api/");
    public PropertyInfo property = typeof(Customer).GetProperty(nameof(Customer.Id));
    public FrozenSet<string> keywords = new[] { "alpha", "beta", "gamma" }.ToFrozenSet();
    public SortedList<int, string> ranks = new() { [1] = "gold", [2] = "silver", [3] = "bronze" };
    public ImmutableDictionary<string, int> snapshot = ImmutableDictionary<string, int>.Empty.Add("beta", 2);
    public ConcurrentQueue<int> inbox = new();
    public Channel<int> channel = Channel.CreateUnbounded<int>();
    public ReaderWriterLockSlim readWriteLock = new();
    public AsyncLocal<string> ambient = new();

    public Release release = new(2, 14, 1);
    public Period period = new(new(2024, 5, 13), new(2024, 5, 27));
    public RecentCache<string, int> recent = new(8);
    public Samples samples = new(32);
    public Counters counters = new();
    public Throttle throttle = new(100, 50);
    public HeaderList headers = new() { ["Accept"] = "text/html, text/plain", ["Content-Length"] = "512" };
    public Formula formula = Formula.X * Formula.X + 3;
    public Section manual = new("Manual"), section;
    public Dependencies dependencies = new() { ["app"] = ["alpha", "gamma"], ["alpha"] = ["beta"] };
    public Services services = new Services().Add(new Log());
    public Configuration configuration = new() { ["timeout"] = "30", ["server:beta"] = "on" };
    public Download download = new();
    public Frame frame = new(1, new byte[] { 10, 20, 30, 40 });
    public AsyncGate gate = new();

    public ConcurrentStack<int> pile = new();
    public ObservableCollection<int> observed = [];
    public BitArray bits = new(64);
    public Hashtable table = new() { [1234] = "found" };
    public BinaryReader binary = new(new MemoryStream(new byte[16]));
    public StreamReader textReader = new(new MemoryStream("first\nsecond"u8.ToArray()));
    public ThreadLocal<int> perThread = new();
    public ManualResetEventSlim signal = new();

    public Glob glob = new("/var/*.html");
    public Router router = new("/api", "/var");
    public Trie trie = new();
    public Ledger ledger = new();
    public Seats seats = new();
    public Template template = new("{alpha} and {beta}");
    public Codec codec = new MaskingCodec();
    public ITranslator translator = new PseudoTranslator();
    public Machine machine = new();
    public Colour colour = new(0x336699);
    public History history = new();
    public Window window = new(8);
    public Feed feed = new();
    public Ids ids = new("job-");

    public Inputs()
    {
        order = new Order(customer).Add(new("alpha", 2, 9.5m)).Add(new("beta", 1, 25m));
        order.Changed += (_, _) => { };
        writer.Write(bytes);
        chain.Push(1);
        trie.Add(key);
        subscribers.Add(handler);
        recent.Put(key, n);
        foreach (int number in numbers)
            samples.Record(number);
        section = manual.AddChild("Setup").AddChild("Linux");
        download.PropertyChanged += (_, _) => { };
    }
}
