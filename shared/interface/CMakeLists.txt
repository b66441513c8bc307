file(GLOB generator_sources CONFIGURE_DEPENDS generator/*.c)
list(FILTER generator_sources EXCLUDE REGEX "/main\\.c$")
add_library(interface_generator STATIC ${generator_sources} ../support/memory.c)
target_include_directories(interface_generator PUBLIC ${CMAKE_SOURCE_DIR})
target_compile_options(interface_generator PRIVATE ${STRICT_WARNINGS})
add_executable(generate_interface generator/main.c)
target_link_libraries(generate_interface PRIVATE interface_generator)
set_target_properties(generate_interface PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tools)

set(generated native.h wire.h layout_tables.c record_slots.h record_slots.c replay_slots.h replay_slots.c)
list(TRANSFORM generated PREPEND ${GENERATED_DIR}/interface/)
file(MAKE_DIRECTORY ${GENERATED_DIR}/interface)
add_custom_command(
  OUTPUT ${generated}
  # The generator frees nothing, which a sanitized build of it would report.
  COMMAND ${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0
          $<TARGET_FILE:generate_interface> ${CMAKE_CURRENT_SOURCE_DIR}/net10.spec ${GENERATED_DIR}/interface
  DEPENDS generate_interface net10.spec
  VERBATIM)
add_custom_target(generated_interface DEPENDS ${generated})
