/*
 * delivery.h
 *	  What one call loads: a file, a folder of parts or a large object, and how it is written.
 */
#ifndef TCO_DELIVERY_H
#define TCO_DELIVERY_H

#include "fmgr.h"
#include "nodes/pg_list.h"
#include "pgtime.h"

#include "util/document.h"

/* The options of every loader, to be listed before its own. */
#define TCO_READER_OPTIONS "date_order", "decimal_mark", "delimiter", "encoding", "time_zone"

typedef enum TcoDateOrder
{
	TCO_ORDER_UNKNOWN,
	TCO_MONTH_FIRST,
	TCO_DAY_FIRST,
} TcoDateOrder;

typedef struct TcoDelivery
{
	MemoryContext context; /* lasts for the whole load */
	const char *name;
	List *files; /* paths, or the name of the large object */
	Oid object;	 /* InvalidOid for server files */
	int64 bytes;

	/* For a sync. */
	List *copies;	   /* the path from which to read each file; NIL to read it by its name */
	bool may_be_empty; /* even a single file may have no header */

	bool unzips;		  /* a zip archive of one CSV file is read as that file */
	const char *xml_hint; /* what to do about an XML file; NULL for the usual hint */

	int encoding;			 /* -1 to detect it in each file */
	char delimiter;			 /* 0 to detect it in each file */
	bool replaces_bad_bytes; /* with "?", and lets encodings mix: for text that a program echoes */
	pg_tz *zone;			 /* of times that name none; NULL for UTC */

	/* Set by an option or by the first value that settles them; all parts must agree. */
	TcoDateOrder date_order;
	char decimal_mark;

	List *notes;
} TcoDelivery;

/* delivery.c */
extern TcoDelivery *tco_delivery_open(FunctionCallInfo fcinfo, int argument, TcoObject options);
extern const char *tco_delivery_path(const TcoDelivery *delivery, const char *name);
extern const char *tco_file_name(const char *path);

/* notes.c */
extern void tco_delivery_note(TcoDelivery *delivery, const char *note);
extern char *tco_delivery_report(const TcoDelivery *delivery);

/* options.c */
extern void tco_delivery_configure(TcoDelivery *delivery, TcoObject options);
extern TcoObject tco_loader_options(FunctionCallInfo fcinfo, int argument, const char *const *keys);
extern int tco_option_choice(TcoObject options, const char *key, const char *const *choices);

#endif /* TCO_DELIVERY_H */
