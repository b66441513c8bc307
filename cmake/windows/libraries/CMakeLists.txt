# The libraries that Debian does not build for mingw. scripts/setup unpacks their sources into SOURCES, and runs this.
cmake_minimum_required(VERSION 3.21)
project(libraries LANGUAGES C)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
add_compile_options(-O2 -w -ffunction-sections -fdata-sections)
# Or libzip reads no zip of over 2 GiB.
set(CMAKE_REQUIRED_DEFINITIONS -D_FILE_OFFSET_BITS=64)
add_definitions(${CMAKE_REQUIRED_DEFINITIONS})

set(JANSSON_BUILD_DOCS OFF)
set(JANSSON_EXAMPLES OFF)
set(JANSSON_WITHOUT_TESTS ON)
add_subdirectory(${SOURCES}/jansson jansson)

foreach(option BUILD_DOC BUILD_EXAMPLES BUILD_REGRESS BUILD_SHARED_LIBS BUILD_TOOLS ENABLE_BZIP2 ENABLE_COMMONCRYPTO
               ENABLE_GNUTLS ENABLE_LZMA ENABLE_MBEDTLS ENABLE_OPENSSL ENABLE_WINDOWS_CRYPTO)
  set(${option} OFF)
endforeach()
set(ZLIB_INCLUDE_DIR /usr/x86_64-w64-mingw32/include)
set(ZLIB_LIBRARY /usr/x86_64-w64-mingw32/lib/libz.a)
add_subdirectory(${SOURCES}/libzip libzip)

# TRE is regex.h.
file(GLOB tre_sources ${SOURCES}/tre/lib/reg*.c ${SOURCES}/tre/lib/tre-*.c)
list(FILTER tre_sources EXCLUDE REGEX approx)
add_library(tre STATIC ${tre_sources})
file(CONFIGURE OUTPUT tre/tre-config.h CONTENT "#define HAVE_SYS_TYPES_H 1\n#define TRE_VERSION \"0.8\"\n")
target_include_directories(tre PRIVATE ${CMAKE_BINARY_DIR}/tre)
target_compile_definitions(tre PRIVATE TRE_REGEX_T_FIELD=value HAVE_ISASCII HAVE_ISBLANK)
install(FILES ${SOURCES}/tre/lib/regex.h ${SOURCES}/tre/lib/tre.h ${CMAKE_BINARY_DIR}/tre/tre-config.h DESTINATION include)

# gnulib's own way needs the autotools and minutes, to find out what config.h says.
# Take only modules that are under the LGPL. Most of gnulib is under the GPL.
set(gnulib ${SOURCES}/gnulib/lib)
set(headers ${CMAKE_BINARY_DIR}/gnulib)
foreach(name HAVE_ALLOCA_H HAVE_FNMATCH HAVE_FNMATCH_H HAVE_GETOPT_H HAVE_SYS_CDEFS_H HAVE_SYSEXITS_H REPLACE_FNMATCH)
  set(${name} 0)
endforeach()
set(GNULIB_FNMATCH 1)
set(GUARD_PREFIX GL)
file(READ config.h config)
foreach(name alloca fnmatch getopt getopt-cdefs stdckdint sysexits)
  file(READ ${gnulib}/${name}.in.h text)
  string(CONFIGURE "${text}" text @ONLY)
  file(WRITE ${headers}/${name}.h "${config}${text}")
endforeach()
foreach(name argp base64)
  file(READ ${gnulib}/${name}.h text)
  file(WRITE ${headers}/public/${name}.h "${config}${text}")
endforeach()
file(GLOB getopt_headers ${gnulib}/getopt-*core.h ${gnulib}/getopt-*ext.h)
install(DIRECTORY ${headers}/public/ DESTINATION include)
install(FILES ${headers}/fnmatch.h ${headers}/getopt.h ${headers}/getopt-cdefs.h ${getopt_headers} ${gnulib}/idx.h
        DESTINATION include)

set(gnulib_sources argp-ba argp-eexst argp-fmtstream argp-fs-xinl argp-help argp-parse argp-pin argp-pv argp-pvh argp-xinl
                   base64 basename-lgpl fnmatch getdelim getline getopt getopt1 ialloc
                   memrchr rawmemchr reallocarray strcasestr strchrnul strsep strverscmp)
list(TRANSFORM gnulib_sources REPLACE ".+" "${gnulib}/\\0.c")
add_library(gnu STATIC ${gnulib_sources})
target_include_directories(gnu PRIVATE . ${headers} ${gnulib})
target_compile_definitions(gnu PRIVATE _GNU_SOURCE HAVE_CONFIG_H BUILDS_GNULIB)
install(TARGETS gnu tre)

foreach(name gnulib jansson libzip tre)
  install(FILES ${SOURCES}/${name}/debian/copyright DESTINATION licenses RENAME ${name})
endforeach()
# These come built, or as a header. mingw-w64's covers its runtime and winpthreads.
install(FILES /usr/share/doc/libz-mingw-w64-dev/copyright DESTINATION licenses RENAME zlib)
install(FILES /usr/share/doc/mingw-w64-x86-64-dev/copyright DESTINATION licenses RENAME mingw-w64)
install(FILES /usr/share/doc/libxxhash-dev/copyright DESTINATION licenses RENAME xxhash)
# For gnulib. The LGPL is a list of additions to the GPL, and asks for both texts.
install(FILES /usr/share/common-licenses/LGPL-3 /usr/share/common-licenses/GPL-3 DESTINATION licenses)
