# The shim, and the folders that it is made of. They build for Linux and for Windows.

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
add_folder(jitrr_base shared/base)
file(MAKE_DIRECTORY ${GENERATED_DIR}/all/common)
file(CREATE_LINK ${CMAKE_SOURCE_DIR}/shared/base/${THIS_SYSTEM}/this_system.h ${GENERATED_DIR}/all/common/this_system.h SYMBOLIC)
add_folder(jitrr_format shared/format USES jitrr_base)
add_folder(jitrr_metadata shared/metadata USES jitrr_base)
add_folder(jitrr_interface shared/interface EXCEPT generator/ USES jitrr_format)
add_folder(jitrr_control record/control USES jitrr_format)
add_folder(jitrr_guest record/guest EXCEPT shim/ sampler/ USES jitrr_control jitrr_interface jitrr_metadata)

include(cmake/versions.cmake)

# The runtime's exceptions unwind through the recorder and the shim.
target_compile_options(jitrr_guest PUBLIC -fexceptions)
glob_sources(shim_sources record/guest/shim record/guest/sampler)
add_library(jitrr_shim MODULE ${shim_sources})
set_target_properties(jitrr_shim PROPERTIES OUTPUT_NAME jitrr-shim)
target_compile_options(jitrr_shim PRIVATE ${STRICT_WARNINGS})
target_link_libraries(jitrr_shim PRIVATE jitrr_guest record_ports)
# Nothing defines the wrappers, so a call that would end the user's process does not link.
# clang calls abort by itself when a clean-up throws.
target_link_options(jitrr_shim PRIVATE -Wl,--wrap=exit -Wl,--wrap=_exit $<$<C_COMPILER_ID:GNU>:LINKER:--wrap=abort>)
