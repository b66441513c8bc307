add_compile_options(${STRICT_WARNINGS})

# A library, so that the tests and the fuzzer can call the printers.
file(GLOB_RECURSE mcs_sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM mcs_sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(jitrr_mcs STATIC ${mcs_sources})
target_link_libraries(jitrr_mcs PUBLIC jitrr_shared)

add_executable(mcs main.c)
target_link_libraries(mcs PRIVATE jitrr_mcs)
