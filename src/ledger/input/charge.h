/*
 * charge.h
 *	  The columns of tco_internal.charges(), with those of its last one in its place.
 */
#ifndef TCO_LEDGER_CHARGE_H
#define TCO_LEDGER_CHARGE_H

#define TCO_CHARGE_COLUMNS "zzttttttttjn(ttnbbnnbttnntnn)"

enum
{
	FROM_TIME,
	TO_TIME,
	SOURCE,
	PROVIDER,
	CURRENCY,
	PROJECT,
	REGION,
	SERVICE,
	ACCELERATOR,
	PLAN,
	TAGS,
	COST,
	ROLE,
	COMMITMENT,
	CHIP_HOURS,
	IS_ONE_TIME,
	IS_CORRECTION,
	METERED_COST,
	CREDITS,
	IS_SURCHARGE,
	CATEGORY,

	/* Two parts of a row may each be covered, by a commitment to chips or by a benefit. */
	BENEFIT,
	UNITS,
	COVERED_HOURS,
	SECOND_BENEFIT,
	SECOND_UNITS,
	SECOND_COVERED_HOURS,
	COLUMNS
};

#endif /* TCO_LEDGER_CHARGE_H */
