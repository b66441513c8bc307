cmake_minimum_required(VERSION 3.21)
project(jitrr VERSION 0.1.0 LANGUAGES C DESCRIPTION "Record and replay the .NET JIT")

option(JITRR_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(JITRR_TESTS "Build the test suites" ON)
set(JITRR_HOST_BUILD "" CACHE PATH "For a cross build: a finished build for this machine, whose programs it runs")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
# The build tree has the shape of an installed one, so the programs find the shim the same way in both.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/jitrr)
set(GENERATED_DIR ${CMAKE_BINARY_DIR}/generated)
set(THIS_SYSTEM linux)
set(OTHER_SYSTEM windows)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 JITRR_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -ffunction-sections -fdata-sections)
add_compile_options("SHELL:-include \"${CMAKE_SOURCE_DIR}/cmake/libc.h\"")
add_link_options(-Wl,--gc-sections)
include_directories(${GENERATED_DIR}/all)
if(JITRR_SANITIZE)
  set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O1 -g1")
  # The runtime will not load a sanitized shim. scripts/test links lib to the plain build's.
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/unloadable)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
elseif(CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
  # Every query of the JIT's passes through several files. The assembler then runs at link time, and embeds files.
  add_compile_options(-flto=auto -fno-plt)
  if(JITRR_TESTS)
    # The test programs link the ordinary code in these.
    add_compile_options(-ffat-lto-objects)
  endif()
  add_link_options(-flto=auto -Wa,-I${CMAKE_SOURCE_DIR} -Wno-stringop-overread)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(LIBCRYPTO REQUIRED IMPORTED_TARGET libcrypto)
pkg_check_modules(XXHASH REQUIRED libxxhash)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
include_directories(SYSTEM ${XXHASH_INCLUDE_DIRS})

# The tests are built without these.
set(STRICT_WARNINGS -Wconversion -Werror)

include(cmake/folders.cmake)
# valgrind's header is optional. Nothing reads this definition: it makes the folder compile again when the header comes.
pkg_check_modules(VALGRIND QUIET valgrind)
target_compile_definitions(jitrr_cost PRIVATE VALGRIND_INSTALLED=${VALGRIND_FOUND})
add_subdirectory(record/launch/compile/driver)
configure_file(record/launch/target/jitrr-build.targets ${CMAKE_LIBRARY_OUTPUT_DIRECTORY} COPYONLY)
install(FILES record/launch/target/jitrr-build.targets DESTINATION lib/jitrr)
include(cmake/install.cmake)

if(JITRR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
