/*
 * aws.h
 *	  The slots of AWS's Cost and Usage Report, and the costs that follow from them.
 */
#ifndef TCO_AWS_H
#define TCO_AWS_H

#include "import/billing/charge.h"

enum
{
	AWS_RESOURCE_TAGS = BILL_OWN,
	AWS_ALL_TAGS,
	AWS_LINE_TYPE = BILL_KEPT,
	AWS_PRODUCT_CODE,
	AWS_PRODUCT_MAP,
	AWS_NET_COST,
	AWS_TOTAL_DISCOUNT,
	AWS_DISCOUNT_MAP,
	AWS_RESERVATION_ARN,
	AWS_PLAN_ARN,
	AWS_PLAN_TOTAL,
	AWS_PLAN_USED,
	AWS_PLAN_NET_UPFRONT,
	AWS_PLAN_NET_RECURRING,

	/* Each of these is followed by its net form. */
	AWS_RESERVATION_EFFECTIVE,
	AWS_UNUSED_UPFRONT = AWS_RESERVATION_EFFECTIVE + 2,
	AWS_UNUSED_RECURRING = AWS_UNUSED_UPFRONT + 2,
	AWS_PLAN_EFFECTIVE = AWS_UNUSED_RECURRING + 2,
	AWS_SLOTS = AWS_PLAN_EFFECTIVE + 2,
};

StaticAssertDecl(AWS_SLOTS <= TCO_MAX_SLOTS, "the report needs room for its slots");

extern bool tco_aws_is_upfront_fee(const TcoTable *table);
extern bool tco_aws_is_discount(const char *type);
extern void tco_aws_read_costs(TcoCharge *row);

#endif /* TCO_AWS_H */
