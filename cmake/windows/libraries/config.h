// What gnulib's configure would find out about mingw. It also starts gnulib's installed headers.
#ifndef GNULIB_CONFIG_H
#define GNULIB_CONFIG_H

#include <stdbool.h>

#define GNULIB_PROGRAM_INVOCATION_NAME 1
#define GNULIB_PROGRAM_INVOCATION_SHORT_NAME 1
// mingw has a getopt of its own, which is not GNU's.
#define __GETOPT_PREFIX gnu_
#define _GL_ARG_NONNULL(places)
#define _GL_ATTRIBUTE_CONST
#define _GL_ATTRIBUTE_FORMAT(how) __attribute__((format how))
#define _GL_ATTRIBUTE_SPEC_PRINTF_SYSTEM printf
#define _GL_CXXALIAS_SYS(name, type, parameters)
#define _GL_EXTERN_INLINE static inline
#define _GL_FUNCDECL_SYS(name, type, parameters) type name parameters
#define _GL_INLINE static inline
#define _GL_INLINE_HEADER_BEGIN
#define _GL_INLINE_HEADER_END

#ifdef BUILDS_GNULIB
#include <assert.h>
#include <stdalign.h>
#include <stdio.h>

#include "../libc.h"

#define FLEXIBLE_ARRAY_MEMBER
#define HAVE_DECL_FPUTC_UNLOCKED 0
#define HAVE_DECL_FPUTS_UNLOCKED 0
#define HAVE_DECL_FWRITE_UNLOCKED 0
#define HAVE_DECL_PUTC_UNLOCKED 0
#define UCHAR_WIDTH 8
#define UINTPTR_WIDTH 64
#define _GL_ATTRIBUTE_COLD
#define _GL_ATTRIBUTE_DEALLOC(function, place)
#define _GL_ATTRIBUTE_FALLTHROUGH
#define _GL_ATTRIBUTE_MALLOC
#define _GL_ATTRIBUTE_PURE
#define _GL_UNUSED
#endif

#endif
