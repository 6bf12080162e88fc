/*
 * calendar.c
 *	  Service months.
 *
 * Month k starts k months after in_service, on the same day of the month or, where that month is
 * shorter, on its last day.  Each start is counted from in_service itself, so a life that begins
 * on January 31 has months from February 28 and again from March 31.
 */
#include "postgres.h"

#include "utils/datetime.h"

#include "cost/amortize.h"
#include "util/check.h"
#include "util/isotime.h"

/* 0001-01-01 and 10000-01-01. */
#define FIRST_DATE (-730119)
#define END_DATE 2921940

/* A date as a count of months from year 0, and a day of the month. */
typedef struct MonthDay
{
	int month;
	int day;
} MonthDay;

/* Split a date from the year 1 on. */
static inline MonthDay
split_date(DateADT date)
{
	int year;
	int month;
	int day;

	j2date(date + POSTGRES_EPOCH_JDATE, &year, &month, &day);
	return (MonthDay){year * MONTHS_PER_YEAR + month - 1, day};
}

/* The same, for a date that row after row repeats.  Each of a period's ends has a slot. */
static inline MonthDay
split_repeated_date(DateADT date, int slot)
{
	static DateADT dates[2] = {DATEVAL_NOBEGIN, DATEVAL_NOBEGIN};
	static MonthDay splits[2];

	if (unlikely(dates[slot] != date))
	{
		splits[slot] = split_date(date);
		dates[slot] = date;
	}
	return splits[slot];
}

/* The length of a month. */
static inline int
month_days(uint32 month)
{
	uint32 year = month / MONTHS_PER_YEAR;

	return month % MONTHS_PER_YEAR == 1 ? day_tab[isleap(year)][1]
										: day_tab[0][month % MONTHS_PER_YEAR];
}

/* Return a start of service from which any life stays inside the calendar. */
DateADT
tco_check_in_service(DateADT in_service)
{
	if (unlikely(in_service < FIRST_DATE || in_service >= END_DATE))
		tco_reject("in_service", "in the years 1 to 9999",
				   tco_date_text(tco_check_date(in_service, "in_service")), "Check its year.");
	return in_service;
}

/* Refuse a period that is infinite or runs backwards. */
void
tco_check_period(DateADT from_date, DateADT to_date)
{
	if (likely(from_date <= to_date && !DATE_IS_NOBEGIN(from_date) && !DATE_IS_NOEND(to_date)))
		return;
	tco_check_date(from_date, "from_date");
	tco_check_date(to_date, "to_date");
	tco_reject("to_date", psprintf("on or after from_date (%s)", tco_date_text(from_date)),
			   tco_date_text(to_date),
			   "A period runs from from_date up to, but not including, to_date.");
}

/* The start of the service month that many months after a checked in_service. */
DateADT
tco_add_months(DateADT date, int months)
{
	MonthDay start = split_date(date);
	int month = start.month + months;

	return date2j(month / MONTHS_PER_YEAR, month % MONTHS_PER_YEAR + 1,
				  Min(start.day, month_days(month))) -
		   POSTGRES_EPOCH_JDATE;
}

/* The first day after a life. */
DateADT
tco_life_end(DateADT in_service, TcoLife life)
{
	return life.in_days ? in_service + life.periods : tco_add_months(in_service, life.periods);
}

/* The age when a date begins.  "start" is in_service, split. */
static pg_attribute_always_inline TcoAge
age_on(DateADT in_service, MonthDay start, TcoLife life, DateADT date, int slot)
{
	MonthDay now;
	int month;
	int days;
	int first_day;

	if (date <= in_service)
		return (TcoAge){0, 0, 1};
	if (life.in_days)
		return (TcoAge){(int) Min((int64) date - in_service, life.periods), 0, 1};

	/* Find the calendar month in which the current service month began. */
	now = split_repeated_date(date, slot);
	month = now.month - (now.day < Min(start.day, month_days(now.month)));
	if (month - start.month >= life.periods)
		return (TcoAge){life.periods, 0, 1};

	days = month_days(month);
	first_day = Min(start.day, days);
	return (TcoAge){
		.periods = month - start.month,
		.days = now.day - first_day + (month < now.month) * days,
		.period_days = days - first_day + Min(start.day, month_days(month + 1)),
	};
}

/* How much of a life has passed when each of a period's two dates begins. */
TcoAges
tco_ages(DateADT in_service, TcoLife life, DateADT from_date, DateADT to_date)
{
	MonthDay start = split_date(in_service);

	return (TcoAges){age_on(in_service, start, life, from_date, 0),
					 age_on(in_service, start, life, to_date, 1)};
}

/* How much of a life has passed when a date begins. */
TcoAge
tco_age(DateADT in_service, TcoLife life, DateADT date)
{
	return age_on(in_service, split_date(in_service), life, date, 0);
}

/*
 * The same by calendar months, for a life in months.  The month of in_service is a whole period,
 * which passes in the days that it has left.
 */
TcoAge
tco_whole_month_age(DateADT in_service, TcoLife life, DateADT date)
{
	int days_before = split_date(in_service).day - 1;
	TcoAge age;

	if (date <= in_service)
		return (TcoAge){0, 0, 1};
	age = tco_age(in_service - days_before, life, date);
	if (age.periods == 0)
		return (TcoAge){0, age.days - days_before, age.period_days - days_before};
	return age;
}
