# Each folder is a target, which names the folders that it may use.

# A target sees its own folder through a link, and others only through the targets that it uses. So a forbidden include
# is not found.
function(expose_folder target folder)
  set(view ${CMAKE_BINARY_DIR}/include/${target})
  get_filename_component(parent ${view}/${folder} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${CMAKE_SOURCE_DIR}/${folder} ${view}/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${view})
endfunction()

# The sources of these folders, without those of the other system.
function(glob_sources variable)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources RELATIVE ${CMAKE_SOURCE_DIR} CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/${OTHER_SYSTEM}/")
  list(TRANSFORM sources PREPEND ${CMAKE_SOURCE_DIR}/)
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# add_folder(TARGET FOLDER [EXCEPT FILE...] [USES TARGET...])
function(add_folder target folder)
  cmake_parse_arguments(arg "" "" "EXCEPT;USES" ${ARGN})
  glob_sources(sources ${folder})
  foreach(exception ${arg_EXCEPT})
    list(FILTER sources EXCLUDE REGEX "/${folder}/${exception}")
  endforeach()
  add_library(${target} STATIC ${sources})
  target_compile_options(${target} PRIVATE ${STRICT_WARNINGS})
  target_link_libraries(${target} PUBLIC ${arg_USES})
  expose_folder(${target} ${folder})
  add_dependencies(${target} common_header)
endfunction()

function(add_program program main)
  add_executable(${program} ${main})
  target_compile_options(${program} PRIVATE ${STRICT_WARNINGS})
  target_link_libraries(${program} PRIVATE ${ARGN})
endfunction()

# What the shim may link: it needs only libc, and nothing in it exits.
add_folder(jitrr_base shared/base USES Threads::Threads ${CMAKE_DL_LIBS})
file(MAKE_DIRECTORY ${GENERATED_DIR}/all/common)
file(CREATE_LINK ${CMAKE_SOURCE_DIR}/shared/base/${THIS_SYSTEM}/this_system.h ${GENERATED_DIR}/all/common/this_system.h SYMBOLIC)
add_folder(jitrr_format shared/format USES jitrr_base)
add_folder(jitrr_metadata shared/metadata USES jitrr_base)
add_folder(jitrr_interface shared/interface EXCEPT generator/ USES jitrr_format)
add_folder(jitrr_control record/control USES jitrr_format)

add_folder(jitrr_support shared/support USES jitrr_interface jitrr_metadata PkgConfig::JANSSON)
add_folder(jitrr_dotnet shared/dotnet USES jitrr_support)
add_folder(jitrr_symbols shared/symbols USES jitrr_support PkgConfig::ZLIB PkgConfig::LIBCRYPTO)
add_folder(jitrr_collection shared/collection USES jitrr_support PkgConfig::ZLIB PkgConfig::LIBCRYPTO PkgConfig::LIBZIP
           Threads::Threads)

add_folder(jitrr_guest record/guest EXCEPT shim/ sampler/ USES jitrr_control jitrr_interface jitrr_metadata Threads::Threads)
add_folder(jitrr_launch record/launch USES jitrr_control jitrr_collection jitrr_dotnet)

add_folder(jitrr_jit replay/jit USES jitrr_collection jitrr_dotnet ${CMAKE_DL_LIBS})
add_folder(jitrr_answers replay/answers USES jitrr_jit)
add_folder(jitrr_pool replay/pool USES jitrr_answers m)
add_folder(jitrr_run replay/run USES jitrr_pool)
add_folder(jitrr_result replay/result USES jitrr_run)
add_folder(jitrr_explain replay/explain USES jitrr_result jitrr_symbols)
add_folder(jitrr_compare replay/compare USES jitrr_explain)
add_folder(jitrr_check replay/check USES jitrr_compare)
add_folder(jitrr_cost replay/cost USES jitrr_result)
add_folder(jitrr_redact replay/redact USES jitrr_pool)
add_folder(jitrr_report report USES jitrr_explain)

add_folder(jitrr_diff diff USES jitrr_launch jitrr_compare)
add_folder(jitrr_bisect bisect USES jitrr_launch jitrr_compare)
add_folder(jitrr_mcs mcs EXCEPT main.c USES jitrr_collection m)
add_folder(jitrr_cli cli EXCEPT main.c superpmi/ USES jitrr_bisect jitrr_check jitrr_cost jitrr_diff jitrr_redact jitrr_report)
add_folder(jitrr_superpmi cli/superpmi EXCEPT main.c USES jitrr_report jitrr_mcs)

include(cmake/versions.cmake)

add_program(jitrr cli/main.c jitrr_cli replay_ports)
add_program(mcs mcs/main.c jitrr_mcs)
add_program(superpmi cli/superpmi/main.c jitrr_superpmi replay_ports)

# The runtime's exceptions unwind through the recorder and the shim.
target_compile_options(jitrr_guest PUBLIC -fexceptions)
glob_sources(shim_sources record/guest/shim record/guest/sampler)
add_library(jitrr_shim MODULE ${shim_sources})
set_target_properties(jitrr_shim PROPERTIES OUTPUT_NAME jitrr-shim)
target_compile_options(jitrr_shim PRIVATE ${STRICT_WARNINGS})
target_link_libraries(jitrr_shim PRIVATE jitrr_guest record_ports ${CMAKE_DL_LIBS})
target_link_options(jitrr_shim PRIVATE -Wl,--no-undefined -Wl,--as-needed)
# A signal handler must not be the one that looks a function up.
target_link_options(jitrr_shim PRIVATE -Wl,-z,now)
# Nothing defines the wrappers, so a call that would end the user's process does not link.
# clang calls abort by itself when a clean-up throws.
target_link_options(jitrr_shim PRIVATE -Wl,--wrap=exit -Wl,--wrap=_exit $<$<C_COMPILER_ID:GNU>:LINKER:--wrap=abort>)
add_dependencies(jitrr jitrr_shim)

# These sources embed the pages' files.
file(GLOB page_files CONFIGURE_DEPENDS report/page/* report/*/page/*)
file(GLOB page_sources CONFIGURE_DEPENDS report/page.c report/*/*page*.c)
set_source_files_properties(${page_sources} PROPERTIES OBJECT_DEPENDS "${page_files}")
