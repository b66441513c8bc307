add_compile_options(${STRICT_WARNINGS})

# The shim links this too, so it may use nothing but libc.
file(GLOB core_sources CONFIGURE_DEPENDS *.c)
add_library(jitrr_core STATIC ${core_sources})

file(GLOB collection_sources CONFIGURE_DEPENDS collection/*.c)
add_library(jitrr_shared STATIC ${collection_sources} error.c)
target_link_libraries(jitrr_shared PUBLIC jitrr_core ZLIB::ZLIB PkgConfig::LIBZIP Threads::Threads)
