#nullable enable
namespace Jitrr.Driver;

/// <summary>An assembly's file, which can be read without loading it.</summary>
internal sealed class Image
{
    private const byte DisableOptimizationsInSecondByte = 1;

    private readonly byte[] bytes;
    private readonly PEHeaders headers;
    private readonly MetadataReader metadata;

    /// <exception cref="BadImageFormatException">With the reason why the JIT cannot compile it.</exception>
    public unsafe Image(string path)
    {
        byte[] read = File.ReadAllBytes(path);
        bytes = GC.AllocateUninitializedArray<byte>(read.Length, pinned: true);
        Array.Copy(read, bytes, read.Length);
        headers = ReadHeaders(bytes);
        try
        {
            var start = (byte*)Marshal.UnsafeAddrOfPinnedArrayElement(bytes, headers.MetadataStartOffset);
            metadata = new MetadataReader(start, headers.MetadataSize, MetadataReaderOptions.None);
        }
        catch (Exception error) when (error is BadImageFormatException or OverflowException)
        {
            throw new BadImageFormatException($"its metadata is damaged: {error.Message}");
        }
        if (!metadata.IsAssembly)
        {
            throw new BadImageFormatException("it is a module, not an assembly");
        }
        if (FindAttribute("ReferenceAssemblyAttribute") != null)
        {
            throw new BadImageFormatException("it is a reference assembly, which has no code; name the real one");
        }
        CheckRuntime();
    }

    public string Name => metadata.GetString(metadata.GetAssemblyDefinition().Name);

    public Version Version => metadata.GetAssemblyDefinition().Version;

    // Both of the attribute's constructors have the flag in the second byte of their arguments.
    private bool IsDebugBuild =>
        FindAttribute("DebuggableAttribute") is [_, _, _, byte flags, ..] && (flags & DisableOptimizationsInSecondByte) != 0;

    private static PEHeaders ReadHeaders(byte[] bytes)
    {
        if (bytes is [0x7f, (byte)'E', (byte)'L', (byte)'F', ..])
        {
            throw new BadImageFormatException("it is a native library or program, not a .NET assembly");
        }
        if (bytes is not [(byte)'M', (byte)'Z', ..])
        {
            throw new BadImageFormatException(bytes.Length == 0 ? "it is empty" : "it is not a .NET assembly");
        }
        PEHeaders headers;
        try
        {
            headers = new PEHeaders(new MemoryStream(bytes));
        }
        catch (BadImageFormatException error)
        {
            throw new BadImageFormatException($"it is cut short or damaged: {error.Message}");
        }
        for (int i = 0; i < headers.SectionHeaders.Length; i++)
        {
            long end = (long)headers.SectionHeaders[i].PointerToRawData + headers.SectionHeaders[i].SizeOfRawData;
            if (end > bytes.Length)
            {
                throw new BadImageFormatException($"it is cut short: it has {bytes.Length} bytes of at least {end}");
            }
        }
        return headers.CorHeader != null
            ? headers
            : throw new BadImageFormatException("it is a native library or program, not a .NET assembly");
    }

    private void CheckRuntime()
    {
        List<AssemblyName> needed = References();
        needed.Add(new AssemblyName { Name = Name, Version = Version });
        foreach (AssemblyName name in needed)
        {
            if (name.Name is "System.Runtime" or "System.Private.CoreLib" && name.Version!.Major > Environment.Version.Major)
            {
                throw new BadImageFormatException(
                    $"it is built for .NET {name.Version.Major}, which is newer than the runtime, {Environment.Version}; pass --runtime {name.Version.Major}");
            }
        }
    }

    /// <summary>The stored arguments of an attribute of the assembly.</summary>
    private byte[]? FindAttribute(string name)
    {
        foreach (CustomAttributeHandle handle in metadata.GetAssemblyDefinition().GetCustomAttributes())
        {
            CustomAttribute attribute = metadata.GetCustomAttribute(handle);
            EntityHandle type = attribute.Constructor.Kind == HandleKind.MemberReference
                ? metadata.GetMemberReference((MemberReferenceHandle)attribute.Constructor).Parent
                : metadata.GetMethodDefinition((MethodDefinitionHandle)attribute.Constructor).GetDeclaringType();
            StringHandle found = type.Kind switch
            {
                HandleKind.TypeReference => metadata.GetTypeReference((TypeReferenceHandle)type).Name,
                HandleKind.TypeDefinition => metadata.GetTypeDefinition((TypeDefinitionHandle)type).Name,
                _ => default,
            };
            if (metadata.GetString(found) == name)
            {
                return metadata.GetBlobBytes(attribute.Value);
            }
        }
        return null;
    }

    public List<AssemblyName> References()
    {
        var names = new List<AssemblyName>();
        foreach (AssemblyReferenceHandle handle in metadata.AssemblyReferences)
        {
            AssemblyReference reference = metadata.GetAssemblyReference(handle);
            names.Add(new AssemblyName { Name = metadata.GetString(reference.Name), Version = reference.Version });
        }
        return names;
    }

    /// <summary>The tokens of the methods that have IL, ascending.</summary>
    public List<int> Methods()
    {
        var tokens = new List<int>();
        foreach (MethodDefinitionHandle handle in metadata.MethodDefinitions)
        {
            MethodDefinition method = metadata.GetMethodDefinition(handle);
            if (method.RelativeVirtualAddress != 0 && (method.ImplAttributes & MethodImplAttributes.CodeTypeMask) == 0)
            {
                tokens.Add(MetadataTokens.GetToken(handle));
            }
        }
        return tokens;
    }

