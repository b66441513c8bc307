add_compile_options(${STRICT_WARNINGS})

file(GLOB record_sources CONFIGURE_DEPENDS *.c bisect/*.c)
add_library(jitrr_record STATIC ${record_sources})
target_link_libraries(jitrr_record PUBLIC jitrr_shared)

# The runtime's exceptions unwind through the recorder and the shim.
file(GLOB recorder_sources CONFIGURE_DEPENDS recorder/*.c names/*.c)
set_source_files_properties(${GENERATED_DIR}/interface/record_slots.c PROPERTIES GENERATED ON)
add_library(jitrr_recorder STATIC ${recorder_sources} ${GENERATED_DIR}/interface/record_slots.c)
target_compile_options(jitrr_recorder PUBLIC -fexceptions)
target_link_libraries(jitrr_recorder PUBLIC jitrr_core Threads::Threads)

file(GLOB shim_sources CONFIGURE_DEPENDS shim/*.c)
add_library(jitrr_shim MODULE ${shim_sources})
set_target_properties(jitrr_shim PROPERTIES OUTPUT_NAME jitrr-shim)
target_link_libraries(jitrr_shim PRIVATE jitrr_recorder ${CMAKE_DL_LIBS})
# With a soname, [DllImport("jitrr-shim")] finds the preloaded library.
target_link_options(jitrr_shim PRIVATE -Wl,--no-undefined -Wl,--as-needed -Wl,-soname,libjitrr-shim.so)
