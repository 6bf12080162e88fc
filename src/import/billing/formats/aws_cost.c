/*
 * aws_cost.c
 *	  The billed and the effective cost of a row of AWS's Cost and Usage Report.
 *
 * Both are after negotiated discounts.  A report has those in its net columns, as rows of their
 * own, or both ways at once; the net columns then count, and the discount rows cost nothing.
 *
 * The effective cost is amortized as AWS's own dashboards do it, in summary_view.sql of
 * aws-samples/aws-cudos-framework-deployment.
 */
#include "postgres.h"

#include "import/billing/formats/aws.h"
#include "import/billing/formats/survey.h"
#include "util/words.h"

/*
 * What a delivery's rows show of its net columns.  Without discounts, AWS leaves them empty or 0.
 */
typedef struct NetColumns
{
	bool are_used; /* they hold discounts */
	bool has_amount;
	bool has_zero; /* beside a cost */
} NetColumns;

/*
 * A row's unblended cost before and after discounts.  They are one pointer if it has no net cost.
 */
typedef struct Costs
{
	TcoCharge *row;
	Numeric gross;
	Numeric net;
} Costs;

/* Is a number there, and not 0? */
static inline bool
is_nonzero(Numeric value)
{
	return value != NULL && tco_sign(value) != 0;
}

/*
 * Can a discount bring a type of row, which may be NULL, to 0?  It cannot cancel a tax or a credit.
 */
static bool
can_be_free(const char *type)
{
	return type == NULL || tco_ends_with(type, "Usage") || tco_ends_with(type, "Fee");
}

/* Add a member of the map of discounts to their sum. */
static void
add_discount(void *state, const StringInfoData *path, const char *text, int length)
{
	Numeric *sum = state;
	TcoNumberSpelling number;

	if (text != NULL && tco_number_scan(pnstrdup(text, length), &number) && *number.rest == '\0')
		*sum = tco_add(*sum != NULL ? *sum : tco_int(0), tco_number_make(&number, '.'));
}

/* The discount in the current row's columns, which is negative; or NULL. */
static Numeric
discount_of(TcoTable *table)
{
	Numeric sum = tco_cell_number(table, AWS_TOTAL_DISCOUNT, NULL);
	TcoJsonVisitor visitor = {.value = add_discount, .state = &sum};

	if (sum == NULL)
		tco_map_visit(table, AWS_DISCOUNT_MAP, &visitor);
	return sum;
}

/* Does the current row show that the net columns hold discounts? */
static bool
shows_net_cost(TcoTable *table, void *state)
{
	NetColumns *columns = state;
	Numeric gross = tco_cell_number(table, BILL_BILLED_COST, NULL);
	Numeric net = tco_cell_number(table, AWS_NET_COST, NULL);
	const char *type = tco_cell_text(table, AWS_LINE_TYPE);

	if (gross == NULL || tco_aws_is_discount(type))
		return false;
	columns->has_amount |= is_nonzero(net);
	columns->has_zero |= net != NULL && !is_nonzero(net) && is_nonzero(gross) && can_be_free(type);
	return (is_nonzero(net) && tco_cmp(net, gross) != 0) || is_nonzero(discount_of(table)) ||
		   (columns->has_amount && columns->has_zero);
}

/* What is known of a delivery's net columns. */
static NetColumns *
net_columns(TcoBill *bill)
{
	if (bill->findings == NULL)
		bill->findings = MemoryContextAllocZero(bill->table->delivery->context, sizeof(NetColumns));
	return bill->findings;
}

/* Do they hold discounts?  If no row has shown it yet, the delivery is searched. */
static bool
uses_net_columns(TcoBill *bill)
{
	const TcoTable *table = bill->table;

	if (bill->findings == NULL &&
		(table->delimiter == '\0' || tco_table_has(table, AWS_NET_COST) ||
		 tco_table_has(table, AWS_TOTAL_DISCOUNT) || tco_table_has(table, AWS_DISCOUNT_MAP)))
	{
		NetColumns *columns = net_columns(bill);

		columns->are_used = tco_survey(bill, shows_net_cost, columns);
	}
	return bill->findings != NULL && net_columns(bill)->are_used;
}

/* The unblended cost after discounts. */
static Numeric
net_cost(TcoCharge *row, Numeric gross, const char *type)
{
	Numeric net = tco_charge_money(row, AWS_NET_COST);
	Numeric discount;

	if (tco_aws_is_discount(type))
		return uses_net_columns(row->bill) ? tco_int(0) : gross;
	if (!is_nonzero(net) && is_nonzero(discount = discount_of(row->table)))
		net = tco_add(gross, discount);
	else if (!is_nonzero(net))
		return net != NULL && is_nonzero(gross) && can_be_free(type) && uses_net_columns(row->bill)
				   ? net
				   : gross;
	if (tco_cmp(net, gross) != 0)
		net_columns(row->bill)->are_used = true;
	return net;
}

