/*
 * read.c
 *	  Finding which metrics a server has for some hours, and reading those.
 */
#include "postgres.h"

#include <time.h>

#include "source/prometheus/promql.h"
#include "source/prometheus/read.h"

/* An hour is read once its last samples have had time to arrive. */
#define ARRIVAL_SECONDS 120

#define PERIOD_SECONDS (TCO_SURVEY_MINUTES * SECS_PER_MINUTE)
#define PERIODS_PER_HOUR (MINS_PER_HOUR / TCO_SURVEY_MINUTES)

/* Periods on each side of an hour that also show how far apart its samples are. */
#define MARGIN 2
#define MAX_PERIODS (TCO_MAX_BATCH_HOURS * PERIODS_PER_HOUR + 2 * MARGIN)

struct TcoSurvey
{
	const TcoPromOptions *options;
	int64 start;
	uint8 samples[FLEXIBLE_ARRAY_MEMBER][MAX_PERIODS]; /* by metric, up to one a minute */
};

/* The end of the last hour that can be read. */
int64
tco_prom_end_time(void)
{
	return ((int64) time(NULL) - ARRIVAL_SECONDS) / SECS_PER_HOUR * SECS_PER_HOUR;
}

/* Note a metric's counts of samples. */
static void
add_counts(const TcoPromSeries *series, void *state)
{
	TcoSurvey *survey = state;
	const char *tag = series->labels[TCO_LABEL_TAG];
	long metric = tag != NULL ? strtol(tag, NULL, 10) : -1;

	for (int i = 0;
		 metric >= 0 && metric < list_length(survey->options->metrics) && i < series->count; i++)
	{
		if (series->points[i].value >= 1)
			survey->samples[metric][(series->points[i].time - survey->start) / PERIOD_SECONDS +
									MARGIN - 1] =
				(uint8) Min(series->points[i].value, TCO_SURVEY_MINUTES);
	}
}

/* Count the samples of every metric in up to TCO_MAX_BATCH_HOURS hours, with one query. */
TcoFailure *
tco_prom_survey(TcoProm *prom, int64 start, int hours, TcoSurvey **survey)
{
	TcoSteps steps = {start - (int64) (MARGIN - 1) * PERIOD_SECONDS, PERIOD_SECONDS,
					  hours * PERIODS_PER_HOUR + 2 * MARGIN};

	*survey = palloc0(offsetof(TcoSurvey, samples) +
					  (Size) list_length(prom->options->metrics) * MAX_PERIODS);
	(*survey)->options = prom->options;
	(*survey)->start = start;
	return tco_prom_query(prom, tco_promql_survey(prom->options), steps,
						  (TcoSeriesReader){add_counts, *survey});
}

/* The minutes between the samples of a metric, by its position, in an hour; 0 if it has none. */
static int
surveyed_spacing(const TcoSurvey *survey, int metric, int64 hour)
{
	const uint8 *samples =
		&survey->samples[metric][(hour - survey->start) / PERIOD_SECONDS + MARGIN];
	bool is_present = false;
	int periods = 0;
	int most = 1;

	for (int i = -MARGIN; i < PERIODS_PER_HOUR + MARGIN; i++)
	{
		is_present |= samples[i] > 0 && i >= 0 && i < PERIODS_PER_HOUR;
		periods += samples[i] > 0;
		most = Max(most, samples[i]);
	}

	/* A short run of frequent samples can fill two periods in part, but not three. */
	return !is_present ? 0 : periods < 3 ? 1 : (TCO_SURVEY_MINUTES + most - 1) / most;
}

/* Whether an hour has a metric with a role in a range. */
static bool
has_role(const TcoSurvey *survey, TcoRole first, TcoRole last, int64 hour)
{
	ListCell *cell;

	foreach (cell, survey->options->metrics)
	{
		TcoRole role = ((const TcoMetric *) lfirst(cell))->role;

		if (role >= first && role <= last &&
			surveyed_spacing(survey, foreach_current_index(cell), hour) > 0)
			return true;
	}
	return false;
}

/* Whether an hour has any metric of GPUs. */
bool
tco_survey_has_gpus(const TcoSurvey *survey, int64 hour)
{
	return has_role(survey, TCO_ROLE_PRESENCE, TCO_ROLE_CAPACITY, hour) ||
		   has_role(survey, TCO_ROLE_REQUESTS, TCO_ROLE_REQUESTS, hour);
}

/* The spacing at which to read a metric in an hour, or 0 if it is not needed. */
static int
wanted_spacing(const TcoSurvey *survey, int metric, int64 hour)
{
	TcoRole role = ((const TcoMetric *) list_nth(survey->options->metrics, metric))->role;

	if (!tco_survey_has_gpus(survey, hour) ||
		(role == TCO_ROLE_ENERGY && has_role(survey, TCO_ROLE_POWER, TCO_ROLE_POWER, hour)))
		return 0;
	return surveyed_spacing(survey, metric, hour);
}

/* Read a metric for some minutes, and then the minutes in which it cannot be trusted. */
static TcoFailure *
read_metric(TcoProm *prom, TcoBatch *batch, const TcoMetric *metric, TcoSteps steps, int spacing)
{
	TcoBatchInput input = {batch, metric};
	TcoSeriesReader reader = {tco_batch_add, &input};
	TcoFailure *failure =
		tco_prom_query(prom, tco_promql_values(prom->options, metric, spacing), steps, reader);

	if (failure != NULL ||
		(metric->role != TCO_ROLE_ACTIVITY && metric->role != TCO_ROLE_UTILIZATION))
		return failure;
	input.is_corrupt = true;
	return tco_prom_query(
		prom, tco_promql_corrupt(prom->options, metric, spacing, tco_metric_limit(metric)), steps,
		reader);
}

/* Fill a batch whose hours are in the survey.  After a failure, it must not be used. */
TcoFailure *
tco_prom_read(TcoProm *prom, const TcoSurvey *survey, TcoBatch *batch)
{
	TcoFailure *failure = NULL;

	for (int metric = 0; metric < list_length(prom->options->metrics); metric++)
	{
		for (int from = 0, to = 1;
			 from < batch->hour_count && failure == NULL && !batch->is_too_large; from = to++)
		{
			int spacing = wanted_spacing(survey, metric, batch->hours[from].start);

			while (to < batch->hour_count &&
				   wanted_spacing(survey, metric, batch->hours[to].start) == spacing)
				to++;
			if (spacing > 0)
				failure = read_metric(prom, batch, list_nth(prom->options->metrics, metric),
									  (TcoSteps){batch->hours[from].start + SECS_PER_MINUTE,
												 SECS_PER_MINUTE, (to - from) * MINS_PER_HOUR},
									  spacing);
		}
	}
	if (failure == NULL && batch->is_too_large)
		return tco_with_fix(
			tco_failure(TCO_TOO_LARGE, "an hour has too many GPUs or owners to hold in memory"),
			"Read fewer GPUs in each source with the option match.");
	return failure;
}
