# The generator, and what it makes of each version's spec.

file(GLOB generator_sources CONFIGURE_DEPENDS shared/interface/generator/*.c)
list(FILTER generator_sources EXCLUDE REGEX "/main\\.c$")
add_library(interface_generator STATIC ${generator_sources} shared/support/memory.c)
target_include_directories(interface_generator PUBLIC ${CMAKE_SOURCE_DIR})
target_compile_options(interface_generator PRIVATE ${STRICT_WARNINGS})
if(JITRR_HOST_BUILD)
  add_executable(generate_interface IMPORTED GLOBAL)
  set_target_properties(generate_interface PROPERTIES IMPORTED_LOCATION ${JITRR_HOST_BUILD}/tools/generate_interface)
  set_target_properties(interface_generator PROPERTIES EXCLUDE_FROM_ALL ON)
else()
  add_program(generate_interface shared/interface/generator/main.c interface_generator)
  set_target_properties(generate_interface PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tools)
endif()
file(GLOB specs CONFIGURE_DEPENDS shared/interface/*.spec shared/interface/*.slots)

# A port is the files of SIDE/port. A file in SIDE/port/VERSION takes the place of the one with its name, and so does one
# of the version that this one extends.
function(add_port id side library folders left_out)
  foreach(folder "" ${folders})
    file(GLOB files CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/${side}/port/${folder}/*.c)
    foreach(file ${files})
      get_filename_component(name ${file} NAME)
      list(FILTER sources EXCLUDE REGEX "/${name}$")
      if(folder STREQUAL id OR NOT name IN_LIST left_out)
        list(APPEND sources ${file})
      endif()
    endforeach()
  endforeach()
  set(port ${id}_${side}_objects)
  add_library(${port} OBJECT ${sources} ${GENERATED_DIR}/${id}/interface/${side}_slots.c)
  target_compile_options(${port} PRIVATE ${STRICT_WARNINGS})
  target_link_libraries(${port} PRIVATE ${library} ${id}_structs)
  expose_folder(${port} ${side}/port)
  # A layout refers to its ports weakly, which would not pull them out of an archive.
  add_library(${id}_${side}_port INTERFACE)
  target_sources(${id}_${side}_port INTERFACE $<TARGET_OBJECTS:${port}>)
  target_link_libraries(${id}_${side}_port INTERFACE ${library})
endfunction()

# add_version(SPEC [EXTENDS VERSION...] [WITHOUT FILE...] [NO_PORTS]) makes the targets ID_layout, ID_record_port and
# ID_replay_port, where ID is the name of the spec. ID_structs lets a target include the generated headers.
function(add_version spec)
  cmake_parse_arguments(arg NO_PORTS "" "EXTENDS;WITHOUT" ${ARGN})
  get_filename_component(id ${spec} NAME_WE)
  get_filename_component(spec ${spec} ABSOLUTE)
  set(folder ${GENERATED_DIR}/${id}/interface)
  set(outputs native.h wire.h packet_ids.h layout_tables.c record_slots.h record_slots.c replay_slots.h replay_slots.c)
  list(TRANSFORM outputs PREPEND ${folder}/)
  string(REGEX REPLACE "spec$" "slots" slots ${spec})
  file(MAKE_DIRECTORY ${folder})
  # The generator frees nothing, which a sanitized build of it would report.
  add_custom_command(OUTPUT ${outputs}
                     COMMAND ${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0 $<TARGET_FILE:generate_interface> ${spec} ${folder}
                     DEPENDS generate_interface ${spec} ${slots} ${specs} VERBATIM)
  add_custom_target(${id}_generated DEPENDS ${outputs})
  add_library(${id}_structs INTERFACE)
  target_include_directories(${id}_structs INTERFACE ${GENERATED_DIR}/${id})
  add_dependencies(${id}_structs ${id}_generated common_header)
  add_library(${id}_layout OBJECT ${folder}/layout_tables.c)
  target_include_directories(${id}_layout PRIVATE ${CMAKE_SOURCE_DIR})
  target_link_libraries(${id}_layout PRIVATE ${id}_structs)
  if(NOT arg_NO_PORTS)
    add_port(${id} record jitrr_guest "${arg_EXTENDS};${id}" "${arg_WITHOUT}")
    add_port(${id} replay jitrr_answers "${arg_EXTENDS};${id}" "${arg_WITHOUT}")
  endif()
endfunction()

# The first is the one that the others extend, and the default where nothing names a version.
set(VERSIONS net10)
add_version(shared/interface/net10.spec)

# Of all that is generated, only this may be included anywhere.
set(common_header ${GENERATED_DIR}/all/common/packet_ids.h)
add_custom_command(OUTPUT ${common_header} DEPENDS ${GENERATED_DIR}/net10/interface/packet_ids.h
                   COMMAND ${CMAKE_COMMAND} -E copy_if_different ${GENERATED_DIR}/net10/interface/packet_ids.h ${common_header})
add_custom_target(common_header DEPENDS ${common_header})
add_dependencies(common_header net10_generated)

add_library(record_ports INTERFACE)
add_library(replay_ports INTERFACE)
foreach(id ${VERSIONS})
  string(APPEND table "VERSION(${id})")
  target_sources(jitrr_interface PRIVATE $<TARGET_OBJECTS:${id}_layout>)
  foreach(side record replay)
    if(TARGET ${id}_${side}_port)
      target_link_libraries(${side}_ports INTERFACE ${id}_${side}_port)
    endif()
  endforeach()
endforeach()
target_compile_definitions(jitrr_interface PRIVATE "VERSIONS=${table}")
