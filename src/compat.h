/*
 * compat.h
 *	  Every test of the server's version or the platform lives here.
 */
#ifndef TCO_COMPAT_H
#define TCO_COMPAT_H

#if PG_VERSION_NUM < 150000
#error "tco requires PostgreSQL 15 or later"
#endif

#ifndef HAVE_INT128
#error "tco requires 128-bit integers, which 32-bit platforms lack"
#endif

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

/* A JSON lexer, and one that unescapes strings. */
#if PG_VERSION_NUM >= 170000
#define tco_make_json_lexer(json, length, encoding, unescape) \
	makeJsonLexContextCstringLen(NULL, json, length, encoding, unescape)
#else
#define tco_make_json_lexer(json, length, encoding, unescape) \
	makeJsonLexContextCstringLen(json, length, encoding, unescape)
#endif
#define tco_json_lexer(json, length, encoding) tco_make_json_lexer(json, length, encoding, true)

/* What an action of the JSON parser returns, and how it lets the parser go on. */
#if PG_VERSION_NUM >= 160000
#define TCO_JSON_ACTION JsonParseErrorType
#define TCO_JSON_GO_ON JSON_SUCCESS
#else
#define TCO_JSON_ACTION void
#define TCO_JSON_GO_ON
#endif

/* The second stage of the server's parser of times. */
#if PG_VERSION_NUM >= 160000
#define tco_decode_time(...) DecodeDateTime(__VA_ARGS__, &(DateTimeErrorExtra){0})
#else
#define tco_decode_time(...) DecodeDateTime(__VA_ARGS__)
#endif

/* Add a new row to the indexes of its table. */
#if PG_VERSION_NUM >= 160000
#define tco_index_new_row(target, slot, estate) \
	ExecInsertIndexTuples(target, slot, estate, false, false, NULL, NIL, false)
#else
#define tco_index_new_row(target, slot, estate) \
	ExecInsertIndexTuples(target, slot, estate, false, false, NULL, NIL)
#endif

/* Where a query records whose privileges are checked for each relation. */
#if PG_VERSION_NUM >= 160000
#define TcoPermissionCheck RTEPermissionInfo
#define tco_permission_checks(query) ((query)->rteperminfos)
#else
#define TcoPermissionCheck RangeTblEntry
#define tco_permission_checks(query) ((query)->rtable)
#endif

/* Let a child process write ahead of its reader.  This needs fcntl.h, and may be refused. */
#ifdef __linux__
#define tco_widen_pipe(descriptor) ((void) fcntl(descriptor, F_SETPIPE_SZ, 1024 * 1024))
#else
#define tco_widen_pipe(descriptor) ((void) 0)
#endif

#endif /* TCO_COMPAT_H */
