set(programs jitrr)
foreach(program mcs superpmi)
  if(TARGET ${program})
    list(APPEND programs ${program})
  endif()
endforeach()

# Everything that is installed, and no test.
add_custom_target(product ALL)
add_dependencies(product ${programs} jitrr_shim)
