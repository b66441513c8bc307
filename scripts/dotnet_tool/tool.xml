<?xml version="1.0" encoding="utf-8"?>
<DotNetCliTool Version="2">
  <Commands>
    <Command Name="jitrr" />
  </Commands>
  <RuntimeIdentifierPackages>
    <RuntimeIdentifierPackage RuntimeIdentifier="linux-x64" Id="jitrr.linux-x64" />
    <RuntimeIdentifierPackage RuntimeIdentifier="linux-arm64" Id="jitrr.linux-arm64" />
    <RuntimeIdentifierPackage RuntimeIdentifier="win-x64" Id="jitrr.win-x64" />
  </RuntimeIdentifierPackages>
</DotNetCliTool>
