/*
 * input.h
 *	  The text of a file in the server's encoding, a window at a time.
 */
#ifndef TCO_INPUT_H
#define TCO_INPUT_H

#include "lib/stringinfo.h"

#include "read/file/delivery.h"
#include "read/file/parquet.h"
#include "read/file/stream.h"

/* The longest CSV record or JSON row. */
#define TCO_MAX_ROW_BYTES (1024 * 1024)

typedef struct TcoInput
{
	const char *name;
	StringInfoData text; /* valid, without NULs; the cursor is at the first unread byte */
	int64 line;			 /* of the cursor, which the reader keeps up */
	bool ended;			 /* no text follows the window */

	TcoDelivery *delivery;
	TcoStream *stream;
	TcoParquet *parquet; /* NULL for a file of text */
	StringInfoData raw;	 /* bytes that are not yet decoded */
	int encoding;		 /* -1 while all has been ASCII */
	const char *utf16;	 /* its byte order, as iconv names it; NULL for other encodings */
	int64 non_utf8_line; /* of the byte for which Windows-1252 was assumed, or 0 */
} TcoInput;

extern TcoInput *tco_input_open(TcoDelivery *delivery, const char *name);
extern void tco_input_extend(TcoInput *input);
extern void tco_input_close(TcoInput *input);
extern void tco_input_check_length(const TcoInput *input, int64 bytes);
extern void tco_input_reject(const TcoInput *input, int64 line, int code, const char *problem,
							 const char *hint) __attribute__((noreturn));

/* What "line" counts, for messages. */
static inline const char *
tco_input_unit(const TcoInput *input)
{
	return input->parquet != NULL ? "row" : "line";
}

/* The line feeds in some text. */
static inline int
tco_count_lines(const char *from, const char *to)
{
	int count = 0;

	for (; (from = memchr(from, '\n', to - from)) != NULL; from++)
		count++;
	return count;
}

#endif /* TCO_INPUT_H */
