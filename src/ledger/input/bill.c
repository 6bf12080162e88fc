/*
 * bill.c
 *	  Reading a day of the bills: each row's part of that day, added up by kind and owner.
 *
 * A charge for accelerators is spread over the hours of its period.  Any other charge counts on the
 * day on which it starts, unless it is for more than a day.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "ledger/input/bill.h"
#include "ledger/input/charge.h"
#include "ledger/teams.h"

static const TcoScan charges = {"SELECT * FROM tco_internal.charges($1, $2, $3)", "zzt",
								TCO_CHARGE_COLUMNS};

/* In the order of TcoRole, after usage, which is NULL. */
static const char *const role_names[] = {"covered", "amortized", "unused", "fee", "prepaid"};

typedef struct Sums
{
	TcoFineSum cost;
	TcoFineSum hours;
} Sums;

/* Rows of one key.  Sums has the day's; or for hourly rows, those that lie within each hour. */
typedef struct Group
{
	TcoBilled billed;
	Sums *sums;
} Group;

/* Hourly rows of one key that share a period of several hours. */
typedef struct Stretch
{
	Group *group;
	TcoPeriod period;
	Sums sums;
} Stretch;

typedef struct Reader
{
	TcoDay *day;
	TcoMap *groups;
	TcoMap *stretches;
	List *invoice_sources; /* those whose every row is a commitment's */
	const TcoName *roles[lengthof(role_names)];
	const TcoName **last; /* for each column; the readers of one scan share it */
	Jsonb *tags;		  /* room for a copy with a four-byte header */
} Reader;

/* The readers of consecutive days. */
typedef struct Readers
{
	int count;
	Reader *each;
} Readers;

/* A text column.  Neighbouring rows mostly agree, so the last row's value is tried first. */
static inline const TcoName *
name_in(Reader *reader, const TcoRow *row, int column)
{
	const char *value = DatumGetPointer(row->tts_values[column]);
	const TcoName *last = reader->last[column];

	if (!tco_row_has(row, column))
		return NULL;
	if (last != NULL && VARATT_IS_SHORT(value) && !VARATT_IS_EXTERNAL(value) &&
		VARSIZE_SHORT(value) - VARHDRSZ_SHORT == last->length &&
		memcmp(VARDATA_SHORT(value), last->text, last->length) == 0)
		return last;
	return reader->last[column] = tco_row_name(row, column, reader->day->estate->names);
}

/* A numeric column as a sum; 0 if it is NULL. */
static inline TcoFineSum
number_in(const TcoRow *row, int column)
{
	return tco_row_has(row, column) ? tco_fine_of(row->tts_values[column]) : (TcoFineSum){0};
}

/* The role of a row. */
static TcoRole
role_of(Reader *reader, const TcoRow *row)
{
	const TcoName *role = name_in(reader, row, ROLE);

	for (int i = 0; role != NULL && i < (int) lengthof(role_names); i++)
	{
		if (role == reader->roles[i])
			return TCO_ROLE_COVERED + i;
	}
	return TCO_ROLE_USAGE;
}

/*
 * Does a cloud cluster's plan take in a row's?  Commitments cover chips that are rented on demand.
 */
static bool
plan_matches(const TcoWords *words, const TcoName *wanted, const TcoName *plan)
{
	return wanted == NULL || wanted == plan ||
		   (wanted == words->on_demand && plan == words->committed);
}

/* The cloud cluster whose conditions the row at hand meets, or NULL. */
static const TcoCloudCluster *
cloud_cluster_of(const TcoDay *day, const TcoBilledKey *key)
{
	ListCell *cell;

	if (key->role >= TCO_ROLE_UNUSED)
		return NULL;
	foreach (cell, day->estate->cloud_clusters)
	{
		const TcoCloudCluster *cloud = lfirst(cell);

		if ((cloud->provider == NULL || cloud->provider == key->provider) &&
			(cloud->project == NULL || cloud->project == key->project) &&
			(cloud->region == NULL || cloud->region == key->region) &&
			(cloud->accelerator == NULL || cloud->accelerator == key->accelerator) &&
			plan_matches(&day->estate->words, cloud->plan, key->plan) &&
			(cloud->label == NULL || tco_tags_include(&day->matcher->tags, cloud->label,
													  cloud->value, day->matcher->prefixed)))
			return cloud;
	}
	return NULL;
}

