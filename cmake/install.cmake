# What is installed, and the packages. The folders are fixed, not GNUInstallDirs', because the programs find the shim
# at ../lib/jitrr from wherever they are: that is what lets the tree move.
set(programs jitrr mcs superpmi)

# Everything that is installed, and no test.
add_custom_target(product ALL)
add_dependencies(product ${programs} jitrr_shim)

# The dotnet tool carries its libraries there. The older kind of entry also serves the libraries that those need.
set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/jitrr/carried" BUILD_WITH_INSTALL_RPATH ON)
set_property(TARGET ${programs} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)

install(TARGETS ${programs} RUNTIME DESTINATION bin)
install(TARGETS jitrr_shim LIBRARY DESTINATION lib/jitrr)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION share/doc/jitrr)
install(DIRECTORY docs examples DESTINATION share/doc/jitrr USE_SOURCE_PERMISSIONS REGEX "/(bin|obj)$" EXCLUDE)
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
    COMMAND ${CMAKE_CURRENT_LIST_DIR}/man_pages.sh ${runnable_programs} ${man_dir}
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
set(CPACK_PACKAGE_CONTACT "The jitrr authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Records what the JIT of a stock .NET runtime compiles, and compiles it again on any
build of that JIT, with no runtime and no application.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The JIT that replay loads needs it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libstdc++6)
# tpdiff counts with it where the processor will not.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS valgrind)
# Mono's C# compiler is /usr/bin/mcs too.
set(CPACK_DEBIAN_PACKAGE_CONFLICTS mono-mcs)
include(CPack)
