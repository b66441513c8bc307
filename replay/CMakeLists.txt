add_compile_options(${STRICT_WARNINGS})

file(GLOB_RECURSE replay_sources CONFIGURE_DEPENDS *.c)
add_library(jitrr_replay STATIC ${replay_sources} ../shared/error.c)
target_link_libraries(jitrr_replay PUBLIC jitrr_shared PkgConfig::JANSSON ${CMAKE_DL_LIBS} m)

# report/page.c embeds these.
file(GLOB page_files CONFIGURE_DEPENDS report/page/*)
set_source_files_properties(report/page.c PROPERTIES OBJECT_DEPENDS "${page_files}")
