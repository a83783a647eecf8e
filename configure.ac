AC_PREREQ([2.70])
AC_INIT([ctfconv], [0.1.0])
AC_CONFIG_SRCDIR([converter/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar color-tests -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_USE_SYSTEM_EXTENSIONS
AC_PROG_CC
AC_SYS_LARGEFILE
AC_CHECK_SIZEOF([time_t])
AS_IF([test "$ac_cv_sizeof_time_t" = 4],
      [AC_DEFINE([_TIME_BITS], [64], [So that a 32-bit machine prints the years after 2037.])])
AM_PROG_AR
LT_INIT([disable-static pic-only])
AC_PROG_LEX([noyywrap])
AC_SUBST([YACC], ['${am_missing_run}bison -o y.tab.c'])
AC_CHECK_PROGS([PYTHON], [python3], [python3])

AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([ldexp], [m])
PKG_CHECK_MODULES([POPT], [popt])
PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_NOTICE([without check, the tests cannot be built])])

dnl Takes a name, its pkg-config modules, and what is missing without them.
AC_DEFUN([OPTIONAL_LIBRARY], [
    AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [build without $3])])
    found=no
    AS_IF([test "$AS_TR_SH([with_$1])" != no], [PKG_CHECK_EXISTS([$2], [found=yes])])
    AS_IF([test $found = yes],
          [optional_modules="$optional_modules $2"
           AC_DEFINE(AS_TR_CPP([HAVE_$1]), [1], [Whether there is $3.])],
          [test "$AS_TR_SH([with_$1])" = yes], [AC_MSG_ERROR([$2 is missing])],
          [AC_MSG_WARN([building without $3, which needs $2])])
    AM_CONDITIONAL(AS_TR_CPP([HAVE_$1]), [test $found = yes])
])
optional_modules=
OPTIONAL_LIBRARY([json-c], [json-c], [CTF 2 input])
OPTIONAL_LIBRARY([libarchive], [libarchive], [archives, bzip2 and xz])
OPTIONAL_LIBRARY([zlib], [zlib], [gzip and CRC-32])
OPTIONAL_LIBRARY([libzstd], [libzstd], [zstd inside trace.dat])
OPTIONAL_LIBRARY([libtraceevent], [libtraceevent >= 1.7], [ftrace input])
OPTIONAL_LIBRARY([libelf], [libelf], [--elf])
OPTIONAL_LIBRARY([libdw], [libdw zlib], [--debug-info])
PKG_CHECK_MODULES([CORE], [glib-2.0 >= 2.68 gmodule-no-export-2.0 uuid $optional_modules])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make the compiler's warnings errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wno-missing-field-initializers"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile ctfconv.pc])
AC_OUTPUT
