
-- From 0.1.0: the columns and types that loading adds.

ALTER TABLE tco_internal.billing_row ADD covered_share numeric, ADD spend_credit numeric, ADD moved_cost numeric;
