# The runtime loads it, and so cannot have a sanitized one. The sanitized programs use the plain build's.
if(NOT JITRR_SANITIZE)
  add_library(faulty_jit MODULE checked.c entry.c faults.c proxy.c settings.c)
  set_target_properties(faulty_jit PROPERTIES OUTPUT_NAME clrjit LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(faulty_jit PRIVATE -fexceptions -Werror)
  target_link_libraries(faulty_jit PRIVATE net10_structs ${CMAKE_DL_LIBS})
endif()