    /// <summary>The tokens of the types that the assembly defines, without the one that holds global methods.</summary>
    public (int First, int End) Types => (0x02000002, 0x02000001 + metadata.TypeDefinitions.Count);

    private string NameOf(TypeDefinition type)
    {
        string name = metadata.GetString(type.Name);
        if (type.IsNested)
        {
            return NameOf(metadata.GetTypeDefinition(type.GetDeclaringType())) + "+" + name;
        }
        return type.Namespace.IsNil ? name : metadata.GetString(type.Namespace) + "." + name;
    }

    /// <summary>The token of the type with this full name, or else of all whose names end in it.</summary>
    public List<int> TypesNamed(string name)
    {
        var tokens = new List<int>();
        foreach (TypeDefinitionHandle handle in metadata.TypeDefinitions)
        {
            string full = NameOf(metadata.GetTypeDefinition(handle));
            if (full == name)
            {
                return [MetadataTokens.GetToken(handle)];
            }
            if (full.EndsWith("." + name, StringComparison.Ordinal) || full.EndsWith("+" + name, StringComparison.Ordinal))
            {
                tokens.Add(MetadataTokens.GetToken(handle));
            }
        }
        return tokens;
    }

    public void ListMethods()
    {
        Launcher.Tell(Line.Assembly, Name);
        if (IsDebugBuild)
        {
            Launcher.Tell(Line.Warning, "it is a Debug build, so its code is not optimised. Build with '-c Release'");
        }
        foreach (int token in Methods())
        {
            MethodDefinition method = metadata.GetMethodDefinition(MetadataTokens.MethodDefinitionHandle(token));
            TypeDefinition type = metadata.GetTypeDefinition(method.GetDeclaringType());
            bool isGeneric = method.GetGenericParameters().Count + type.GetGenericParameters().Count > 0;
            Launcher.TellWithNext(
                isGeneric ? Line.GenericMethod : Line.Method,
                token.ToString(CultureInfo.InvariantCulture) + " " + NameOf(type) + ":" + metadata.GetString(method.Name));
        }
        Launcher.Flush();
    }

    /// <summary>A copy that runs nothing as it is loaded, and has no precompiled code to use instead of the JIT's.</summary>
    public MemoryStream Disarmed()
    {
        byte[] copy = (byte[])bytes.Clone();
        // By this mark in a reserved word, record/guest/shim/driver.c knows that none of the code will run.
        const int MarkOffset = 8;
        BinaryPrimitives.WriteInt32LittleEndian(copy.AsSpan(headers.MetadataStartOffset + MarkOffset), IsDebugBuild ? 2 : 1);
        if (ModuleInitializer is { IsNil: false } initializer)
        {
            RenameModuleInitializer(copy, initializer);
        }
        if (headers.CorHeader!.ManagedNativeHeaderDirectory.Size != 0)
        {
            DropPrecompiledCode(copy);
        }
        return new MemoryStream(copy);
    }

    /// <summary>Nil if it has none.</summary>
    public MethodDefinitionHandle ModuleInitializer
    {
        get
        {
            foreach (MethodDefinitionHandle handle in metadata.GetTypeDefinition(MetadataTokens.TypeDefinitionHandle(1)).GetMethods())
            {
                if (metadata.GetString(metadata.GetMethodDefinition(handle).Name) == ".cctor")
                {
                    return handle;
                }
            }
            return default;
        }
    }

    // ".cctor" becomes "cctor", an ordinary method that is compiled like any other.
    private void RenameModuleInitializer(byte[] copy, MethodDefinitionHandle handle)
    {
        const int FlagsOffset = 6;
        const int NameOffset = 8;
        Span<byte> row = copy.AsSpan(headers.MetadataStartOffset + metadata.GetTableMetadataOffset(TableIndex.MethodDef)
            + ((MetadataTokens.GetRowNumber(handle) - 1) * metadata.GetTableRowSize(TableIndex.MethodDef)));
        MethodAttributes flags = metadata.GetMethodDefinition(handle).Attributes & ~(MethodAttributes.SpecialName | MethodAttributes.RTSpecialName);
        BinaryPrimitives.WriteUInt16LittleEndian(row[FlagsOffset..], (ushort)flags);
        BinaryPrimitives.WriteUInt32LittleEndian(row[NameOffset..], BinaryPrimitives.ReadUInt32LittleEndian(row[NameOffset..]) + 1);
    }

    // It becomes a plain IL image, whichever machine it was precompiled for.
    private void DropPrecompiledCode(byte[] copy)
    {
        const int FlagsOffset = 16;
        const int NativeHeaderOffset = 64;
        const int DirectorySize = 8;
        BinaryPrimitives.WriteInt32LittleEndian(copy.AsSpan(headers.CorHeaderStartOffset + FlagsOffset), (int)CorFlags.ILOnly);
        Array.Clear(copy, headers.CorHeaderStartOffset + NativeHeaderOffset, DirectorySize);
        Machine machine = RuntimeInformation.ProcessArchitecture == Architecture.Arm64 ? Machine.Arm64 : Machine.Amd64;
        bool isWide = headers.PEHeader!.Magic == PEMagic.PE32Plus;
        BinaryPrimitives.WriteUInt16LittleEndian(copy.AsSpan(headers.CoffHeaderStartOffset), (ushort)(isWide ? machine : Machine.I386));
        // Those of exports, imports, resources, exceptions, certificates and relocations.
        Array.Clear(copy, headers.PEHeaderStartOffset + (isWide ? 112 : 96), 6 * DirectorySize);
    }
}
