file(GLOB superpmi_sources CONFIGURE_DEPENDS *.c)
add_executable(superpmi ${superpmi_sources})
target_link_libraries(superpmi PRIVATE jitrr_replay jitrr_mcs)
