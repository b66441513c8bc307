// The program that scripts/demo records: it counts the words of a file and prints the figures as JSON.
// change.patch is a pull request for it.
using System;
using System.IO;
using System.Linq;
using System.Text.Json;
using System.Text.RegularExpressions;

static class Words
{
    struct Lengths
    {
        public int Count, Letters, Shortest, Longest, Capitalized;
    }

    static bool IsCapitalized(string word) => char.IsUpper(word[0]);

    // jitrr: forbid allocation
    static Lengths Measure(string[] words)
    {
        var lengths = new Lengths { Shortest = int.MaxValue };
        foreach (string word in words)
        {
            lengths.Count++;
            lengths.Letters += word.Length;
            lengths.Shortest = Math.Min(lengths.Shortest, word.Length);
            lengths.Longest = Math.Max(lengths.Longest, word.Length);
            lengths.Capitalized += IsCapitalized(word) ? 1 : 0;
        }
        return lengths;
    }

    static void Main(string[] arguments)
    {
        string[] words = Regex.Matches(File.ReadAllText(arguments[0]), @"\p{L}+").Select(word => word.Value).ToArray();
        Lengths lengths = Measure(words);
        var commonest = words.CountBy(word => word.ToLowerInvariant()).OrderByDescending(pair => pair.Value).Take(3);
        Console.WriteLine(JsonSerializer.Serialize(new
        {
            words = lengths.Count,
            letters = lengths.Letters,
            longest = lengths.Longest,
            commonest = commonest.ToDictionary(),
        }));
    }
}