/* Fill in the key of a row.  What only the hourly ledger needs is left out of other rows' keys. */
static void
read_key(Reader *reader, const TcoRow *row, const TcoOrigin *origin, TcoBilledKey *key)
{
	key->provider = origin->provider;
	key->source = origin->source;
	key->service = origin->service;
	key->project = origin->project;
	key->currency = name_in(reader, row, CURRENCY);
	key->role = role_of(reader, row);
	key->commitment = name_in(reader, row, COMMITMENT);
	key->accelerator = name_in(reader, row, ACCELERATOR);
	key->pace = key->is_long					 ? TCO_PACE_SCHEDULED
				: tco_row_bool(row, IS_ONE_TIME) ? TCO_PACE_ONCE
												 : TCO_PACE_USAGE;
	key->is_hourly = key->accelerator != NULL || key->role == TCO_ROLE_UNUSED ||
					 (reader->invoice_sources != NIL &&
					  list_member_ptr(reader->invoice_sources, origin->source));
	if (!key->is_hourly)
	{
		key->category = name_in(reader, row, CATEGORY);
		return;
	}
	key->region = tco_name_lower(name_in(reader, row, REGION));
	key->plan = name_in(reader, row, PLAN);
	key->is_metered = tco_row_has(row, METERED_COST);
	key->is_surcharge = tco_row_bool(row, IS_SURCHARGE);
	if (key->accelerator == NULL)
		return;
	key->cloud = cloud_cluster_of(reader->day, key);
	key->model = tco_tag_value(&reader->day->matcher->tags, reader->day->estate->words.model,
							   reader->day->matcher->prefixed);
}

/* The group for a key. */
static Group *
group_for(Reader *reader, const TcoBilledKey *key)
{
	TcoFacts *facts = &reader->day->facts;
	bool is_new;
	Group *group = tco_map_enter(reader->groups, key, &is_new);

	if (!is_new)
		return group;
	group->sums = palloc0((key->is_hourly ? TCO_HOURS : 1) * sizeof(Sums));
	if (key->accelerator != NULL)
	{
		tco_note(facts, tco_fact(TCO_FACT_BILLED, NULL, NULL));
		tco_note(facts, tco_fact(TCO_FACT_BILLED, key->accelerator, NULL));
	}
	if (key->role >= TCO_ROLE_UNUSED)
		tco_note(facts, tco_fact(TCO_FACT_FEE, NULL, NULL));
	return group;
}

/* The part of an amount for some of its period.  The parts for all days add up to it. */
static TcoFineSum
part_in(TcoFineSum sum, TcoPeriod whole, TcoPeriod part)
{
	TcoSplit split = tco_split(tco_fine_total(sum), tco_weight(whole.to - whole.from));

	tco_split_next(&split, tco_weight(part.from - whole.from));
	return (TcoFineSum){.rest = tco_split_next(&split, tco_weight(part.to - part.from))};
}

/* Is a sum of one number above 0? */
static inline bool
is_positive(TcoFineSum number)
{
	return number.fine > 0 || tco_exceeds(number.rest, 0);
}

/* Add what a row has for some hours of the day. */
static void
add_to_hours(Reader *reader, Group *group, TcoPeriod part, Sums sums, bool is_charge)
{
	int first = (int) ((part.from - reader->day->period.from) / USECS_PER_HOUR);
	int last = (int) ((part.to - 1 - reader->day->period.from) / USECS_PER_HOUR);
	Sums *target = &group->sums[first];

	if (first < last)
		target =
			&((Stretch *) tco_map_enter(reader->stretches, &(Stretch){group, part}, NULL))->sums;
	tco_fine_add(&target->cost, sums.cost);
	tco_fine_add(&target->hours, sums.hours);
	if (is_charge)
		group->billed.charged |= TCO_HOUR_BIT(last + 1) - TCO_HOUR_BIT(first);
}

