/*
 * purchase.c
 *	  What is paid for an owned cluster, and when.
 *
 * Capex and set-up are paid in month 0, and service starts after the lead time.  Whatever is owned
 * at the end of the horizon is sold then.  A cluster that is already in service has its age as a
 * negative lead time.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgrprotos.h"

#include "cost/amortize.h"
#include "cost/ownership.h"
#include "decide/model/purchase.h"

/* A line of capex. */
typedef struct PurchasedAsset
{
	const TcoCapex *line;
	TcoFixed cost;
	TcoFixed salvage;
	TcoFixed keeps; /* the share of its resale value that lasts a month */
	int life;		/* in months, rounded up */
} PurchasedAsset;

/* A line of opex, or the part of one that is fixed, or the part that is not. */
typedef struct RunningLine
{
	const char *name;
	TcoFixed monthly;
	bool fixed;
	bool follows_capex;
} RunningLine;

/* Return a whole number of chips that is within the limit. */
int32
tco_check_chips(Numeric chips, const char *name)
{
	if (tco_cmp(chips, tco_int(TCO_MAX_CHIPS)) > 0)
		tco_reject(name, "at most " CppAsString2(TCO_MAX_CHIPS), tco_decimal_text(chips),
				   "It is a number of chips.");
	return DatumGetInt32(DirectFunctionCall1(numeric_int4, NumericGetDatum(chips)));
}

/* Prepare a line of capex. */
static PurchasedAsset
prepare_asset(const TcoCapex *line)
{
	TcoLife life = line->asset.life;
	PurchasedAsset asset = {line, tco_fixed(line->asset.cost, line->name),
							tco_fixed(line->asset.salvage, line->name), 0, life.periods};

	if (life.in_days)
		asset.life = (life.periods * MONTHS_PER_YEAR + TCO_DAYS_PER_YEAR - 1) / TCO_DAYS_PER_YEAR;
	if (line->resale_half_life > 0)
	{
		Numeric exponent =
			tco_div(tco_int(-1), tco_int(line->resale_half_life), 2 * TCO_FIXED_PLACES);
		Datum keeps = DirectFunctionCall2(numeric_power, NumericGetDatum(tco_int(2)),
										  NumericGetDatum(exponent));

		asset.keeps = tco_fixed(DatumGetNumeric(keeps), line->name);
	}
	return asset;
}

/* Append a line of opex, where a share of capex is a share of the given part of it. */
static void
add_running(TcoPurchase *purchase, const TcoOpex *opex, Numeric capex, bool fixed)
{
	Numeric hours = tco_mul(purchase->cluster->count, tco_int(TCO_HOURS_PER_YEAR));
	TcoRatio monthly = tco_ratio_div(tco_yearly_opex(opex, capex, hours), tco_int(MONTHS_PER_YEAR));

	purchase->running[purchase->running_count++] =
		(RunningLine){opex->name, tco_fixed_ratio(monthly, opex->name), fixed || opex->fixed,
					  opex->price == NULL};
}

/* Prepare the lines of capex and opex. */
static void
prepare_lines(TcoPurchase *purchase)
{
	const TcoCluster *cluster = purchase->cluster;
	Numeric sized_capex = tco_int(0);
	Numeric fixed_capex = tco_int(0);

	purchase->assets = palloc(cluster->capex_count * sizeof(PurchasedAsset));
	for (int i = 0; i < cluster->capex_count; i++)
	{
		const TcoCapex *line = &cluster->capex[i];
		Numeric *total = line->fixed ? &fixed_capex : &sized_capex;

		CHECK_FOR_INTERRUPTS();
		purchase->assets[i] = prepare_asset(line);
		purchase->has_resale |= line->resale_half_life > 0 || purchase->assets[i].salvage > 0;
		*total = tco_add(*total, line->asset.cost);
	}

	purchase->running = palloc(2 * cluster->opex_count * sizeof(RunningLine));
	for (int i = 0; i < cluster->opex_count; i++)
	{
		add_running(purchase, &cluster->opex[i], sized_capex, false);
		if (cluster->opex[i].price == NULL)
			add_running(purchase, &cluster->opex[i], fixed_capex, true);
	}
}

