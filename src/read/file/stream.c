/*
 * stream.c
 *	  The bytes of a server file or a large object, unpacked if they are gzip or, on request, zip.
 *
 * An error needs no clean-up here: the server closes both kinds of descriptor when the transaction
 * aborts, and zlib's state is in a memory context.
 */
#include "postgres.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include "access/xact.h"
#include "libpq/be-fsstubs.h"
#include "libpq/libpq-fs.h"
#include "miscadmin.h"
#include "storage/fd.h"
#include "utils/fmgrprotos.h"
#include "utils/snapmgr.h"
#include "utils/wait_event.h"

#include "read/file/stream.h"

#define RAW_BYTES (64 * 1024)

/* The header of a file in a zip archive: offsets of its fields, and values of two of them. */
#define ZIP_FLAGS 6
#define ZIP_METHOD 8
#define ZIP_CRC 14
#define ZIP_NAME_LENGTH 26
#define ZIP_EXTRA_LENGTH 28
#define ZIP_NAME 30
#define ZIP_ENCRYPTED 0x01
#define ZIP_CRC_FOLLOWS 0x08

/* What follows the file's data, up to the signature of the next record. */
#define ZIP_TRAILER_BYTES 28

struct TcoStream
{
	const char *name;
	bool is_object;
	int descriptor;
	int64 position;
	bool gzip;
	bool zip;
	bool is_crc_known; /* a zip file may give it only after its data */
	uint32 given_crc;
	uint32 crc;
	bool in_member; /* a gzip file is a series of members, and may end only between them */
	z_stream zlib;	/* next_in and avail_in also serve a plain file */
	Bytef raw[RAW_BYTES];
};

/* Open a large object, even one that this statement made, if the user may read it. */
static int
open_object(Oid object)
{
	Datum descriptor;

	CommandCounterIncrement();
	PushCopiedSnapshot(GetActiveSnapshot());
	UpdateActiveSnapshotCommandId();
	descriptor = DirectFunctionCall2(be_lo_open, ObjectIdGetDatum(object), Int32GetDatum(INV_READ));
	PopActiveSnapshot();
	return DatumGetInt32(descriptor);
}

/* The length of a large object. */
int64
tco_large_object_size(Oid object)
{
	Datum descriptor = Int32GetDatum(open_object(object));
	Datum size =
		DirectFunctionCall3(be_lo_lseek64, descriptor, Int64GetDatum(0), Int32GetDatum(SEEK_END));

	DirectFunctionCall1(be_lo_close, descriptor);
	return DatumGetInt64(size);
}

/* Have some raw bytes at hand.  False at the end. */
static bool
fill(TcoStream *stream)
{
	ssize_t count;

	CHECK_FOR_INTERRUPTS();
	if (stream->zlib.avail_in > 0)
		return true;

	pgstat_report_wait_start(WAIT_EVENT_COPY_FILE_READ);
	count = stream->is_object ? lo_read(stream->descriptor, (char *) stream->raw, RAW_BYTES)
							  : read(stream->descriptor, stream->raw, RAW_BYTES);
	pgstat_report_wait_end();
	if (count < 0)
		ereport(ERROR, errcode_for_file_access(),
				errmsg("could not read \"%s\": %m", stream->name));

	stream->position += count;
	stream->zlib.next_in = stream->raw;
	stream->zlib.avail_in = (uInt) count;
	return count > 0;
}

/* zlib's allocator. */
static voidpf
allocate(voidpf context, uInt items, uInt size)
{
	return MemoryContextAllocExtended(context, (Size) items * size, MCXT_ALLOC_NO_OOM);
}

/* Its counterpart. */
static void
release(voidpf context, voidpf memory)
{
	pfree(memory);
}

/* Get ready to unpack the format that zlib's window bits choose. */
static void
start_zlib(TcoStream *stream, int window_bits)
{
	stream->zlib.zalloc = allocate;
	stream->zlib.zfree = release;
	stream->zlib.opaque = CurrentMemoryContext;
	if (inflateInit2(&stream->zlib, window_bits) != Z_OK)
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("could not start zlib"));
}

/* Open a large object if one is given, or else the file at a path.  The name is for messages. */
TcoStream *
tco_stream_open(const char *name, const char *path, Oid object)
{
	TcoStream *stream = palloc0(sizeof(TcoStream));

	stream->name = name;
	stream->is_object = OidIsValid(object);
	stream->descriptor =
		stream->is_object ? open_object(object) : OpenTransientFile(path, O_RDONLY | O_NONBLOCK);
	if (stream->descriptor < 0)
		ereport(ERROR, errcode_for_file_access(), errmsg("could not open \"%s\": %m", name),
				errhint("The user that the server runs as must be able to read it."));

	stream->gzip = fill(stream) && stream->raw[0] == 0x1F && stream->raw[1] == 0x8B;
	if (stream->gzip)
		start_zlib(stream, MAX_WBITS + 16);
	return stream;
}

/* A number of some bytes, the least first. */
static uint32
little_endian(const Bytef *bytes, int count)
{
	uint32 value = 0;

	while (count > 0)
		value = value << 8 | bytes[--count];
	return value;
}