/* Add the day's part of some sums to their group, and return its cost. */
static inline TcoFineSum
add_part(Reader *reader, Group *group, Sums sums, TcoPeriod period, bool is_correction)
{
	const TcoBilledKey *key = &group->billed.key;
	TcoPeriod part = tco_overlap(period, reader->day->period);
	bool is_charge = !is_correction && (is_positive(sums.cost) || is_positive(sums.hours));

	if ((key->is_long || key->accelerator != NULL) &&
		(part.from != period.from || part.to != period.to))
		sums = (Sums){part_in(sums.cost, period, part), part_in(sums.hours, period, part)};

	if (key->is_hourly)
		add_to_hours(reader, group, part, sums, is_charge);
	else
	{
		tco_fine_add(&group->sums->cost, sums.cost);
		group->billed.charged = TCO_ALL_HOURS;
	}
	return sums.cost;
}

/* Add a covered part of a row, whose columns start at the given one.  Its hours leave the row's. */
static void
add_covered(Reader *reader, const TcoRow *row, int first, TcoBilledKey key, TcoPeriod period,
			TcoFineSum *hours)
{
	Sums sums = {number_in(row, first + UNITS - BENEFIT),
				 number_in(row, first + COVERED_HOURS - BENEFIT)};

	key.benefit = name_in(reader, row, first);
	key.role = key.benefit != NULL ? TCO_ROLE_AMORTIZED : TCO_ROLE_COVERED;
	key.commitment = key.benefit != NULL ? key.benefit : key.commitment;
	key.source = name_in(reader, row, SOURCE);
	key.region = tco_name_lower(name_in(reader, row, REGION));
	key.plan = key.accelerator != NULL ? reader->day->estate->words.committed : NULL;
	key.is_surcharge = false;
	add_part(reader, group_for(reader, &key), sums, period, tco_row_bool(row, IS_CORRECTION));
	*hours = (TcoFineSum){.rest = tco_minus(tco_fine_total(*hours), tco_fine_total(sums.hours))};
}

/* Add a row whose owner is known, and return its cost for this day. */
static TcoFineSum
add_row(Reader *reader, const TcoRow *row, TcoBilledKey *key, TcoPeriod period)
{
	Sums sums = {number_in(row, COST), number_in(row, CHIP_HOURS)};
	TcoFineSum all_hours = sums.hours;
	Group *group;

	for (int first = BENEFIT; first < COLUMNS; first += SECOND_BENEFIT - BENEFIT)
	{
		if (likely(!tco_row_has(row, first + UNITS - BENEFIT)))
			continue;
		if (key->role != TCO_ROLE_UNUSED)
			add_covered(reader, row, first, *key, period, &sums.hours);
		else
		{
			key->benefit = name_in(reader, row, first);
			sums.hours = number_in(row, first + UNITS - BENEFIT);
		}
	}

	group = group_for(reader, key);
	if (key->is_metered && period.from >= reader->day->period.from)
	{
		group->billed.starts_today = true;
		tco_fine_add(&group->billed.billed_cost, number_in(row, METERED_COST));
		tco_fine_add(&group->billed.billed_hours, all_hours);
		tco_fine_add(&group->billed.credits, number_in(row, CREDITS));
	}
	return add_part(reader, group, sums, period, tco_row_bool(row, IS_CORRECTION));
}

/* A row's tags.  Most are stored with a one-byte header, and are copied without allocating. */
static Jsonb *
tags_of(Reader *reader, const TcoRow *row)
{
	const char *stored = DatumGetPointer(row->tts_values[TAGS]);

	if (!VARATT_IS_SHORT(stored) || VARATT_IS_EXTERNAL(stored))
		return DatumGetJsonbP(row->tts_values[TAGS]);
	memcpy(VARDATA(reader->tags), VARDATA_SHORT(stored), VARSIZE_SHORT(stored) - VARHDRSZ_SHORT);
	return reader->tags;
}

