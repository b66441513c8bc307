# Builds for win-x64 on Linux. Only clang can run a clean-up when the runtime's exception passes.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET x86_64-w64-mingw32)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_STRIP x86_64-w64-mingw32-strip)
set(CMAKE_C_FLAGS_INIT "-fms-extensions -D_WIN32_WINNT=0x0A00")

# clang does not find Debian's libgcc for mingw.
execute_process(COMMAND x86_64-w64-mingw32-gcc-win32 -print-libgcc-file-name OUTPUT_VARIABLE libgcc COMMAND_ERROR_IS_FATAL ANY)
get_filename_component(libgcc_folder ${libgcc} DIRECTORY)
foreach(kind EXE MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-fuse-ld=lld -static-libgcc -L${libgcc_folder}")
endforeach()
