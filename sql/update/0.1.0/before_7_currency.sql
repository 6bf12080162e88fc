
-- The reporting currency. Its check needs a new function, and so is added afterwards.
ALTER TABLE tco.showback_policy ADD currency text;

ALTER TABLE tco_internal.closed_month ADD reporting_currency text;
ALTER TABLE tco_internal.closed_entry ADD reporting_cost numeric, ADD reporting_currency text, ADD unconverted_cost numeric,
	ADD is_reallocation boolean NOT NULL DEFAULT false;
