<?xml version="1.0" encoding="utf-8"?>
<DotNetCliTool Version="2">
  <Commands>
    <Command Name="jitrr" EntryPoint="bin/jitrr@SUFFIX@" Runner="executable" />
  </Commands>
</DotNetCliTool>
