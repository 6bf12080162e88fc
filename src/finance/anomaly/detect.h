/*
 * detect.h
 *	  Keeping the table of anomalies in step with the rollups.
 */
#ifndef TCO_ANOMALY_DETECT_H
#define TCO_ANOMALY_DETECT_H

#include "util/scan.h"

extern void tco_detect_anomalies(TcoScanner *scanner);

#endif /* TCO_ANOMALY_DETECT_H */
