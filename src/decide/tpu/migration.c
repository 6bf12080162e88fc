/*
 * migration.c
 *	  Moving work from one kind of chip to another: its rates, its price per token, its payback.
 */
#include "postgres.h"

#include "datatype/timestamp.h"

#include "types/price.h"
#include "util/check.h"
#include "util/record.h"

#define MILLION 1000000

/* The thresholds of should_use_tpu(). */
#define SMALL_MONTHLY_SPEND 10000
#define MANY_MONTHLY_TOKENS (500 * MILLION)
#define FEW_MONTHLY_TOKENS (50 * MILLION)

/* The amount of a price for one token, which is always a finite decimal. */
static Numeric
per_token(const TcoPrice *price, const char *name)
{
	return tco_mul(tco_price_per(price, TCO_1M_TOKENS, name).num, tco_ulp(6));
}

/* How many times a gain must come to make up an outlay for good; either may be negative. */
static Numeric
times_to_cover(Numeric outlay, Numeric gain)
{
	if (tco_sign(gain) >= 0 && tco_sign(outlay) <= 0)
		return tco_int(0);
	return tco_sign(gain) > 0 ? tco_quotient(outlay, gain) : tco_infinity();
}

/*
 * migration(monthly_tokens, months, from_price, to_price, from_setup, to_setup, to_monthly_upkeep)
 */
PG_FUNCTION_INFO_V1(tco_migration);
Datum
tco_migration(PG_FUNCTION_ARGS)
{
	Numeric tokens = TCO_GETARG_NUMBER(0, "monthly_tokens", TCO_NON_NEGATIVE);
	Numeric months = TCO_GETARG_NUMBER(1, "months", TCO_POSITIVE);
	Numeric from_price = per_token(TCO_GETARG_PRICE(2), "from_price");
	Numeric to_price = per_token(TCO_GETARG_PRICE(3), "to_price");
	Numeric from_setup = TCO_GETARG_NUMBER(4, "from_setup", TCO_NON_NEGATIVE);
	Numeric to_setup = TCO_GETARG_NUMBER(5, "to_setup", TCO_NON_NEGATIVE);
	Numeric upkeep = TCO_GETARG_NUMBER(6, "to_monthly_upkeep", TCO_NON_NEGATIVE);
	Numeric from_monthly = tco_mul(tokens, from_price);
	Numeric to_monthly = tco_add(tco_mul(tokens, to_price), upkeep);
	Numeric extra_setup = tco_sub(to_setup, from_setup);
	TcoField row[] = {
		tco_number(tco_trim(tco_add(from_setup, tco_mul(from_monthly, months)))),
		tco_number(tco_trim(tco_add(to_setup, tco_mul(to_monthly, months)))),
		tco_number(times_to_cover(extra_setup, tco_sub(from_monthly, to_monthly))),
		tco_number(times_to_cover(tco_add(extra_setup, tco_mul(upkeep, months)),
								  tco_mul(tco_sub(from_price, to_price), months))),
	};

	tco_check_currency(TCO_GETARG_PRICE(3)->currency, TCO_GETARG_PRICE(2)->currency,
					   "the two prices");
	return tco_record(fcinfo, row, lengthof(row));
}

/* The amount of a rate for an hour: of one chip, or of whatever a price per time is for. */
static TcoRatio
per_hour(const TcoPrice *rate, const char *name)
{
	return tco_price_per(rate, tco_units_convert(rate->unit, TCO_HOUR) ? TCO_HOUR : TCO_CHIP_HOUR,
						 name);
}

/* per_million_tokens(rate, tokens_per_second, utilization) */
PG_FUNCTION_INFO_V1(tco_per_million_tokens);
Datum
tco_per_million_tokens(PG_FUNCTION_ARGS)
{
	TcoPrice *rate = TCO_GETARG_PRICE(0);
	Numeric throughput = TCO_GETARG_NUMBER(1, "tokens_per_second", TCO_POSITIVE);
	Numeric utilization = TCO_GETARG_NUMBER(2, "utilization", TCO_UTILIZATION);
	Numeric hourly_tokens = tco_mul(tco_mul(throughput, utilization), tco_int(SECS_PER_HOUR));
	TcoRatio cost =
		tco_ratio_div(tco_ratio_mul(per_hour(rate, "rate"), tco_int(MILLION)), hourly_tokens);

	PG_RETURN_POINTER(tco_price_make(tco_ratio_result(cost), rate->currency, TCO_1M_TOKENS));
}