/* Make a cluster ready for scenarios over a checked horizon. */
TcoPurchase *
tco_purchase(const TcoCluster *cluster, int months)
{
	TcoPurchase *purchase = palloc(sizeof(TcoPurchase));
	const TcoPower *power = cluster->power;

	*purchase = (TcoPurchase){.cluster = cluster,
							  .months = months,
							  .chips = tco_check_chips(cluster->count, "count"),
							  .outlay_capacity = 16};
	purchase->outlays = palloc(purchase->outlay_capacity * sizeof(TcoOutlay));
	prepare_lines(purchase);

	if (cluster->failures != NULL)
	{
		purchase->failure_cost =
			tco_fixed(cluster->failures->replacement_cost, "failures.replacement_cost");
		purchase->repair_years =
			tco_fixed_ratio(cluster->failures->repair_years, "failures.repair_time");
	}
	if (power != NULL)
	{
		purchase->busy_kwh = tco_fixed(tco_kwh_per_hour(power, power->watts_per_chip), "power");
		purchase->idle_kwh =
			power->idle_watts_per_chip == NULL
				? purchase->busy_kwh
				: tco_fixed(tco_kwh_per_hour(power, power->idle_watts_per_chip), "power");
	}
	return purchase;
}

/* Does the cost of a purchase depend on an assumption that describes a cluster? */
bool
tco_purchase_assumes(const TcoPurchase *purchase, TcoAssumption assumption)
{
	const TcoCluster *cluster = purchase->cluster;

	switch (assumption)
	{
		case TCO_CAPEX_FACTOR:
			return cluster->capex_count > 0;
		case TCO_OPEX_FACTOR:
			return cluster->opex_count > 0;
		case TCO_RESALE_FACTOR:
			return purchase->has_resale;
		case TCO_POWER_PRICE:
		case TCO_POWER_GROWTH:
			return cluster->power != NULL;
		case TCO_FAILURE_RATE:
			return cluster->failures != NULL;
		case TCO_SETUP_COST:
		case TCO_PRICE_GROWTH:
		case TCO_MAINTENANCE_DOWNTIME:
		case TCO_LEAD_MONTHS:
			return true;
		default:
			return false;
	}
}

/* Why a purchase has no price, or NULL. */
const char *
tco_purchase_unpriced(const TcoPurchase *purchase)
{
	const TcoCluster *cluster = purchase->cluster;

	if (cluster->capex_count == 0 && cluster->opex_count == 0 && cluster->power == NULL)
		return "the cluster has no capex, opex or power, so the price of owning is missing";
	return NULL;
}

/* Append an outlay, unless it is nothing. */
static void
pay(TcoPurchase *purchase, TcoOutlay outlay)
{
	if (outlay.amount == 0 || outlay.first_month > outlay.last_month)
		return;
	if (purchase->outlay_count == purchase->outlay_capacity)
	{
		purchase->outlay_capacity *= 2;
		purchase->outlays =
			repalloc(purchase->outlays, purchase->outlay_capacity * sizeof(TcoOutlay));
	}
	purchase->outlays[purchase->outlay_count++] = outlay;
}

/* Append one payment for an asset. */
static void
pay_once(TcoPurchase *purchase, const PurchasedAsset *asset, const char *kind, int month,
		 TcoFixed amount)
{
	pay(purchase, (TcoOutlay){kind, asset->line->name, month, month, amount, asset->line->fixed});
}

/* What capex costs at the end of a month, against the cluster's figures. */
static TcoFixed
price_level(const TcoScenario *scenario, int month)
{
	return tco_fixed_mul(scenario->value[TCO_CAPEX_FACTOR],
						 tco_grown(scenario, TCO_PRICE_GROWTH, month / MONTHS_PER_YEAR));
}

/* What an asset that was bought at a price level sells for, at an age in months. */
static TcoFixed
resale_of(const PurchasedAsset *asset, const TcoScenario *scenario, TcoFixed level, int age)
{
	TcoFixed worth =
		asset->keeps > 0 ? tco_fixed_mul(asset->cost, tco_fixed_power(asset->keeps, age)) : 0;
	TcoFixed factor = tco_fixed_mul(level, scenario->value[TCO_RESALE_FACTOR]);

	return tco_fixed_mul(Max(worth, asset->salvage), factor);
}

/* The age in months of an asset, or of its last replacement, after some months of service. */
static int
age_after(const PurchasedAsset *asset, int served)
{
	return asset->line->replace && served > 0 ? (served - 1) % asset->life + 1 : served;
}

/* What an asset, or its last replacement, sells for at the end of a month. */
static TcoFixed
resale_at(const PurchasedAsset *asset, const TcoScenario *scenario, int lead, int month)
{
	int age = age_after(asset, month - lead);
	int bought = age < month - lead ? Max(month - age, 0) : 0;

	return resale_of(asset, scenario, price_level(scenario, bought), age);
}

