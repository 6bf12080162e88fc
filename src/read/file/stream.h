/*
 * stream.h
 *	  The bytes of a server file or a large object, unpacked if they are gzip.
 */
#ifndef TCO_STREAM_H
#define TCO_STREAM_H

typedef struct TcoStream TcoStream;

extern int64 tco_large_object_size(Oid object);
extern TcoStream *tco_stream_open(const char *name, const char *path, Oid object);
extern void tco_stream_unzip(TcoStream *stream);
extern int tco_stream_read(TcoStream *stream, char *buffer, int size);
extern int tco_stream_hand_over(TcoStream *stream);
extern int64 tco_stream_position(const TcoStream *stream);
extern void tco_stream_close(TcoStream *stream);

#endif /* TCO_STREAM_H */
