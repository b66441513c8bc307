add_compile_options(${STRICT_WARNINGS})

file(GLOB_RECURSE replay_sources CONFIGURE_DEPENDS *.c)
set_source_files_properties(${GENERATED_DIR}/interface/replay_slots.c PROPERTIES GENERATED ON)
add_library(jitrr_replay STATIC ${replay_sources} ${GENERATED_DIR}/interface/replay_slots.c)
target_link_libraries(jitrr_replay PUBLIC jitrr_shared PkgConfig::JANSSON ${CMAKE_DL_LIBS} m)

# report/page.c embeds these.
file(GLOB page_files CONFIGURE_DEPENDS report/page/*)
set_source_files_properties(report/page.c PROPERTIES OBJECT_DEPENDS "${page_files}")
