# The runtime loads it, and so cannot have a sanitized one. The sanitized programs use the plain build's.
function(add_faulty_jit name major folder)
  add_library(${name} MODULE checked.c entry.c faults.c proxy.c settings.c ${THIS_SYSTEM}/system.c)
  set_target_properties(${name} PROPERTIES OUTPUT_NAME clrjit LIBRARY_OUTPUT_DIRECTORY ${folder})
  target_compile_options(${name} PRIVATE -fexceptions -Werror)
  target_compile_definitions(${name} PRIVATE WRAPPED_MAJOR=${major})
  target_link_libraries(${name} PRIVATE net${major}_structs ${CMAKE_DL_LIBS})
endfunction()

if(NOT JITRR_SANITIZE)
  add_faulty_jit(faulty_jit 10 ${CMAKE_CURRENT_BINARY_DIR})
  add_faulty_jit(faulty_jit_11 11 ${CMAKE_CURRENT_BINARY_DIR}/net11)
endif()