/* Append a sale and a new purchase for each life of an asset that ends within the horizon. */
static void
add_replacements(TcoPurchase *purchase, const PurchasedAsset *asset, const TcoScenario *scenario,
				 int lead)
{
	int first = lead > 0 ? lead + asset->life : asset->life - age_after(asset, -lead);

	CHECK_FOR_INTERRUPTS();
	for (int m = first; asset->line->replace && m < purchase->months; m += asset->life)
	{
		pay_once(purchase, asset, "resale", m, -resale_at(asset, scenario, lead, m));
		pay_once(purchase, asset, "replacement", m,
				 tco_fixed_mul(asset->cost, price_level(scenario, m)));
	}
}

/* Append the purchases and sales of an asset. */
static void
add_asset(TcoPurchase *purchase, const PurchasedAsset *asset, const TcoScenario *scenario, int lead)
{
	int last = purchase->months;

	pay_once(purchase, asset, "capex", 0, tco_fixed_mul(asset->cost, price_level(scenario, 0)));
	add_replacements(purchase, asset, scenario, lead);
	pay_once(purchase, asset, "resale", last, -resale_at(asset, scenario, lead, last));
}

/* Append, for each year of service, what a monthly amount has risen by. */
static void
add_rises(TcoPurchase *purchase, const TcoScenario *scenario, TcoAssumption growth, TcoOutlay base)
{
	for (int year = 1; year <= tco_year_of(purchase->months); year++)
	{
		TcoOutlay rise = base;

		rise.first_month = Max(base.first_month, year * MONTHS_PER_YEAR + 1);
		rise.last_month = Min(base.last_month, (year + 1) * MONTHS_PER_YEAR);
		rise.amount = tco_fixed_mul(base.amount, tco_grown(scenario, growth, year) - TCO_ONE);
		pay(purchase, rise);
	}
}

/* Append opex and failed chips, and the rise of their prices. */
static void
add_running_costs(TcoPurchase *purchase, const TcoScenario *scenario, int first)
{
	const TcoFixed *assumed = scenario->value;
	int last = purchase->months;
	TcoFixed failures =
		tco_fixed_scale(tco_fixed_mul(purchase->failure_cost, assumed[TCO_FAILURE_RATE]),
						purchase->chips, MONTHS_PER_YEAR);
	TcoOutlay sized = {"price_growth", "other prices", first, last, failures, false};
	TcoOutlay fixed = {"price_growth", "other prices", first, last, 0, true};

	for (int i = 0; i < purchase->running_count; i++)
	{
		const RunningLine *line = &purchase->running[i];
		TcoFixed amount = tco_fixed_mul(line->monthly, assumed[TCO_OPEX_FACTOR]);

		if (line->follows_capex)
			amount = tco_fixed_mul(amount, assumed[TCO_CAPEX_FACTOR]);
		pay(purchase, (TcoOutlay){"opex", line->name, first, last, amount, line->fixed});
		(line->fixed ? &fixed : &sized)->amount += amount;
	}
	pay(purchase, (TcoOutlay){"failures", "failed chips", first, last, failures, false});
	add_rises(purchase, scenario, TCO_PRICE_GROWTH, sized);
	add_rises(purchase, scenario, TCO_PRICE_GROWTH, fixed);
}

/* Append power, and the rise of its price. */
static void
add_power(TcoPurchase *purchase, const TcoScenario *scenario, int first, TcoFixed used_hours)
{
	TcoFixed price = scenario->value[TCO_POWER_PRICE];
	TcoFixed hours = TCO_ONE * TCO_HOURS_PER_MONTH * purchase->chips;
	TcoFixed busy_hours =
		purchase->cluster->power->idle_watts_per_chip != NULL ? used_hours : hours;
	TcoFixed busy = tco_fixed_mul(tco_fixed_mul(busy_hours, purchase->busy_kwh), price);
	TcoFixed idle = tco_fixed_mul(tco_fixed_mul(hours - busy_hours, purchase->idle_kwh), price);
	int last = purchase->months;

	pay(purchase, (TcoOutlay){"power", "power", first, last, busy, false});
	pay(purchase, (TcoOutlay){"power", "idle power", first, last, idle, false});
	add_rises(purchase, scenario, TCO_POWER_GROWTH,
			  (TcoOutlay){"price_growth", "power price", first, last, busy + idle, false});
}