/* If an unread stream is a zip archive that starts with a deflated CSV file, read that file. */
void
tco_stream_unzip(TcoStream *stream)
{
	const Bytef *header = stream->raw;
	uint32 name_end = ZIP_NAME + little_endian(header + ZIP_NAME_LENGTH, 2);
	uint32 length = name_end + little_endian(header + ZIP_EXTRA_LENGTH, 2);

	if (length > stream->zlib.avail_in || memcmp(header, "PK\3\4", 4) != 0 ||
		(header[ZIP_FLAGS] & ZIP_ENCRYPTED) != 0 ||
		little_endian(header + ZIP_METHOD, 2) != Z_DEFLATED ||
		pg_strncasecmp((const char *) header + name_end - 4, ".csv", 4) != 0)
		return;
	stream->zip = stream->in_member = true;
	stream->is_crc_known = (header[ZIP_FLAGS] & ZIP_CRC_FOLLOWS) == 0;
	stream->given_crc = little_endian(header + ZIP_CRC, 4);
	start_zlib(stream, -MAX_WBITS);
	stream->zlib.next_in += length;
	stream->zlib.avail_in -= length;
}

/* Refuse a file that does not unpack. */
static void
reject_packed(const TcoStream *stream, const char *fault)
{
	ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("%s is a truncated or damaged %s file: %s", stream->name,
				   stream->zip ? "zip" : "gzip", fault),
			errhint("Download it again, and check it with %s -t.", stream->zip ? "unzip" : "gzip"));
}

/* After the data of a zip archive's first file, check that it is sound and the only one. */
static void
finish_zip(TcoStream *stream)
{
	Bytef trailer[ZIP_TRAILER_BYTES] = {0};

	for (int i = 0; i < ZIP_TRAILER_BYTES && fill(stream); i++, stream->zlib.avail_in--)
		trailer[i] = *stream->zlib.next_in++;
	if (!stream->is_crc_known)
		stream->given_crc =
			little_endian(trailer + (memcmp(trailer, "PK\7\10", 4) == 0 ? 4 : 0), 4);
	if (stream->crc != stream->given_crc)
		reject_packed(stream, "its checksum is wrong");
	for (int at = 0; at < ZIP_TRAILER_BYTES; at += 4)
	{
		if (memcmp(trailer + at, "PK\3\4", 4) == 0)
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("%s is a zip archive of several files", stream->name),
					errhint("Unzip it, and load the files or their folder."));
	}
}

/* Unpack what fits of the bytes at hand. */
static void
unpack(TcoStream *stream)
{
	const Bytef *start = stream->zlib.next_out;
	int status;

	if (!stream->in_member)
		inflateReset(&stream->zlib);
	status = inflate(&stream->zlib, Z_NO_FLUSH);
	if (status != Z_OK && status != Z_STREAM_END)
		reject_packed(stream, stream->zlib.msg != NULL ? stream->zlib.msg : zError(status));
	stream->in_member = status == Z_OK;
	if (stream->zip)
		stream->crc = (uint32) crc32(stream->crc, start, (uInt) (stream->zlib.next_out - start));
	if (stream->zip && !stream->in_member)
		finish_zip(stream);
}

/* Copy what fits of the bytes at hand. */
static void
copy(z_stream *zlib)
{
	uInt count = Min(zlib->avail_in, zlib->avail_out);

	memcpy(zlib->next_out, zlib->next_in, count);
	zlib->next_in += count;
	zlib->avail_in -= count;
	zlib->next_out += count;
	zlib->avail_out -= count;
}

/* Read size bytes, or fewer at the end. */
int
tco_stream_read(TcoStream *stream, char *buffer, int size)
{
	stream->zlib.next_out = (Bytef *) buffer;
	stream->zlib.avail_out = size;
	while (stream->zlib.avail_out > 0 && (stream->in_member || !stream->zip) && fill(stream))
	{
		if (stream->gzip || stream->zip)
			unpack(stream);
		else
			copy(&stream->zlib);
	}
	if (stream->zlib.avail_out > 0 && stream->in_member)
		reject_packed(stream, "it ends early");
	return size - (int) stream->zlib.avail_out;
}

/* The descriptor of a plain file, which then counts as read; -1 for any other. */
int
tco_stream_hand_over(TcoStream *stream)
{
	if (stream->is_object || stream->gzip || stream->zip)
		return -1;
	stream->position = lseek(stream->descriptor, 0, SEEK_END);
	return stream->descriptor;
}

/* How many bytes have been read, before unpacking. */
int64
tco_stream_position(const TcoStream *stream)
{
	return stream->position;
}

/* Close the descriptor.  The memory goes with its context. */
void
tco_stream_close(TcoStream *stream)
{
	if (stream->is_object)
		DirectFunctionCall1(be_lo_close, Int32GetDatum(stream->descriptor));
	else if (CloseTransientFile(stream->descriptor) != 0)
		ereport(ERROR, errcode_for_file_access(),
				errmsg("could not close \"%s\": %m", stream->name));
}