/* An amount less the same rate of discount as the row's unblended cost has. */
static Numeric
discounted(const Costs *costs, Numeric value)
{
	if (costs->net == costs->gross || tco_sign(costs->gross) == 0 ||
		tco_cmp(costs->net, costs->gross) == 0)
		return value;
	return tco_quotient(tco_mul(value, costs->net), costs->gross);
}

/* The amount in a slot, where empty means none. */
static Numeric
amount(const TcoCharge *row, int slot)
{
	Numeric value = tco_charge_money(row, slot);

	return value != NULL ? value : tco_int(0);
}

/* The net form of the amount in a slot. */
static Numeric
net_amount(const Costs *costs, int slot)
{
	Numeric net = tco_charge_money(costs->row, slot + 1);

	return is_nonzero(net) ? net : discounted(costs, amount(costs->row, slot));
}

/* The amortized cost in a slot, which covered usage cannot do without. */
static Numeric
covered_cost(const Costs *costs, int slot)
{
	if (tco_cell_is_missing(costs->row->table, slot + 1))
		tco_cell_require(costs->row->table, slot);
	tco_charge_put(costs->row, BILL_PRICING_CATEGORY, "Committed");
	tco_charge_put(costs->row, BILL_COMMITMENT_DISCOUNT_STATUS, "Used");
	return net_amount(costs, slot);
}

/* The cost of the part of a savings plan that nothing used. */
static Numeric
unused_plan(const Costs *costs)
{
	const TcoCharge *row = costs->row;
	Numeric total = amount(row, AWS_PLAN_TOTAL);
	Numeric unused = tco_sub(total, amount(row, AWS_PLAN_USED));
	Numeric net_total =
		tco_add(amount(row, AWS_PLAN_NET_UPFRONT), amount(row, AWS_PLAN_NET_RECURRING));

	if (tco_sign(net_total) == 0 || tco_sign(total) == 0)
		return discounted(costs, unused);
	return tco_quotient(tco_mul(unused, net_total), total);
}

/* Does a refund return a savings plan's upfront fee, which was never an effective cost? */
static bool
returns_upfront_fee(const TcoCharge *row)
{
	const char *description = tco_charge_get(row, BILL_CHARGE_DESCRIPTION);

	if (description == NULL)
		return tco_cell_is(row->table, AWS_PRODUCT_CODE, "ComputeSavingsPlans");
	return tco_text_has(description, "refund for one time fee for savings plan");
}

/* Is the current row the upfront fee of a savings plan or a reservation? */
bool
tco_aws_is_upfront_fee(const TcoTable *table)
{
	return tco_cell_is(table, AWS_LINE_TYPE, "SavingsPlanUpfrontFee") ||
		   (tco_cell_is(table, AWS_LINE_TYPE, "Fee") &&
			tco_cell_text(table, AWS_RESERVATION_ARN) != NULL);
}

/* The amortized cost of a row, or NULL where it is the billed cost. */
static Numeric
amortized_cost(const Costs *costs)
{
	const TcoTable *table = costs->row->table;

	if (tco_cell_is(table, AWS_LINE_TYPE, "Usage"))
		return NULL;
	if (tco_cell_is(table, AWS_LINE_TYPE, "SavingsPlanCoveredUsage"))
		return covered_cost(costs, AWS_PLAN_EFFECTIVE);
	if (tco_cell_is(table, AWS_LINE_TYPE, "DiscountedUsage"))
		return covered_cost(costs, AWS_RESERVATION_EFFECTIVE);
	if (tco_cell_is(table, AWS_LINE_TYPE, "SavingsPlanRecurringFee"))
		return unused_plan(costs);
	if (tco_cell_is(table, AWS_LINE_TYPE, "RIFee"))
		return tco_add(net_amount(costs, AWS_UNUSED_UPFRONT),
					   net_amount(costs, AWS_UNUSED_RECURRING));
	if (tco_cell_is(table, AWS_LINE_TYPE, "SavingsPlanNegation") || tco_aws_is_upfront_fee(table) ||
		(tco_cell_is(table, AWS_LINE_TYPE, "Refund") && returns_upfront_fee(costs->row)))
		return tco_int(0);
	return NULL;
}

/* Is a line item type, which may be NULL, that of a discount? */
bool
tco_aws_is_discount(const char *type)
{
	return type != NULL && tco_ends_with(type, "Discount");
}

/* Turn a row's unblended cost into its billed cost, its credits and its effective cost. */
void
tco_aws_read_costs(TcoCharge *row)
{
	Costs costs = {row, tco_charge_get(row, BILL_BILLED_COST)};

	costs.net = net_cost(row, costs.gross, tco_cell_text(row->table, AWS_LINE_TYPE));
	tco_charge_put(row, BILL_BILLED_COST, costs.net);
	if (costs.net != costs.gross && tco_cmp(costs.net, costs.gross) != 0)
		tco_charge_put(row, BILL_CREDITS, tco_sub(costs.net, costs.gross));
	tco_charge_put(row, BILL_EFFECTIVE_COST, amortized_cost(&costs));
}
