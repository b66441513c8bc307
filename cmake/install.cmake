# What is installed, and the packages. The folders are fixed, not GNUInstallDirs', because the programs find the shim
# at ../lib/jitrr from wherever they are: that is what lets the tree move.
set(programs jitrr mcs superpmi)

# Everything that is installed, and no test.
add_custom_target(product ALL)
add_dependencies(product ${programs} jitrr_shim)

install(TARGETS ${programs} RUNTIME DESTINATION bin)
install(TARGETS jitrr_shim LIBRARY DESTINATION lib/jitrr)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION share/doc/jitrr)
install(DIRECTORY docs examples DESTINATION share/doc/jitrr USE_SOURCE_PERMISSIONS REGEX "/(bin|obj)$" EXCLUDE)
set(CPACK_PACKAGE_CONTACT "The jitrr authors")
set(CPACK_PACKAGE_DESCRIPTION
    "Records what the JIT of a stock .NET runtime compiles, and compiles it again on any
build of that JIT, with no runtime and no application.")
set(CPACK_STRIP_FILES ON)
