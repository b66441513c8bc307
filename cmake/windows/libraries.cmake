# The libraries for Windows, which are all linked in.
set(JITRR_LIBRARIES "" CACHE PATH "Where scripts/setup has built the libraries for Windows")

# The cross compiler must see none of Linux's headers but this one.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/headers)
file(CREATE_LINK ${XXHASH_INCLUDEDIR}/xxhash.h ${CMAKE_BINARY_DIR}/headers/xxhash.h SYMBOLIC)
include_directories(SYSTEM ${CMAKE_BINARY_DIR}/headers ${JITRR_LIBRARIES}/include)
link_directories(${JITRR_LIBRARIES}/lib)
add_compile_definitions(ZIP_STATIC)
# Stored structures are laid out as on Linux.
add_compile_options(-mno-ms-bitfields)

set(ZLIB z)
set(CRYPTO bcrypt)
set(JANSSON jansson)
set(LIBZIP zip z)
set(THREADS pthread)
set(GNU_FUNCTIONS gnu tre)