/* The period of a row.  One that has a date and no end is for that whole day. */
static inline TcoPeriod
period_of(const TcoDay *day, const TcoRow *row)
{
	TimestampTz from = tco_row_time(row, FROM_TIME, 0);
	TimestampTz to = tco_row_time(row, TO_TIME, from);

	return (TcoPeriod){from, to > from ? to : from == day->period.from ? day->period.to : from + 1};
}

/* Take a day's part of a row. */
static inline void
read_charge(Reader *reader, const TcoRow *row)
{
	TcoDay *day = reader->day;
	TcoPeriod period = period_of(day, row);
	TcoOrigin origin = {name_in(reader, row, PROVIDER), name_in(reader, row, SOURCE),
						name_in(reader, row, SERVICE), name_in(reader, row, PROJECT)};
	TcoBilledKey key = {.is_long = period.to - period.from > USECS_PER_DAY};
	TcoFineSum cost;
	Jsonb *tags;

	if (tco_overlap_length(period, day->period) == 0 ||
		(key.is_long && day->period.from >= day->estate->spread_until))
		return;
	tags = tags_of(reader, row);
	key.owner = tco_match_team(day->matcher, &origin, tags);
	read_key(reader, row, &origin, &key);
	cost = add_row(reader, row, &key, period);
	if (key.owner == NULL)
		tco_note_unowned(day->matcher, key.currency, cost);
	if (tags != reader->tags && (Pointer) tags != DatumGetPointer(row->tts_values[TAGS]))
		pfree(tags);
}

/* Give a row of tco_internal.charges() to each day that has a part of it. */
static void
deal_charge(void *state, const TcoRow *row)
{
	Readers *readers = state;
	TimestampTz start = readers->each[0].day->period.from;
	TimestampTz from = tco_row_time(row, FROM_TIME, 0);
	TimestampTz to = tco_row_time(row, TO_TIME, from);
	bool is_spread = tco_row_has(row, ACCELERATOR) || to - from > USECS_PER_DAY;
	int64 day = from > start ? (from - start) / USECS_PER_DAY : 0;
	const TcoEstate *estate = readers->each[0].day->estate;

	if (estate->is_ahead && from >= estate->billed_until)
		return;
	do
		read_charge(&readers->each[day++], row);
	while (is_spread && day < readers->count && readers->each[day].day->period.from < to);
}

/* Spread a sum evenly over a period of the day. */
static void
spread(const TcoDay *day, TcoFineSum sum, TcoPeriod period, TcoAmount *hourly)
{
	TcoSplit split = tco_split(tco_fine_total(sum), tco_weight(period.to - period.from));

	for (int hour = 0; hour < TCO_HOURS && split.whole != 0; hour++)
		tco_increase(
			&hourly[hour],
			tco_split_next(&split, tco_weight(tco_overlap_length(period, tco_hour_of(day, hour)))));
}

/*
 * Add sums to hourly amounts.  Digits beyond 12 places are carried on to the last hour that has a
 * sum, so that the other hours stay integers.
 */
static void
add_sums(const Sums *sums, Size member, TcoAmount *hourly)
{
	TcoFineSum carried = {0};
	int last = 0;

	for (int hour = 0; hour < TCO_HOURS; hour++)
	{
		TcoFineSum sum = *(const TcoFineSum *) ((const char *) &sums[hour] + member);

		if (sum.fine == 0 && sum.rest == 0)
			continue;
		tco_fine_add(&carried, sum);
		tco_increase(&hourly[hour], tco_fine_take(&carried));
		last = hour;
	}
	tco_increase(&hourly[last], tco_fine_total(carried));
}

