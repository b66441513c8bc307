// Prints "Type:Method offset line" for each sequence point of an assembly's PDB. A hidden one has line 0.
using System;
using System.IO;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;

MetadataReader assembly = new PEReader(File.OpenRead(args[0])).GetMetadataReader();
Stream symbols = File.OpenRead(Path.ChangeExtension(args[0], "pdb"));
MetadataReader pdb = MetadataReaderProvider.FromPortablePdbStream(symbols).GetMetadataReader();
foreach (MethodDefinitionHandle handle in assembly.MethodDefinitions)
{
    MethodDefinition method = assembly.GetMethodDefinition(handle);
    string type = assembly.GetString(assembly.GetTypeDefinition(method.GetDeclaringType()).Name);
    foreach (SequencePoint point in pdb.GetMethodDebugInformation(handle).GetSequencePoints())
        Console.WriteLine($"{type}:{assembly.GetString(method.Name)} {point.Offset} {(point.IsHidden ? 0 : point.StartLine)}");
}
