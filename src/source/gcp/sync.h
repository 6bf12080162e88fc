/*
 * sync.h
 *	  Google's TPUs as a kind of source.
 */
#ifndef TCO_GCP_SYNC_H
#define TCO_GCP_SYNC_H

#include "source/source.h"

extern const TcoSourceKind tco_google_tpu_kind;

#endif /* TCO_GCP_SYNC_H */
