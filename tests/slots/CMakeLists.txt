add_executable(generate_exercises generate_exercises.c)
target_link_libraries(generate_exercises PRIVATE interface_generator)

add_custom_command(
  OUTPUT exercises.c
  COMMAND ${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0
          $<TARGET_FILE:generate_exercises> ${CMAKE_SOURCE_DIR}/shared/interface/net10.spec exercises.c
  DEPENDS generate_exercises ${CMAKE_SOURCE_DIR}/shared/interface/net10.spec
  VERBATIM)
add_executable(slot_round_trip round_trip.c irregular.c values.c exercises.c)
target_link_libraries(slot_round_trip PRIVATE jitrr_guest jitrr_answers)
set_target_properties(generate_exercises slot_round_trip PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
add_test(NAME slot_round_trip COMMAND slot_round_trip)
add_dependencies(unit_tests slot_round_trip)
