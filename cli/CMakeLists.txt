add_compile_options(${STRICT_WARNINGS})

file(GLOB jitrr_sources CONFIGURE_DEPENDS *.c)
add_executable(jitrr ${jitrr_sources})
target_link_libraries(jitrr PRIVATE jitrr_record jitrr_replay)
add_dependencies(jitrr jitrr_shim)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/superpmi/CMakeLists.txt)
  add_subdirectory(superpmi)
endif()
