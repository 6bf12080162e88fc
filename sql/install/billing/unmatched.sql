
-- Spend that looks like accelerators, but that no rule has matched.

CREATE VIEW tco_internal.exclusion AS
SELECT array_agg(ARRAY[provider, phrase]) AS rules FROM tco_internal.ordered_rule WHERE accelerator IS NULL;
COMMENT ON VIEW tco_internal.exclusion IS 'the providers and phrases of the rules that say "no accelerator"';

-- This reads no table, so that a grant on the view below is enough. Short names mean other things at the large clouds.
CREATE FUNCTION tco_internal.looks_like_accelerator(provider text, description text, unit text, exclusions text[]) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT (words || coalesce(tco_internal.words(unit), '') || ' ' ~ ANY (ARRAY[
			$$ (v?gpu[s\d]?|gpuhours?|tpu\w*|nvidia|tesla|geforce|quadro|rtx\w*|radeon|instinct|gaudi\d?|trainium\d?|inferentia\d?) $$,
			$$ (\d+x)?(g?[bh][1-9]00|[av]100|a10g?|l40s?|mi[2-9]\d\dx?)(x\d+|ib|sxm\d?|pcie|nvl\d*)? $$,
			$$ (p|g|gr|trn|inf|dl)\d\w*( g?b\d+)? (\d*x?large|metal) $$,
			$$ hostusage (p|g|gr|trn|inf|dl)\d$$,
			$$ n(c|cc|d|g|v)\d+[a-z]+\w* $$])
		OR provider IN ('gcp', 'unknown') AND words ~ $$ ((a[2-9]|g[2-9])\w*( \w+)? (instance|core|cpu|ram)|v[5-9][epx]|autopilot [a-z]\d+ premium) $$
		OR provider = 'azure' AND words ~ $$ n[cdgv]\d+ $$
		OR provider NOT IN ('gcp', 'aws', 'azure') AND words ~ $$ (\d+x)?([lt]4|a[1-6][06]|a[4-6][05]00|p100|k80|[345]090)(x\d+)? $$)
		AND NOT EXISTS (
			SELECT FROM generate_subscripts(exclusions, 1) i
			WHERE coalesce(exclusions[i][1], provider) = provider AND strpos(words, ' ' || exclusions[i][2] || ' ') > 0)
	FROM (SELECT ' ' || tco_internal.words(description) || ' ' OFFSET 0) w (words);
END;
COMMENT ON FUNCTION tco_internal.looks_like_accelerator(text, text, text, text[]) IS
	'whether a charge seems to be for an accelerator or its host, and no rule says otherwise';

-- The rows are grouped first, so that the patterns run once for each kind of charge.
CREATE VIEW tco.billing_unmatched AS
SELECT *
FROM (
	SELECT provider, charge_description, sku_meter, instance_type, pricing_unit,
		billing_currency AS currency, count(*)::numeric AS rows,
		sum(pricing_quantity) AS pricing_quantity, sum(billed_cost) AS billed_cost,
		sum(effective_cost) AS effective_cost, min(charge_period_start) AS first_seen_at,
		max(charge_period_start) AS last_seen_at
	FROM tco.billing
	WHERE accelerator IS NULL AND charge_category IS DISTINCT FROM 'Tax'
	GROUP BY 1, 2, 3, 4, 5, 6
	OFFSET 0
) k
WHERE tco_internal.looks_like_accelerator(provider, concat_ws(' ', charge_description, sku_meter, instance_type), pricing_unit,
	(SELECT rules FROM tco_internal.exclusion));
COMMENT ON VIEW tco.billing_unmatched IS
	'spend that seems to be for accelerators, but matches no rule or is not billed by time. Add a row to tco.accelerator_rule '
	'to classify it';
COMMENT ON COLUMN tco.billing_unmatched.provider IS 'the provider that bills it';
COMMENT ON COLUMN tco.billing_unmatched.charge_description IS 'the provider''s description of the charges';
COMMENT ON COLUMN tco.billing_unmatched.sku_meter IS 'their SKU meter, as in tco.billing';
COMMENT ON COLUMN tco.billing_unmatched.instance_type IS 'their instance type, machine type or VM size';
COMMENT ON COLUMN tco.billing_unmatched.pricing_unit IS 'the unit that they are billed in';
COMMENT ON COLUMN tco.billing_unmatched.currency IS 'the currency of the costs';
COMMENT ON COLUMN tco.billing_unmatched.rows IS 'the number of such charges';
COMMENT ON COLUMN tco.billing_unmatched.pricing_quantity IS 'their total quantity, in pricing_unit';
COMMENT ON COLUMN tco.billing_unmatched.billed_cost IS 'the total billed cost of those charges';
COMMENT ON COLUMN tco.billing_unmatched.effective_cost IS 'the total effective cost of those charges';
COMMENT ON COLUMN tco.billing_unmatched.first_seen_at IS 'the start of the earliest such charge';
COMMENT ON COLUMN tco.billing_unmatched.last_seen_at IS 'the start of the latest such charge';
