# For Windows only the shim is built.

# The cross compiler must see none of Linux's headers but this one.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/headers)
file(CREATE_LINK ${XXHASH_INCLUDEDIR}/xxhash.h ${CMAKE_BINARY_DIR}/headers/xxhash.h SYMBOLIC)
include_directories(SYSTEM ${CMAKE_BINARY_DIR}/headers)
# Stored structures are laid out as on Linux.
add_compile_options(-mno-ms-bitfields)

include(cmake/shim.cmake)
set_target_properties(jitrr_shim PROPERTIES PREFIX "")
# A clean-up that is not declared with CLEANED_UP_BY would silently not run. With this it does not link.
target_link_options(jitrr_shim PRIVATE -Wl,--wrap=__gcc_personality_seh0)

add_library(faulty_jit MODULE EXCLUDE_FROM_ALL tests/faulty_jit/windows/faulty_jit.c)
target_include_directories(faulty_jit PRIVATE ${CMAKE_SOURCE_DIR})
set_target_properties(faulty_jit PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