/* Work out all outlays, for a lead time within the horizon and the chip-hours used in a month. */
void
tco_purchase_outlays(TcoPurchase *purchase, const TcoScenario *scenario, int lead,
					 TcoFixed used_hours)
{
	purchase->outlay_count = 0;
	pay(purchase, (TcoOutlay){"setup", "set-up", 0, 0, scenario->value[TCO_SETUP_COST], true});
	add_running_costs(purchase, scenario, lead + 1);
	if (purchase->cluster->power != NULL)
		add_power(purchase, scenario, lead + 1, used_hours);
	for (int i = 0; i < purchase->cluster->capex_count; i++)
		add_asset(purchase, &purchase->assets[i], scenario, lead);
}

/* Work out what is left to pay, at idle draw and before the last sale, at an age in months. */
void
tco_purchase_remaining_outlays(TcoPurchase *purchase, const TcoScenario *scenario, int age)
{
	purchase->outlay_count = 0;
	add_running_costs(purchase, scenario, 1);
	if (purchase->cluster->power != NULL)
		add_power(purchase, scenario, 1, 0);
	for (int i = 0; i < purchase->cluster->capex_count; i++)
		add_replacements(purchase, &purchase->assets[i], scenario, -age);
}

/* What a cluster that has an age in month 0 sells for at the end of a month. */
TcoFixed
tco_purchase_resale(const TcoPurchase *purchase, const TcoScenario *scenario, int age, int month)
{
	TcoFixed total = 0;

	CHECK_FOR_INTERRUPTS();
	for (int i = 0; i < purchase->cluster->capex_count; i++)
		total = tco_fixed_add(total, resale_at(&purchase->assets[i], scenario, -age, month));
	return total;
}

/* The share of all hours that is lost to failures. */
TcoFixed
tco_purchase_failure_downtime(const TcoPurchase *purchase, const TcoScenario *scenario)
{
	return tco_fixed_mul(scenario->value[TCO_FAILURE_RATE], purchase->repair_years);
}

/* The age at the end of the horizon, in months, of an asset or of its last replacement. */
static int
final_age(const TcoPurchase *purchase, const PurchasedAsset *asset, int lead)
{
	return age_after(asset, purchase->months - lead);
}

/* What is not yet written off at the end of the horizon, before the sale. */
TcoFixed
tco_purchase_book_value(const TcoPurchase *purchase, const TcoScenario *scenario, int lead)
{
	TcoFixed total = 0;

	for (int i = 0; i < purchase->cluster->capex_count; i++)
	{
		const PurchasedAsset *asset = &purchase->assets[i];
		TcoAmortization plan = tco_amortization(&asset->line->asset);
		TcoLife life = plan.asset.life;
		int months = final_age(purchase, asset, lead);
		bool renewed = months < purchase->months - lead;
		int periods = months * tco_periods_per_year(life) / MONTHS_PER_YEAR;
		TcoRatio gone = tco_depreciated(&plan, (TcoAge){Min(periods, life.periods), 0, 1});

		CHECK_FOR_INTERRUPTS();
		total += tco_fixed_mul(asset->cost - tco_fixed_ratio(gone, asset->line->name),
							   price_level(scenario, renewed ? purchase->months - months : 0));
	}
	return total;
}

/* A warning if some asset serves beyond its life without being replaced, or else NULL. */
const char *
tco_purchase_outlived(const TcoPurchase *purchase, int lead)
{
	for (int i = 0; i < purchase->cluster->capex_count; i++)
	{
		const PurchasedAsset *asset = &purchase->assets[i];
		int beyond = purchase->months - lead - asset->life;

		if (beyond > 0 && !asset->line->replace)
			return psprintf("\"%s\" serves %d months beyond its life and is not replaced",
							asset->line->name, beyond);
	}
	return NULL;
}

/* A warning of the asset that loses most by selling for its salvage with life left, or NULL. */
const char *
tco_purchase_sold_early(const TcoPurchase *purchase, int lead)
{
	const PurchasedAsset *worst = NULL;
	TcoFixed most = 0;

	for (int i = 0; i < purchase->cluster->capex_count; i++)
	{
		const PurchasedAsset *asset = &purchase->assets[i];
		int left = Max(asset->life - final_age(purchase, asset, lead), 0);
		TcoFixed lost = tco_fixed_scale(asset->cost - asset->salvage, left, asset->life);

		if (asset->line->resale_half_life == 0 && lost > most)
		{
			worst = asset;
			most = lost;
		}
	}
	if (worst == NULL)
		return NULL;
	return psprintf("\"%s\" has %d months of life left at the end, but without a resale_half_life "
					"it sells for its salvage",
					worst->line->name, worst->life - final_age(purchase, worst, lead));
}
