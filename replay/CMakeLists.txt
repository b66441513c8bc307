add_compile_options(${STRICT_WARNINGS})

file(GLOB_RECURSE replay_sources CONFIGURE_DEPENDS *.c)
add_library(jitrr_replay STATIC ${replay_sources} ../shared/error.c)
target_link_libraries(jitrr_replay PUBLIC jitrr_shared PkgConfig::JANSSON ${CMAKE_DL_LIBS} m)
