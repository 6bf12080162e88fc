/*
 * breakeven.c
 *	  When an outlay has paid for itself.  A breakeven that never comes is infinity.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "decide/cash/flows.h"
#include "util/check.h"

/* breakeven_months(upfront, monthly_saving) */
PG_FUNCTION_INFO_V1(tco_breakeven_months);
Datum
tco_breakeven_months(PG_FUNCTION_ARGS)
{
	Numeric upfront = TCO_GETARG_NUMBER(0, "upfront", TCO_NON_NEGATIVE);
	Numeric saving = TCO_GETARG_NUMBER(1, "monthly_saving", TCO_ANY);

	if (tco_sign(saving) > 0)
		PG_RETURN_NUMERIC(tco_quotient(upfront, saving));

	/* Having spent nothing and losing nothing is even from the start. */
	PG_RETURN_NUMERIC(tco_sign(saving) == 0 && tco_sign(upfront) == 0 ? tco_int(0)
																	  : tco_infinity());
}

/* Final of breakeven_agg: the date from which the running total stays at or above 0. */
PG_FUNCTION_INFO_V1(tco_breakeven_final);
Datum
tco_breakeven_final(PG_FUNCTION_ARGS)
{
	int count;
	TcoFlow *flows = tco_flows_in_order((TcoFlows *) PG_GETARG_POINTER(0), &count);
	Numeric total = tco_int(0);
	DateADT even_since = DATEVAL_NOEND;

	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		total = tco_add(total, flows[i].amount);
		even_since = tco_sign(total) < 0 ? DATEVAL_NOEND : Min(even_since, flows[i].date);
	}
	PG_RETURN_DATEADT(even_since);
}
