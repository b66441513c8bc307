// Prints what System.Reflection.Metadata makes of an assembly's PDB, in the form of tests/symbols/print_lines.c.
using System;
using System.IO;
using System.Linq;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;

using var output = new StreamWriter(Console.OpenStandardOutput());
using var image = new PEReader(File.OpenRead(args[0]));
MetadataReader assembly = image.GetMetadataReader();
if (!image.TryOpenAssociatedPortablePdb(args[0], path => File.Exists(path) ? File.OpenRead(path) : null, out var provider, out _))
    return 1;
MetadataReader pdb = provider.GetMetadataReader();
string moduleId = Convert.ToHexString(assembly.GetGuid(assembly.GetModuleDefinition().Mvid).ToByteArray());
string pdbId = Convert.ToHexString(pdb.DebugMetadataHeader.Id.AsSpan());
output.WriteLine($"{moduleId} {pdbId} {assembly.GetString(assembly.GetAssemblyDefinition().Name)}");

foreach (MethodDefinitionHandle method in assembly.MethodDefinitions)
{
    int address = assembly.GetMethodDefinition(method).RelativeVirtualAddress;
    int size = address == 0 ? 0 : image.GetMethodBody(address).GetILReader().Length;
    SequencePoint[] points = [.. pdb.GetMethodDebugInformation(method).GetSequencePoints()];
    for (int offset = 0; offset < size; offset++)
    {
        SequencePoint point = points.LastOrDefault(point => point.Offset <= offset);
        string place = point.Document.IsNil || point.IsHidden
            ? "no line"
            : $"{pdb.GetString(pdb.GetDocument(point.Document).Name)}({point.StartLine},{point.StartColumn},{point.EndLine},{point.EndColumn})";
        output.WriteLine($"{MetadataTokens.GetToken(method):x8} {offset} {place}");
    }
}
return 0;
