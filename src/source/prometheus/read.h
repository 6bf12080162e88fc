/*
 * read.h
 *	  Finding which metrics a server has for some hours, and reading those.
 */
#ifndef TCO_PROMETHEUS_READ_H
#define TCO_PROMETHEUS_READ_H

#include "source/prometheus/batch.h"
#include "source/prometheus/client.h"

typedef struct TcoSurvey TcoSurvey;

extern int64 tco_prom_end_time(void);
extern TcoFailure *tco_prom_survey(TcoProm *prom, int64 start, int hours, TcoSurvey **survey);
extern bool tco_survey_has_gpus(const TcoSurvey *survey, int64 hour);
extern TcoFailure *tco_prom_read(TcoProm *prom, const TcoSurvey *survey, TcoBatch *batch);

#endif /* TCO_PROMETHEUS_READ_H */