/* equal_throughput(from_rate, from_throughput, to_rate, to_throughput, from_chips) */
PG_FUNCTION_INFO_V1(tco_equal_throughput);
Datum
tco_equal_throughput(PG_FUNCTION_ARGS)
{
	Numeric from_rate = tco_price_per(TCO_GETARG_PRICE(0), TCO_CHIP_HOUR, "from_rate").num;
	Numeric from_speed = TCO_GETARG_NUMBER(1, "from_throughput", TCO_POSITIVE);
	Numeric to_rate = tco_price_per(TCO_GETARG_PRICE(2), TCO_CHIP_HOUR, "to_rate").num;
	Numeric to_speed = TCO_GETARG_NUMBER(3, "to_throughput", TCO_POSITIVE);
	Numeric from_chips = TCO_GETARG_NUMBER(4, "from_chips", TCO_POSITIVE);
	TcoRatio to_chips = tco_ratio(tco_mul(from_chips, from_speed), to_speed);
	Numeric from_cost = tco_mul(from_chips, from_rate);
	TcoRatio to_cost = tco_ratio_mul(to_chips, to_rate);
	TcoRatio saving = tco_ratio_sub(tco_ratio_of(from_cost), to_cost);
	int sign = tco_sign(saving.num);
	TcoField row[] = {
		tco_number(tco_ratio_result(to_chips)),
		tco_number(tco_trim(from_cost)),
		tco_number(tco_ratio_result(to_cost)),
		tco_number(tco_ratio_result(saving)),
		tco_text(sign > 0	? "to"
				 : sign < 0 ? "from"
							: "tie"),
		tco_number(tco_sign(to_rate) > 0 ? tco_quotient(from_cost, to_rate) : tco_infinity()),
		tco_text(TCO_GETARG_PRICE(0)->currency),
	};

	tco_check_currency(TCO_GETARG_PRICE(2)->currency, TCO_GETARG_PRICE(0)->currency,
					   "the two rates");
	return tco_record(fcinfo, row, lengthof(row));
}

/* The row of should_use_tpu(). */
static Datum
verdict_record(FunctionCallInfo fcinfo, const char *verdict, const char *reason)
{
	TcoField row[] = {
		tco_text(verdict),
		tco_text(
			psprintf("%s; this is a rule of thumb, so check it at your prices with tco.migration()",
					 reason))};

	return tco_record(fcinfo, row, lengthof(row));
}

/*
 * should_use_tpu(monthly_tokens, on_gcp, jax_team, pytorch_only, monthly_spend, latency_critical)
 */
PG_FUNCTION_INFO_V1(tco_should_use_tpu);
Datum
tco_should_use_tpu(PG_FUNCTION_ARGS)
{
	const int spend = 4;
	Numeric tokens;

	for (int i = 0; i < PG_NARGS(); i++)
	{
		if (PG_ARGISNULL(i) && i != spend)
			PG_RETURN_NULL();
	}
	tokens = TCO_GETARG_NUMBER(0, "monthly_tokens", TCO_NON_NEGATIVE);

	if (!PG_ARGISNULL(spend) && tco_cmp(TCO_GETARG_NUMBER(spend, "monthly_spend", TCO_NON_NEGATIVE),
										tco_int(SMALL_MONTHLY_SPEND)) < 0)
		return verdict_record(fcinfo, "gpu",
							  "under 10,000 a month of compute rarely repays a port");
	if (PG_GETARG_BOOL(5))
		return verdict_record(fcinfo, "gpu", "latency-critical serving favours GPUs");
	if (tco_cmp(tokens, tco_int(MANY_MONTHLY_TOKENS)) > 0 && PG_GETARG_BOOL(1) && PG_GETARG_BOOL(2))
		return verdict_record(fcinfo, "tpu",
							  "over 500M tokens a month, on Google Cloud, with a JAX team");
	if (tco_cmp(tokens, tco_int(FEW_MONTHLY_TOKENS)) < 0)
		return verdict_record(fcinfo, "gpu", "under 50M tokens a month rarely repays a port");
	if (PG_GETARG_BOOL(3))
		return verdict_record(fcinfo, "gpu",
							  "a PyTorch-only team would have to learn another stack");
	return verdict_record(fcinfo, "analyze", "neither volume nor skills settle it");
}
