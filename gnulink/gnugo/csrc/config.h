/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What GNU Go's configure script would find, with its default choices. */
#define VERSION "3.8"
#define HAVE_GETTIMEOFDAY 1
#define HAVE_SYS_TIME_H 1
#define HAVE_UNISTD_H 1
#define HAVE_VARIADIC_DEFINE 1
#define HAVE_VSNPRINTF 1
#define TIME_WITH_SYS_TIME 1

#define ALTERNATE_CONNECTIONS 1
#define CHINESE_RULES 0
#define COSMIC_GNUGO 0
#define DEFAULT_LEVEL 10
#define EXPERIMENTAL_CONNECTIONS 1
#define EXPERIMENTAL_OWL_EXT 0
#define GRID_OPT 1
#define LARGE_SCALE 0
#define ORACLE 0
#define OWL_NODE_LIMIT 1000
#define OWL_THREATS 0
#define RESIGNATION_ALLOWED 1
#define SEMEAI_NODE_LIMIT 500
#define USE_BREAK_IN 1
#define USE_VALGRIND 0
