#nullable enable
namespace Jitrr.Driver;

/// <summary>Finds the types that --instantiate names, as in <c>double,List[Point],byte[]</c>.</summary>
internal sealed class TypeNames(Module module, Image image, Dependencies dependencies)
{
    private static readonly Dictionary<string, Type> Keywords = new()
    {
        ["bool"] = typeof(bool),
        ["byte"] = typeof(byte),
        ["char"] = typeof(char),
        ["decimal"] = typeof(decimal),
        ["double"] = typeof(double),
        ["float"] = typeof(float),
        ["int"] = typeof(int),
        ["long"] = typeof(long),
        ["nint"] = typeof(nint),
        ["nuint"] = typeof(nuint),
        ["object"] = typeof(object),
        ["sbyte"] = typeof(sbyte),
        ["short"] = typeof(short),
        ["string"] = typeof(string),
        ["ubyte"] = typeof(byte),
        ["uint"] = typeof(uint),
        ["ulong"] = typeof(ulong),
        ["ushort"] = typeof(ushort),
        ["System.__Canon"] = typeof(object),
    };

    /// <exception cref="FormatException">With what is wrong, to follow a method's name.</exception>
    public Type[] FindAll(string list)
    {
        var types = new List<Type>();
        for (int start = 0, at = 0, depth = 0; at <= list.Length; at++)
        {
            if (at == list.Length || (list[at] == ',' && depth == 0))
            {
                types.Add(Find(list[start..at].Trim()));
                start = at + 1;
            }
            else
            {
                depth += list[at] switch { '[' => 1, ']' => -1, _ => 0 };
            }
        }
        return types.ToArray();
    }

    private Type Find(string text)
    {
        if (text.EndsWith("[]", StringComparison.Ordinal))
        {
            return Find(text[..^2]).MakeArrayType();
        }
        int opening = text.IndexOf('[');
        if (opening < 0 || !text.EndsWith(']'))
        {
            return Keywords.TryGetValue(text, out Type? known) ? known : FindDefinition(text, 0);
        }
        Type[] arguments = FindAll(text[(opening + 1)..^1]);
        return FindDefinition(text[..opening], arguments.Length).MakeGenericType(arguments);
    }

    // The assembly's own types come first. They and the commonest of the core library need no namespace.
    private Type FindDefinition(string name, int arity)
    {
        string spelt = arity == 0 || name.Contains('`') ? name : name + "`" + arity.ToString(CultureInfo.InvariantCulture);
        List<int> own = image.TypesNamed(spelt);
        if (own.Count > 1)
        {
            throw new FormatException($"cannot take '{name}', which several types are named; give its namespace");
        }
        Assembly core = typeof(object).Assembly;
        Type? found = own.Count == 1 ? module.ResolveType(own[0]) : null;
        if (spelt.Length > 0)
        {
            found ??= FindReferenced(spelt) ?? core.GetType("System." + spelt) ?? core.GetType("System.Collections.Generic." + spelt);
        }
        return found ?? throw new FormatException($"cannot take '{name}': the assembly and those that it refers to have no such type. Give its full name");
    }

    private Type? FindReferenced(string name)
    {
        foreach (AssemblyName reference in image.References())
        {
            try
            {
                if (dependencies.LoadFromAssemblyName(reference).GetType(name) is Type type)
                {
                    return type;
                }
            }
            catch (IOException)
            {
                // The methods that need that assembly tell of it.
            }
        }
        return typeof(object).Assembly.GetType(name);
    }
}
