add_executable(generate_exercises generate_exercises.c)
target_link_libraries(generate_exercises PRIVATE interface_generator)

# A made-up version, which is in no program's table of versions.
add_version(net99.spec)

add_custom_target(slot_round_trip)
add_dependencies(unit_tests slot_round_trip)
foreach(id ${VERSIONS} net99)
  set(spec ${CMAKE_SOURCE_DIR}/shared/interface/${id}.spec)
  set(program slot_round_trip_${id})
  add_executable(${program} round_trip.c irregular.c values.c ${id}_exercises.c)
  if(id STREQUAL net99)
    set(spec ${CMAKE_CURRENT_SOURCE_DIR}/${id}.spec)
    target_link_libraries(${program} PRIVATE ${id}_layout)
  endif()
  add_custom_command(
    OUTPUT ${id}_exercises.c
    COMMAND ${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0 $<TARGET_FILE:generate_exercises> ${spec} ${id}_exercises.c
    DEPENDS generate_exercises ${spec} ${specs}
    VERBATIM)
  target_link_libraries(${program} PRIVATE ${id}_structs ${id}_record_port ${id}_replay_port)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
  add_test(NAME ${program} COMMAND ${program})
  add_dependencies(slot_round_trip ${program})
endforeach()

function(add_slot_suite name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE unit_support ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
  add_dependencies(unit_tests ${name})
endfunction()

add_slot_suite(test_after_compile after_compile.c net10_structs net10_record_port)
add_slot_suite(test_upstream_packets upstream_packets.c)
foreach(id ${VERSIONS})
  add_slot_suite(test_preconditions_${id} preconditions.c ${id}_structs ${id}_record_port)
endforeach()

# The programs as they are for a version that has a layout and no ports.
add_program(portless_jitrr ${CMAKE_SOURCE_DIR}/cli/main.c jitrr_cli)
add_dependencies(slot_round_trip portless_jitrr)
if(NOT JITRR_SANITIZE)
  add_library(portless_shim MODULE $<TARGET_OBJECTS:jitrr_shim>)
  target_link_libraries(portless_shim PRIVATE jitrr_guest ${CMAKE_DL_LIBS})
  set_target_properties(portless_shim PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(slot_round_trip portless_shim)
endif()
