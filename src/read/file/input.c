/*
 * input.c
 *	  The text of a file in the server's encoding, a window at a time.
 *
 * UTF-16 is known by its byte-order mark or its zero bytes.  Otherwise the first byte beyond ASCII
 * decides between UTF-8 and Windows-1252, and a file that turns out to have both is refused.
 */
#include "postgres.h"

#include <iconv.h>

#include "catalog/namespace.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "read/file/input.h"

#define CHUNK_BYTES (128 * 1024)

#define UNPACK_HINT "Unpack it first. Only plain and gzip files are read."
#define SHEET_HINT "Save the sheet as CSV, or run: ssconvert in.xlsx out.csv"

/* Files that are not text, by their first bytes. */
static const struct
{
	const char *magic;
	const char *what;
	const char *hint;
} foreign[] = {
	{"Obj\x01", "an Avro file", "Have the export written as JSON lines or CSV."},
	{"PK\x03\x04", "an xlsx workbook or another zip archive",
	 "Save a workbook's sheet as CSV, or run: ssconvert in.xlsx out.csv. Unzip an archive."},
	{"\xD0\xCF\x11\xE0", "an xls workbook", SHEET_HINT},
	{"%PDF-", "a PDF document", "Download the CSV or the billing export in place of the invoice."},
	{"\x1F\x8B", "compressed twice", UNPACK_HINT},
	{"\x28\xB5\x2F\xFD", "compressed with zstd", UNPACK_HINT},
	{"\xFD\x37zXZ", "compressed with xz", UNPACK_HINT},
	{"BZh9", "compressed with bzip2", UNPACK_HINT},
	{"<", "HTML or XML", "It may be an error page in place of the export. Download it again."},
};

/* Refuse the file for a problem at one of its lines. */
void
tco_input_reject(const TcoInput *input, int64 line, int code, const char *problem, const char *hint)
{
	ereport(
		ERROR, errcode(code),
		errmsg("%s, %s %lld: %s", input->name, tco_input_unit(input), (long long) line, problem),
		errhint("%s", hint));
}

/* Refuse the row at the cursor if it is over the limit. */
void
tco_input_check_length(const TcoInput *input, int64 bytes)
{
	if (bytes > TCO_MAX_ROW_BYTES)
		tco_input_reject(input, input->line, ERRCODE_PROGRAM_LIMIT_EXCEEDED,
						 psprintf("the row is longer than %d bytes", TCO_MAX_ROW_BYTES),
						 "Look for a quote or bracket there that is never closed.");
}

/* The line of what follows the decoded text. */
static int64
next_line(const TcoInput *input)
{
	const StringInfoData *text = &input->text;

	return input->line + tco_count_lines(text->data + text->cursor, text->data + text->len);
}

/* Refuse the byte that follows the decoded text. */
static void
reject_byte(const TcoInput *input, unsigned char byte, const char *encoding)
{
	tco_input_reject(input, next_line(input), ERRCODE_CHARACTER_NOT_IN_REPERTOIRE,
					 psprintf("byte 0x%02x is not valid in %s text", byte, encoding),
					 "Save the file as UTF-8, or name its encoding, as in "
					 "options => '{\"encoding\": \"WIN1250\"}'.");
}

/* Append valid text in another encoding, as far as that has its characters.  Returns how far. */
static int
convert(StringInfo output, const char *bytes, int length, int from, int to)
{
	Oid function;
	int room = length * MAX_CONVERSION_GROWTH + 1;

	if (from == to || to == PG_SQL_ASCII)
	{
		appendBinaryStringInfo(output, bytes, length);
		return length;
	}
	if (!OidIsValid(function = FindDefaultConversionProc(from, to)))
		return 0;
	enlargeStringInfo(output, room);
	length =
		pg_do_encoding_conversion_buf(function, from, to, (unsigned char *) bytes, length,
									  (unsigned char *) output->data + output->len, room, true);
	output->len += (int) strlen(output->data + output->len);
	return length;
}

/* Add valid UTF-8 to the window. */
static void
append_utf8(TcoInput *input, const char *utf8, int length)
{
	int used = convert(&input->text, utf8, length, PG_UTF8, GetDatabaseEncoding());

	if (used < length)
		tco_input_reject(
			input, next_line(input), ERRCODE_UNTRANSLATABLE_CHARACTER,
			psprintf("character U+%04X has no equivalent in the database's encoding, %s",
					 (unsigned) utf8_to_unicode((const unsigned char *) utf8 + used),
					 GetDatabaseEncodingName()),
			"Replace the character, or use a database in UTF8.");
}

