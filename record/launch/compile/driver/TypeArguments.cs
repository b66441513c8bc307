#nullable enable
namespace Jitrr.Driver;

/// <summary>Searches for types that meet the constraints of a generic method and its class.</summary>
internal sealed class TypeArguments(Module module, Image image)
{
    private const int AttemptLimit = 3000;
    private const int LargestArity = 3;

    private static readonly Type[] Plain =
    [
        typeof(object), typeof(string), typeof(int), typeof(long), typeof(double), typeof(byte), typeof(char),
        typeof(uint), typeof(ulong), typeof(ushort), typeof(float), typeof(DayOfWeek), typeof(Action),
    ];

    private static readonly Type[] Collections =
    [
        typeof(ArrayList), typeof(Hashtable), typeof(List<>), typeof(List<>.Enumerator), typeof(Dictionary<,>),
        typeof(HashSet<>), typeof(Queue<>), typeof(ConcurrentQueue<>),
    ];

    private readonly Dictionary<Type, Type[]?>[] ofClasses = [[], []];
    private readonly Dictionary<Type, List<Type>> byAncestor = [];

    // The search under way.
    private Type[] parameters = [];
    private Type?[] chosen = [];
    private bool preferValues;
    private int attempts;

    /// <summary>The class's arguments and then the method's, or null.</summary>
    public Type[]? Choose(MethodBase method, bool preferValues)
    {
        Dictionary<Type, Type[]?> known = ofClasses[preferValues ? 1 : 0];
        Type? owner = method.DeclaringType;
        if (!method.IsGenericMethodDefinition && known.TryGetValue(owner!, out Type[]? found))
        {
            return found;
        }
        parameters = ParametersOf(method);
        chosen = new Type?[parameters.Length];
        this.preferValues = preferValues;
        attempts = 0;
        found = Search(method) ? Array.ConvertAll(chosen, type => type!) : null;
        if (!method.IsGenericMethodDefinition)
        {
            known[owner!] = found;
        }
        return found;
    }

    /// <summary>The class's and then the method's.</summary>
    public static Type[] ParametersOf(MethodBase method)
    {
        var all = new List<Type>(method.DeclaringType?.GetGenericArguments() ?? []);
        all.AddRange(method.IsGenericMethodDefinition ? method.GetGenericArguments() : []);
        return all.ToArray();
    }

    /// <summary>By its token or its handle, a struct's generic virtual method is a stub that takes no type arguments.</summary>
    public static MethodBase Unstubbed(MethodBase method) =>
        method is { IsGenericMethod: true, IsGenericMethodDefinition: false }
            ? (MethodBase)method.DeclaringType!.GetMemberWithSameMetadataDefinitionAs(method)
            : method;

    public static MethodBase Instantiate(MethodBase method, Type[] arguments)
    {
        int count = method.DeclaringType?.GetGenericArguments().Length ?? 0;
        if (count > 0)
        {
            Type owner = method.DeclaringType!.MakeGenericType(arguments[..count]);
            method = Unstubbed(MethodBase.GetMethodFromHandle(method.MethodHandle, owner.TypeHandle)!);
        }
        return count < arguments.Length ? ((MethodInfo)method).MakeGenericMethod(arguments[count..]) : method;
    }

    private bool Search(MethodBase method)
    {
        int next = NextParameter();
        if (next < 0)
        {
            return Try(() => Instantiate(method, chosen!)) != null;
        }
        List<Type> candidates = Candidates(parameters[next]);
        foreach (bool values in new[] { preferValues, !preferValues })
        {
            foreach (Type candidate in candidates)
            {
                chosen[next] = candidate;
                if (candidate.IsValueType == values && attempts++ < AttemptLimit && AllFit() && Search(method))
                {
                    return true;
                }
            }
        }
        chosen[next] = null;
        return false;
    }

    // One whose constraints wait for no other, if there is such a one.
    private int NextParameter()
    {
        for (int i = 0; i < parameters.Length; i++)
        {
            int own = i;
            if (chosen[i] == null && !Array.Exists(parameters[i].GetGenericParameterConstraints(), constraint => Waits(constraint, own)))
            {
                return i;
            }
        }
        return Array.IndexOf(chosen, null);
    }

    private bool Waits(Type type, int except)
    {
        if (type.IsGenericParameter)
        {
            return IndexOf(type) != except && chosen[IndexOf(type)] == null;
        }
        return type.HasElementType
            ? Waits(type.GetElementType()!, except)
            : Array.Exists(type.GetGenericArguments(), argument => Waits(argument, except));
    }

    private int IndexOf(Type parameter) => Array.IndexOf(parameters, parameter);

    /// <summary>The type with what has been chosen put in, or null when that is no type.</summary>
    private Type? Substitute(Type type)
    {
        if (!type.ContainsGenericParameters)
        {
            return type;
        }
        if (type.IsGenericParameter)
        {
            return chosen[IndexOf(type)];
        }
        if (type.IsArray)
        {
            Type? element = Substitute(type.GetElementType()!);
            return type.IsSZArray ? element?.MakeArrayType() : element?.MakeArrayType(type.GetArrayRank());
        }
        Type?[] arguments = Array.ConvertAll(type.GetGenericArguments(), Substitute);
        return Array.IndexOf(arguments, null) < 0 ? Try(() => type.GetGenericTypeDefinition().MakeGenericType(arguments!)) : null;
    }

