# The libraries for Linux, which are the system's.
find_package(Threads REQUIRED)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(LIBCRYPTO REQUIRED IMPORTED_TARGET libcrypto)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
include_directories(SYSTEM ${XXHASH_INCLUDE_DIRS})

set(ZLIB PkgConfig::ZLIB)
set(CRYPTO PkgConfig::LIBCRYPTO)
set(JANSSON PkgConfig::JANSSON)
set(LIBZIP PkgConfig::LIBZIP)
set(THREADS Threads::Threads)
