/*
 * cluster.c
 *	  Reading and checking a cluster's JSON.
 *
 * Stored clusters are read by this code on every use, so a release may add keys but must keep
 * accepting every document that an earlier one did.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "types/catalog.h"
#include "types/cluster.h"
#include "types/price_parse.h"
#include "util/document.h"
#include "util/isotime.h"

#define DEFAULT_CATEGORY "other"
#define MAX_MONTHS (TCO_MAX_LIFE_YEARS * MONTHS_PER_YEAR)

static const char *const cluster_keys[] = {"accelerator",
										   "count",
										   "currency",
										   "in_service",
										   "utilization",
										   "capex",
										   "opex",
										   "power",
										   "failures",
										   "maintenance_downtime",
										   "price_growth",
										   "resale_half_life",
										   "replace",
										   "lead_time",
										   "setup_cost",
										   "convention",
										   NULL};
static const char *const capex_keys[] = {
	"name",	  "category",	 "amount", "per_chip",		   "quantity", "life", "salvage",
	"method", "annual_rate", "fixed",  "resale_half_life", "replace",  NULL};
static const char *const opex_keys[] = {"name",			  "category", "price", "quantity",
										"share_of_capex", "fixed",	  NULL};
static const char *const power_keys[] = {"watts_per_chip", "idle_watts_per_chip", "pue",
										 "price",		   "price_growth",		  NULL};
static const char *const failure_keys[] = {"annual_rate", "replacement_cost", "repair_time", NULL};

/* Insist on exactly one of two keys. */
static void
require_one_of(TcoObject object, const char *first, const char *second, const char *hint)
{
	bool has_first = tco_object_get(object, first) != NULL;

	if (has_first == (tco_object_get(object, second) != NULL))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				has_first ? errmsg("%s has both \"%s\" and \"%s\"", object.path, first, second)
						  : errmsg("%s has neither \"%s\" nor \"%s\"", object.path, first, second),
				errhint("%s", hint));
}

/* The price under the key "price", in the cluster's currency, or NULL. */
static const TcoPrice *
read_price(TcoObject object, const TcoCluster *cluster)
{
	char *input = tco_object_text(object, "price", NULL);
	TcoPrice *price;

	if (input == NULL)
		return NULL;
	price = (TcoPrice *) DatumGetPointer(
		tco_server_input(tco_price_in, input, tco_object_path(object, "price"), NULL));
	if (strcmp(price->currency, cluster->currency) != 0)
		tco_reject(tco_object_path(object, "price"),
				   psprintf("in the cluster's currency, %s", cluster->currency), input,
				   "Convert the price, or set the cluster's \"currency\".");
	return price;
}

/* The whole months under a key. */
static int
read_months(TcoObject object, const char *key, int least, int fallback)
{
	char *input = tco_object_text(object, key, NULL);
	char *path;

	if (input == NULL)
		return fallback;
	path = tco_object_path(object, key);
	return tco_span_months(tco_interval_parse(input, path), path, least, MAX_MONTHS);
}

/* The yearly rise under the key "price_growth". */
static Numeric
read_growth(TcoObject object)
{
	Numeric growth = tco_object_number(object, "price_growth", TCO_ANY, NULL);

	return growth != NULL ? tco_check_growth(growth, tco_object_path(object, "price_growth"))
						  : tco_int(0);
}

/* Whether a line stays the same at any size, which one that is counted by the chip cannot. */
static bool
read_fixed(TcoObject object, bool by_the_chip)
{
	bool fixed = tco_object_bool(object, "fixed", false);

	if (fixed && by_the_chip)
		tco_reject(tco_object_path(object, "fixed"), "false for a cost per chip", "true",
				   "A fixed line costs the same however many chips there are.");
	return fixed;
}

