pkg_check_modules(CHECK IMPORTED_TARGET check)
if(NOT CHECK_FOUND)
  message(STATUS "Check is not installed, so the tests are not built")
  return()
endif()

include_directories(${CMAKE_SOURCE_DIR})
add_compile_options(-fno-lto)
add_link_options(-fno-lto)

# bin/ and lib/ hold only what is installed.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# unit/test_NAME.c is a suite. Every other file there is linked into the suites that use it.
file(GLOB suite_sources CONFIGURE_DEPENDS unit/test_*.c)
file(GLOB support_sources CONFIGURE_DEPENDS unit/*.c)
list(FILTER support_sources EXCLUDE REGEX "/test_[^/]*$")
add_library(unit_support STATIC ${support_sources})
target_link_libraries(unit_support PUBLIC jitrr_guest jitrr_bisect jitrr_report replay_ports PkgConfig::CHECK)
target_compile_definitions(unit_support PUBLIC SOURCE_DIR="${CMAKE_SOURCE_DIR}" BUILD_DIR="${CMAKE_BINARY_DIR}")
target_compile_options(unit_support PUBLIC -Werror)

add_custom_target(unit_tests)
foreach(source ${suite_sources})
  get_filename_component(suite ${source} NAME_WE)
  add_executable(${suite} ${source})
  target_link_libraries(${suite} PRIVATE unit_support)
  add_dependencies(unit_tests ${suite})
  add_test(NAME ${suite} COMMAND ${suite})
endforeach()
target_link_libraries(test_signature PRIVATE net10_structs net10_record_port)

# What the end-to-end tests run.
add_custom_target(test_tools)
file(GLOB folder_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${folder_lists})
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
  get_directory_property(tools DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  list(FILTER tools EXCLUDE REGEX fuzz)
  if(tools)
    add_dependencies(test_tools ${tools})
  endif()
endforeach()