/* Order owners by their rule and their first team. */
static int
compare_owners(const TcoOwner *a, const TcoOwner *b)
{
	if (a == NULL || b == NULL)
		return (a != NULL) - (b != NULL);
	return a->rule != b->rule ? a->rule - b->rule : tco_name_compare(a->value, b->value);
}

/* Order groups by their keys. */
static int
compare_groups(const ListCell *left, const ListCell *right)
{
	const TcoBilledKey *a = lfirst(left);
	const TcoBilledKey *b = lfirst(right);
	const TcoName *const *names[] = {&a->provider, &b->provider};
	int order = 0;

	for (Size i = 0; i < offsetof(TcoBilledKey, owner) / sizeof(TcoName *) && order == 0; i++)
		order = tco_name_compare(names[0][i], names[1][i]);
	if (order == 0)
		order = compare_owners(a->owner, b->owner);
	if (order == 0)
		order = tco_name_compare(a->cloud != NULL ? a->cloud->name : NULL,
								 b->cloud != NULL ? b->cloud->name : NULL);
	return order != 0 ? order
					  : memcmp(&a->role, &b->role, sizeof(*a) - offsetof(TcoBilledKey, role));
}

/* Turn the sums into amounts. */
static void
finish(Reader *reader)
{
	ListCell *cell;

	foreach (cell, reader->groups->items)
	{
		Group *group = lfirst(cell);
		TcoBilled *billed = &group->billed;

		CHECK_FOR_INTERRUPTS();
		billed->cost = palloc0((billed->key.is_hourly ? 2 * TCO_HOURS : 1) * sizeof(TcoAmount));
		if (billed->key.is_hourly)
		{
			billed->hours = billed->cost + TCO_HOURS;
			add_sums(group->sums, offsetof(Sums, cost), billed->cost);
			add_sums(group->sums, offsetof(Sums, hours), billed->hours);
		}
		else
			billed->cost[0] = tco_fine_total(group->sums->cost);
		pfree(group->sums);
	}
	foreach (cell, reader->stretches->items)
	{
		const Stretch *stretch = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		spread(reader->day, stretch->sums.cost, stretch->period, stretch->group->billed.cost);
		spread(reader->day, stretch->sums.hours, stretch->period, stretch->group->billed.hours);
	}
	reader->day->billed = reader->groups->items;
	list_sort(reader->day->billed, compare_groups);
}

/* A reader for a day. */
static Reader
reader_for(TcoDay *day, const TcoName **last)
{
	Reader reader = {
		.day = day,
		.groups = tco_map_create(sizeof(TcoBilledKey), sizeof(Group)),
		.stretches = tco_map_create(offsetof(Stretch, sums), sizeof(Stretch)),
		.last = last,
		.tags = palloc(VARHDRSZ + VARATT_SHORT_MAX),
	};
	ListCell *cell;

	day->matcher = tco_matcher_create(day);
	for (int i = 0; i < (int) lengthof(role_names); i++)
		reader.roles[i] = tco_name(day->estate->names, role_names[i]);
	foreach (cell, day->estate->commitments)
	{
		const TcoTerms *terms = lfirst(cell);

		if (terms->takes_every_row && tco_overlap_length(terms->during, day->period) > 0)
			reader.invoice_sources =
				list_append_unique_ptr(reader.invoice_sources, (void *) terms->bill_source);
	}
	return reader;
}

/* Fill in the matcher and the billed sums of some consecutive days, with one scan. */
void
tco_read_bills(TcoDay *days, int count)
{
	TcoField arguments[] = {tco_time(days[0].period.from), tco_time(days[count - 1].period.to),
							tco_name_field(days->only)};
	Readers readers = {count, palloc(count * sizeof(Reader))};
	const TcoName *last[COLUMNS] = {0};

	for (int i = 0; i < count; i++)
		readers.each[i] = reader_for(&days[i], last);
	tco_scan(days->estate->scanner, &charges, arguments, deal_charge, &readers);
	for (int i = 0; i < count; i++)
		finish(&readers.each[i]);
}