/* Read one line of capex.  The defaults are those of the whole cluster. */
static TcoCapex
read_capex(TcoObject object, const TcoCluster *cluster, const TcoCapex *defaults)
{
	Numeric quantity = tco_object_number(object, "quantity", TCO_NON_NEGATIVE, tco_int(1));
	Numeric amount = tco_object_number(object, "amount", TCO_NON_NEGATIVE, NULL);
	char *method = tco_object_text(object, "method", "straight_line");
	char *life = tco_object_path(object, "life");
	TcoCapex line = {.name = tco_object_text(object, "name", object.path),
					 .category = tco_object_text(object, "category", DEFAULT_CATEGORY)};
	TcoAsset *asset = &line.asset;

	require_one_of(object, "amount", "per_chip",
				   "Give the cost of the line, or its cost for each chip.");
	line.fixed = read_fixed(object, amount == NULL);
	line.replace = tco_object_bool(object, "replace", defaults->replace);
	line.resale_half_life = read_months(object, "resale_half_life", 1, defaults->resale_half_life);
	if (amount == NULL)
		amount =
			tco_mul(tco_object_number(object, "per_chip", TCO_NON_NEGATIVE, NULL), cluster->count);
	tco_object_require(object, "life", "\"4 years\"");

	asset->cost = tco_check_number(tco_mul(amount, quantity), object.path, TCO_ANY);
	asset->salvage = tco_object_number(object, "salvage", TCO_NON_NEGATIVE, tco_int(0));
	asset->life = tco_life(tco_interval_parse(tco_object_text(object, "life", NULL), life), life);
	asset->method = tco_method(method, tco_object_path(object, "method"));
	asset->annual_rate = tco_object_number(object, "annual_rate", TCO_FRACTION, NULL);
	if (asset->annual_rate != NULL && asset->method != TCO_ANNUITY)
		tco_reject(tco_object_path(object, "method"), "annuity where there is an annual_rate",
				   method, "No other method counts the cost of capital.");
	tco_asset_check(asset, psprintf("%s.", object.path));
	return line;
}

/* Read one line of opex. */
static TcoOpex
read_opex(TcoObject object, const TcoCluster *cluster)
{
	TcoOpex line;

	require_one_of(object, "price", "share_of_capex",
				   "Give a price such as \"2000 USD/month\", or a yearly share such as 0.05.");
	line.name = tco_object_text(object, "name", object.path);
	line.category = tco_object_text(object, "category", DEFAULT_CATEGORY);
	line.price = read_price(object, cluster);
	line.quantity = tco_object_number(object, "quantity", TCO_NON_NEGATIVE, tco_int(1));
	line.share_of_capex = tco_object_number(object, "share_of_capex", TCO_FRACTION, NULL);
	line.fixed = read_fixed(object, line.price != NULL && line.price->unit == TCO_CHIP_HOUR);

	if (line.price != NULL && line.price->unit != TCO_CHIP_HOUR &&
		!tco_units_convert(line.price->unit, TCO_YEAR))
		tco_reject(tco_object_path(object, "price"), "per hour, day, month, year or chip-hour",
				   tco_price_text(line.price), "A price of energy belongs under \"power\".");
	return line;
}

/* Read the power object. */
static TcoPower *
read_power(TcoObject object, const TcoCluster *cluster)
{
	TcoPower *power = palloc(sizeof(TcoPower));

	tco_object_require(object, "watts_per_chip", "700");
	tco_object_require(object, "price", "\"0.08 USD/kWh\"");
	power->watts_per_chip = tco_object_number(object, "watts_per_chip", TCO_NON_NEGATIVE, NULL);
	power->pue = tco_object_number(object, "pue", TCO_ANY, tco_int(1));
	power->idle_watts_per_chip =
		tco_object_number(object, "idle_watts_per_chip", TCO_NON_NEGATIVE, NULL);
	power->price = read_price(object, cluster);
	power->price_growth = read_growth(object);

	(void) tco_price_per(power->price, TCO_KWH, "power.price");
	if (tco_cmp(power->pue, tco_int(1)) < 0 || tco_cmp(power->pue, tco_int(10)) > 0)
		tco_reject("power.pue", "from 1 to 10", tco_decimal_text(power->pue),
				   "PUE is the facility's power over the machines' power, such as 1.3.");
	if (power->idle_watts_per_chip != NULL &&
		tco_cmp(power->idle_watts_per_chip, power->watts_per_chip) > 0)
		tco_reject("power.idle_watts_per_chip", "at most watts_per_chip",
				   tco_decimal_text(power->idle_watts_per_chip),
				   "It is what a chip draws while it does no work.");
	return power;
}

/* Read the failures object. */
static TcoFailures *
read_failures(TcoObject object)
{
	TcoFailures *failures = palloc(sizeof(TcoFailures));
	const char *repair = "failures.repair_time";

	tco_object_require(object, "annual_rate", "0.03");
	tco_object_require(object, "replacement_cost", "30000, or 0 under warranty");
	failures->annual_rate = tco_object_number(object, "annual_rate", TCO_FRACTION, NULL);
	failures->replacement_cost =
		tco_object_number(object, "replacement_cost", TCO_NON_NEGATIVE, NULL);
	failures->repair_years = tco_span_years(
		tco_interval_parse(tco_object_text(object, "repair_time", "0"), repair), repair);
	return failures;
}

/* The share of all hours that is lost to failures. */
TcoRatio
tco_failure_downtime(const TcoCluster *cluster)
{
	if (cluster->failures == NULL)
		return tco_ratio_of(tco_int(0));
	return tco_ratio_mul(cluster->failures->repair_years, cluster->failures->annual_rate);
}