    private bool AllFit()
    {
        for (int i = 0; i < parameters.Length; i++)
        {
            if (chosen[i] is Type type && !Fits(type, parameters[i]))
            {
                return false;
            }
        }
        return true;
    }

    // The runtime has the last word. This spares most of its exceptions, which are slow.
    private bool Fits(Type type, Type parameter)
    {
        GenericParameterAttributes flags = parameter.GenericParameterAttributes;
        if ((flags & (type.IsValueType ? GenericParameterAttributes.ReferenceTypeConstraint : GenericParameterAttributes.NotNullableValueTypeConstraint)) != 0)
        {
            return false;
        }
        if ((flags & GenericParameterAttributes.DefaultConstructorConstraint) != 0 && !type.IsValueType
            && (type.IsAbstract || type.GetConstructor(Type.EmptyTypes) == null))
        {
            return false;
        }
        foreach (Type constraint in parameter.GetGenericParameterConstraints())
        {
            if (constraint.IsGenericType && !Ancestors(type).Contains(Definition(constraint)))
            {
                return false;
            }
            if (!Waits(constraint, -1) && Substitute(constraint)?.IsAssignableFrom(type) != true)
            {
                return false;
            }
        }
        return true;
    }

    private List<Type> Candidates(Type parameter)
    {
        var candidates = new List<Type>(Plain);
        foreach (Type constraint in parameter.GetGenericParameterConstraints())
        {
            if (constraint == typeof(ValueType))
            {
                continue;
            }
            if (Substitute(constraint) is Type itself)
            {
                candidates.Add(itself);
            }
            foreach (Type heir in constraint.IsGenericParameter ? [] : Heirs(Definition(constraint)))
            {
                AddInstantiations(heir, [], candidates);
            }
        }
        foreach (Type other in parameters)
        {
            foreach (Type constraint in other.GetGenericParameterConstraints())
            {
                AddImplementedArguments(constraint, Array.IndexOf(constraint.GetGenericArguments(), parameter), candidates);
            }
        }
        return candidates;
    }

    // For TReader : IReader<TSource>, the sources that some reader is written for.
    private void AddImplementedArguments(Type constraint, int position, List<Type> candidates)
    {
        foreach (Type heir in position < 0 ? [] : Heirs(Definition(constraint)))
        {
            foreach (Type implemented in heir.IsGenericTypeDefinition ? [] : heir.GetInterfaces())
            {
                if (Definition(implemented) == Definition(constraint))
                {
                    candidates.Add(implemented.GetGenericArguments()[position]);
                }
            }
        }
    }

    // Over what has been chosen, as in TList : IList<T>.
    private void AddInstantiations(Type type, Type[] arguments, List<Type> candidates)
    {
        int arity = type.IsGenericTypeDefinition ? type.GetGenericArguments().Length : 0;
        if (arguments.Length == arity)
        {
            if ((arity == 0 ? type : Try(() => type.MakeGenericType(arguments))) is Type closed)
            {
                candidates.Add(closed);
            }
            return;
        }
        var choices = new List<Type>();
        foreach (Type? choice in chosen)
        {
            if (choice != null && !choices.Contains(choice))
            {
                choices.Add(choice);
            }
        }
        if (choices.Count == 0)
        {
            choices.Add(typeof(int));
        }
        for (int i = 0; i < choices.Count && arity <= LargestArity && attempts++ < AttemptLimit; i++)
        {
            var longer = new List<Type>(arguments) { choices[i] };
            AddInstantiations(type, longer.ToArray(), candidates);
        }
    }

    /// <summary>The usual collections, and the assembly's own types, that derive from a type or implement it.</summary>
    private List<Type> Heirs(Type ancestor)
    {
        if (byAncestor.Count == 0)
        {
            var types = new List<Type?>(Collections);
            for (int token = image.Types.First; token < image.Types.End; token++)
            {
                types.Add(Try(() => module.ResolveType(token)));
            }
            foreach (Type? type in types)
            {
                foreach (Type own in type == null ? [] : Ancestors(type))
                {
                    byAncestor.TryAdd(own, []);
                    byAncestor[own].Add(type!);
                }
            }
        }
        return byAncestor.TryGetValue(ancestor, out List<Type>? heirs) ? heirs : [];
    }

    private static Type Definition(Type type) => type.IsGenericType ? type.GetGenericTypeDefinition() : type;

    private static List<Type> Ancestors(Type type)
    {
        var ancestors = new List<Type>(Array.ConvertAll(type.GetInterfaces(), Definition));
        for (Type? at = type; at != null; at = at.BaseType)
        {
            ancestors.Add(Definition(at));
        }
        return ancestors;
    }

    private static T? Try<T>(Func<T> make) where T : class
    {
        try
        {
            return make();
        }
        catch (Exception error) when (error is SystemException and not OutOfMemoryException)
        {
            return null;
        }
    }
}