/* Decode the valid start of raw UTF-16, and return its length. */
static int
decode_utf16(TcoInput *input)
{
	char *from = input->raw.data;
	size_t left = input->raw.len;
	size_t room = 2 * left;
	char *utf8 = palloc(room);
	char *to = utf8;
	iconv_t converter = iconv_open("UTF-8", input->utf16);
	int length;

	if ((intptr_t) converter == -1)
		ereport(ERROR, errcode(ERRCODE_SYSTEM_ERROR),
				errmsg("could not convert %s from %s: %m", input->name, input->utf16));
	(void) iconv(converter, &from, &left, &to, &room);
	iconv_close(converter);

	length = (int) strnlen(utf8, to - utf8);
	append_utf8(input, utf8, length);
	if (utf8 + length < to)
		reject_byte(input, 0, "UTF-16");
	pfree(utf8);
	return input->raw.len - (int) left;
}

/* The length of the ASCII at the start of some bytes. */
static int
ascii_length(const char *bytes, int length)
{
	int count = 0;

	for (uint64 word; count + (int) sizeof(word) <= length; count += sizeof(word))
	{
		memcpy(&word, bytes + count, sizeof(word));
		if (word & UINT64CONST(0x8080808080808080))
			break;
	}
	while (count < length && !IS_HIGHBIT_SET(bytes[count]))
		count++;
	return count;
}

/* Choose the encoding, if the raw bytes hold the whole of a first character beyond ASCII. */
static void
choose_encoding(TcoInput *input, int ascii)
{
	int rest = input->raw.len - ascii;

	if (rest == 0 || (rest < MAX_MULTIBYTE_CHAR_LEN && !input->ended))
		return;
	input->encoding =
		pg_encoding_verifymbchar(PG_UTF8, input->raw.data + ascii, rest) > 0 ? PG_UTF8 : PG_WIN1252;
	if (input->encoding == PG_UTF8)
		return;
	input->non_utf8_line =
		next_line(input) + tco_count_lines(input->raw.data, input->raw.data + ascii);
	tco_delivery_note(input->delivery, "text that is not UTF-8 was read as Windows-1252");
}

/*
 * Refuse UTF-8 among raw bytes that were assumed to be Windows-1252.  A word that ends in E acute
 * or sharp s can look like UTF-8 with the punctuation after it, so those two prove nothing.
 * Returns the length of what is checked.
 */
static int
check_not_utf8(const TcoInput *input)
{
	const char *bytes = input->raw.data;
	int length = input->ended ? input->raw.len : input->raw.len - (MAX_MULTIBYTE_CHAR_LEN - 1);

	for (int i = 0; (i += ascii_length(bytes + i, length - i)) < length; i++)
	{
		if (bytes[i] != '\xC9' && bytes[i] != '\xDF' &&
			pg_encoding_verifymbchar(PG_UTF8, bytes + i, input->raw.len - i) > 0)
			tco_input_reject(
				input, input->non_utf8_line, ERRCODE_CHARACTER_NOT_IN_REPERTOIRE,
				psprintf("a byte is not valid in UTF8 text, but line %lld has UTF-8",
						 (long long) next_line(input) + tco_count_lines(bytes, bytes + i)),
				"The file mixes encodings. Retype the character, and save the file as UTF-8. If all "
				"of it is Windows-1252, pass options => '{\"encoding\": \"WIN1252\"}'.");
	}
	return length;
}

/* Decode the valid start of the raw bytes, and return its length. */
static int
decode_bytes(TcoInput *input)
{
	char *bytes = input->raw.data;
	int length = input->raw.len;
	int encoding;

	if (input->encoding < 0)
	{
		int ascii = ascii_length(bytes, length);

		choose_encoding(input, ascii);
		if (input->encoding < 0)
			length = ascii;
	}
	if (input->non_utf8_line > 0 && !input->delivery->replaces_bad_bytes)
		length = check_not_utf8(input);
	encoding = input->encoding >= 0 && input->encoding != PG_SQL_ASCII ? input->encoding
																	   : GetDatabaseEncoding();
	length = pg_encoding_verifymbstr(encoding, bytes, length);
	if ((encoding == GetDatabaseEncoding() && encoding != PG_WIN1252) ||
		GetDatabaseEncoding() == PG_SQL_ASCII)
		appendBinaryStringInfo(&input->text, bytes, length);
	else
	{
		/* Most pairs of encodings convert only by way of UTF-8, which also finds unused bytes. */
		StringInfoData utf8;

		initStringInfo(&utf8);
		length = convert(&utf8, bytes, length, encoding, PG_UTF8);
		append_utf8(input, utf8.data, utf8.len);
		pfree(utf8.data);
	}
	return length;
}

/* Drop the start of a buffer. */
static void
drop(StringInfo buffer, int count)
{
	memmove(buffer->data, buffer->data + count, buffer->len - count + 1);
	buffer->len -= count;
	buffer->cursor = 0;
}

