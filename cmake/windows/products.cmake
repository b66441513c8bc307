# What the shim and the programs need on Windows alone.
set_target_properties(jitrr_shim PROPERTIES PREFIX "")
# A clean-up that is not declared with CLEANED_UP_BY would silently not run. With this it does not link.
target_link_options(jitrr_shim PRIVATE -Wl,--wrap=__gcc_personality_seh0)

enable_language(RC)
foreach(program ${programs})
  target_sources(${program} PRIVATE cmake/windows/program.rc)
  # The stack is as large as on Linux.
  target_link_options(${program} PRIVATE -static LINKER:--stack,8388608)
  target_link_options(${program} PRIVATE LINKER:--wrap=qsort,--wrap=__mingw_vfprintf)
endforeach()
set_source_files_properties(cmake/windows/program.rc PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/program.manifest)

configure_file(record/launch/windows/jitrr-aot.targets ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/jitrr-aot.targets COPYONLY)
install(FILES record/launch/windows/jitrr-aot.targets DESTINATION lib/jitrr)
install(DIRECTORY ${JITRR_LIBRARIES}/licenses DESTINATION share/doc/jitrr)
set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME jitrr-${PROJECT_VERSION}-win-x64)

add_subdirectory(tests/faulty_jit EXCLUDE_FROM_ALL)
foreach(wrapper faulty_jit faulty_jit_11)
  set_target_properties(${wrapper} PROPERTIES PREFIX "")
  target_include_directories(${wrapper} PRIVATE ${CMAKE_SOURCE_DIR})
  target_link_libraries(${wrapper} PRIVATE jitrr_jit -static)
endforeach()

add_executable(git EXCLUDE_FROM_ALL tests/workloads/windows/git.c)
target_link_libraries(git PRIVATE jitrr_base)
add_executable(trusts EXCLUDE_FROM_ALL tests/workloads/windows/trusts.c)
target_link_libraries(trusts PRIVATE jitrr_support -static)
set_target_properties(git trusts PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
