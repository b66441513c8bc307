# What the shim and the programs need on Linux alone.
target_link_libraries(jitrr_base PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(jitrr_shim PRIVATE -Wl,--no-undefined -Wl,--as-needed)
# A signal handler must not be the one that looks a function up.
target_link_options(jitrr_shim PRIVATE -Wl,-z,now)

# valgrind's header is optional. Nothing reads this definition: it makes the folder compile again when the header comes.
pkg_check_modules(VALGRIND QUIET valgrind)
target_compile_definitions(jitrr_cost PRIVATE VALGRIND_INSTALLED=${VALGRIND_FOUND})

# The dotnet tool carries its libraries there. The older kind of entry also serves the libraries that those need.
set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/jitrr/carried" BUILD_WITH_INSTALL_RPATH ON)
set_property(TARGET ${programs} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)

foreach(program ${programs})
  install(FILES cmake/completion.bash DESTINATION share/bash-completion/completions RENAME ${program})
endforeach()

if(NOT JITRR_SANITIZE)
  set(man_dir ${CMAKE_BINARY_DIR}/share/man/man1)
  set(runnable_programs ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  if(JITRR_HOST_BUILD)
    set(runnable_programs ${JITRR_HOST_BUILD}/bin)
  endif()
  add_custom_command(
    OUTPUT ${man_dir}/jitrr.1
    COMMAND ${CMAKE_SOURCE_DIR}/cmake/man_pages.sh ${runnable_programs} ${man_dir}
    DEPENDS ${programs} cmake/man_pages.sh cmake/help_to_man.awk
    COMMENT "Making the man pages from --help"
    VERBATIM)
  add_custom_target(man_pages DEPENDS ${man_dir}/jitrr.1)
  add_dependencies(product man_pages)
  install(DIRECTORY ${man_dir} DESTINATION share/man)
endif()

set(CPACK_GENERATOR TGZ)
# dpkg-shlibdeps knows only this machine's libraries.
if(NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_FILE_NAME jitrr-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The JIT that replay loads needs it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libstdc++6)
# tpdiff counts with it where the processor will not.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS valgrind)
# Mono's C# compiler is /usr/bin/mcs too.
set(CPACK_DEBIAN_PACKAGE_CONFLICTS mono-mcs)