/* Add a chunk to the raw bytes. */
static void
read_chunk(TcoInput *input)
{
	StringInfo raw = &input->raw;
	int count;

	enlargeStringInfo(raw, CHUNK_BYTES);
	count = input->parquet != NULL
				? tco_parquet_read(input->parquet, raw->data + raw->len, CHUNK_BYTES)
				: tco_stream_read(input->stream, raw->data + raw->len, CHUNK_BYTES);
	raw->len += count;
	raw->data[raw->len] = '\0';
	input->ended = count < CHUNK_BYTES;
}

/* Move the raw bytes into the window, except for a character that the next chunk completes. */
static void
decode(TcoInput *input)
{
	bool utf16 = input->utf16 != NULL;

	drop(&input->raw, utf16 ? decode_utf16(input) : decode_bytes(input));
	while (input->raw.len >= (input->ended ? 1 : MAX_MULTIBYTE_CHAR_LEN))
	{
		if (!input->delivery->replaces_bad_bytes || utf16 || !IS_HIGHBIT_SET(input->raw.data[0]))
			reject_byte(
				input, input->raw.data[0],
				utf16 ? "UTF-16"
					  : pg_encoding_to_char(input->encoding >= 0 ? input->encoding : PG_UTF8));
		CHECK_FOR_INTERRUPTS();
		tco_delivery_note(input->delivery, "bytes that are not valid text were read as \"?\"");
		input->raw.data[0] = '?';
		drop(&input->raw, decode_bytes(input));
	}
}

/* Refuse a file that is not text. */
static void
check_magic(const TcoInput *input)
{
	const char *xml_hint =
		strncmp(input->raw.data, "<?xml", 5) == 0 ? input->delivery->xml_hint : NULL;

	for (int i = 0; i < (int) lengthof(foreign); i++)
	{
		if (strncmp(input->raw.data, foreign[i].magic, strlen(foreign[i].magic)) == 0)
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("%s is %s, not CSV, JSON or Parquet", input->name, foreign[i].what),
					errhint("%s", xml_hint != NULL ? xml_hint : foreign[i].hint));
	}
}

/* Note what the first bytes say about the encoding, and drop a byte-order mark. */
static void
read_mark(TcoInput *input)
{
	const char *bytes = input->raw.data;

	if (strncmp(bytes, "\xEF\xBB\xBF", 3) == 0)
	{
		input->encoding = PG_UTF8;
		drop(&input->raw, 3);
	}
	else if (strncmp(bytes, "\xFE\xFF", 2) == 0 || strncmp(bytes, "\xFF\xFE", 2) == 0)
	{
		input->utf16 = bytes[0] == '\xFF' ? "UTF-16LE" : "UTF-16BE";
		drop(&input->raw, 2);
	}
	else if (input->raw.len >= 2 && (bytes[0] == '\0') != (bytes[1] == '\0'))
		input->utf16 = bytes[1] == '\0' ? "UTF-16LE" : "UTF-16BE";
}

/* Go on with DuckDB's text in place of the bytes of a Parquet file. */
static void
start_parquet(TcoInput *input)
{
	if (input->delivery->decimal_mark == ',')
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("%s is a Parquet file, whose numbers have no decimal comma", input->name),
			errhint(
				"Leave out the option decimal_mark, and load files with decimal commas apart."));
	input->delivery->decimal_mark = '.';
	input->encoding = PG_UTF8;
	input->parquet = tco_parquet_open(input->name, input->stream, &input->raw);
	resetStringInfo(&input->raw);
	read_chunk(input);

	/* A header is no row. */
	input->line = input->raw.data[0] == '{';
}

/* Open a file of a delivery, with its start in the window. */
TcoInput *
tco_input_open(TcoDelivery *delivery, const char *name)
{
	TcoInput *input = palloc0(sizeof(TcoInput));

	input->name = name;
	input->line = 1;
	input->delivery = delivery;
	input->stream = tco_stream_open(name, tco_delivery_path(delivery, name), delivery->object);
	if (delivery->unzips)
		tco_stream_unzip(input->stream);
	input->encoding = delivery->encoding;
	initStringInfo(&input->text);
	initStringInfo(&input->raw);

	read_chunk(input);
	check_magic(input);
	if (strncmp(input->raw.data, TCO_PARQUET_MAGIC, strlen(TCO_PARQUET_MAGIC)) == 0)
		start_parquet(input);
	else
		read_mark(input);
	decode(input);
	return input;
}

/* Drop the text before the cursor and add more, for a row that the window cuts short. */
void
tco_input_extend(TcoInput *input)
{
	Assert(!input->ended);
	drop(&input->text, input->text.cursor);
	tco_input_check_length(input, input->text.len);
	read_chunk(input);
	decode(input);
}

/* Close a file.  The rest goes with the memory context that it was opened in. */
void
tco_input_close(TcoInput *input)
{
	if (input->parquet != NULL)
		tco_parquet_close(input->parquet);
	tco_stream_close(input->stream);
}
