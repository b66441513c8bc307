# The C# half of `jitrr compile`. The compiler is run by itself, since a project would need packages from the network.
find_program(DOTNET dotnet HINTS ENV DOTNET_ROOT PATHS $ENV{HOME}/.dotnet NO_CMAKE_FIND_ROOT_PATH)
file(REAL_PATH "${DOTNET}" dotnet)
get_filename_component(root ${dotnet} DIRECTORY)
file(GLOB compilers ${root}/sdk/*/Roslyn/bincore/csc.dll)
file(GLOB frameworks ${root}/shared/Microsoft.NETCore.App/*)
if(NOT compilers)
  message(WARNING "No .NET SDK was found, so `jitrr compile` will lack its driver")
  return()
endif()
list(SORT compilers COMPARE NATURAL)
list(SORT frameworks COMPARE NATURAL)
list(GET compilers -1 compiler)
list(GET frameworks -1 framework)

# Against the runtime's own libraries, Main needs only the core one, which binds to any version.
set(references Private.CoreLib Runtime Collections Collections.Immutable Memory Reflection.Metadata)
list(TRANSFORM references REPLACE ".+" "-r:${framework}/System.\\0.dll")

file(GLOB sources CONFIGURE_DEPENDS *.cs)
set(driver ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/jitrr-driver)
configure_file(jitrr-driver.runtimeconfig.json ${driver}.runtimeconfig.json COPYONLY)
# Not optimised: with tiering off, the JIT would spend longer on the driver than the driver does at work.
add_custom_command(
  OUTPUT ${driver}.dll
  COMMAND ${dotnet} ${compiler} -nologo -noconfig -deterministic -unsafe -langversion:12 ${references}
          -out:${driver}.dll ${sources}
  DEPENDS ${sources}
  COMMENT "Compiling the driver of jitrr compile"
  VERBATIM)
add_custom_target(jitrr_driver DEPENDS ${driver}.dll)
add_dependencies(jitrr jitrr_driver)
install(FILES ${driver}.dll ${driver}.runtimeconfig.json DESTINATION lib/jitrr)
