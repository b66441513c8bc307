add_compile_options(${STRICT_WARNINGS})

add_subdirectory(interface)

# The shim links this too, so it may use nothing but libc.
file(GLOB core_sources CONFIGURE_DEPENDS *.c interface/*.c)
set_source_files_properties(${GENERATED_DIR}/interface/layout_tables.c PROPERTIES GENERATED ON)
add_library(jitrr_core STATIC ${core_sources} ${GENERATED_DIR}/interface/layout_tables.c)
add_dependencies(jitrr_core generated_interface)

file(GLOB collection_sources CONFIGURE_DEPENDS collection/*.c)
add_library(jitrr_shared STATIC ${collection_sources})
target_link_libraries(jitrr_shared PUBLIC jitrr_core ZLIB::ZLIB PkgConfig::LIBZIP Threads::Threads)