/* The share of all hours in which a chip is up, which is above 0. */
TcoRatio
tco_availability(const TcoCluster *cluster)
{
	return tco_ratio_sub(tco_ratio_of(tco_sub(tco_int(1), cluster->maintenance_downtime)),
						 tco_failure_downtime(cluster));
}

/* Read the factors that an estimate usually leaves out. */
static void
read_hidden_factors(TcoObject object, TcoCluster *cluster)
{
	JsonbValue *failures = tco_object_get(object, "failures");
	TcoRatio up;

	if (failures != NULL)
		cluster->failures = read_failures(tco_object_open(failures, "failures", failure_keys));
	cluster->maintenance_downtime =
		tco_object_number(object, "maintenance_downtime", TCO_FRACTION, tco_int(0));
	cluster->price_growth = read_growth(object);
	cluster->setup_cost = tco_object_number(object, "setup_cost", TCO_NON_NEGATIVE, tco_int(0));
	cluster->lead_months = read_months(object, "lead_time", 0, 0);

	up = tco_availability(cluster);
	if (tco_sign(up.num) <= 0)
		tco_reject("the share of hours that are down", "below 1",
				   tco_decimal_text(tco_sub(tco_int(1), tco_ratio_result(up))),
				   "Check maintenance_downtime and failures.repair_time.");
}

/* Whether the key "convention" asks for whole months, which every life must then be. */
static bool
read_convention(TcoObject object, const TcoCluster *cluster)
{
	static const char *const names[] = {"service_month", "whole_month", NULL};

	if (tco_check_choice(tco_object_text(object, "convention", names[0]), "convention", names) == 0)
		return false;
	for (int i = 0; i < cluster->capex_count; i++)
	{
		TcoLife life = cluster->capex[i].asset.life;

		if (life.in_days)
			tco_reject(psprintf("capex[%d].life", i), "whole months under convention whole_month",
					   psprintf("%d days", life.periods), "Write it as '4 years' or '42 months'.");
	}
	return true;
}

/* Open the objects of an optional array, and count them. */
static TcoObject *
open_lines(TcoObject parent, const char *key, const char *const *keys, int *count)
{
	JsonbValue *value = tco_object_get(parent, key);
	JsonbContainer *array =
		value != NULL ? tco_array_open(value, key, TCO_MAX_CLUSTER_LINES) : NULL;
	TcoObject *lines;

	*count = array != NULL ? (int) JsonContainerSize(array) : 0;
	lines = palloc(*count * sizeof(TcoObject));
	for (int i = 0; i < *count; i++)
		lines[i] = tco_object_open(getIthJsonbValueFromContainer(array, i),
								   psprintf("%s[%d]", key, i), keys);
	return lines;
}

/* Read and check a cluster.  The result points into the document. */
TcoCluster *
tco_cluster_read(Jsonb *document)
{
	TcoObject object = tco_object_open(tco_document_root(document), "", cluster_keys);
	TcoCluster *cluster = palloc0(sizeof(TcoCluster));
	char *in_service = tco_object_text(object, "in_service", NULL);
	JsonbValue *power = tco_object_get(object, "power");
	TcoCapex defaults = {.replace = tco_object_bool(object, "replace", false),
						 .resale_half_life = read_months(object, "resale_half_life", 1, 0)};
	TcoObject *lines;

	tco_object_require(object, "accelerator", "\"h100\"");
	tco_object_require(object, "count", "1000");
	cluster->accelerator = tco_object_text(object, "accelerator", NULL);
	tco_check_name(cluster->accelerator, "accelerator");
	cluster->count = tco_object_number(object, "count", TCO_COUNT, NULL);
	cluster->currency = tco_currency_parse(tco_object_text(object, "currency", "USD"), "currency");
	cluster->utilization = tco_object_number(object, "utilization", TCO_UTILIZATION, NULL);
	cluster->has_in_service = in_service != NULL;
	if (in_service != NULL)
		cluster->in_service = tco_date_parse(in_service, "in_service");

	lines = open_lines(object, "capex", capex_keys, &cluster->capex_count);
	cluster->capex = palloc(cluster->capex_count * sizeof(TcoCapex));
	for (int i = 0; i < cluster->capex_count; i++)
		cluster->capex[i] = read_capex(lines[i], cluster, &defaults);
	cluster->in_whole_months = read_convention(object, cluster);

	lines = open_lines(object, "opex", opex_keys, &cluster->opex_count);
	cluster->opex = palloc(cluster->opex_count * sizeof(TcoOpex));
	for (int i = 0; i < cluster->opex_count; i++)
		cluster->opex[i] = read_opex(lines[i], cluster);

	if (power != NULL)
		cluster->power = read_power(tco_object_open(power, "power", power_keys), cluster);
	read_hidden_factors(object, cluster);
	return cluster;
}
