
-- Commitments: chips that are paid for whether or not they are used.

CREATE FUNCTION tco_internal.takes_commitment(plan text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN plan IN ('on_demand', 'reserved');
COMMENT ON FUNCTION tco_internal.takes_commitment(text) IS 'whether commitments cover chips of a plan';

CREATE FUNCTION tco_internal.priced_as(plan text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE plan WHEN 'reserved' THEN 'on_demand' ELSE plan END;
COMMENT ON FUNCTION tco_internal.priced_as(text) IS 'the catalog''s plan for chips that no commitment covers';

CREATE TABLE tco.commitment (
	name text PRIMARY KEY,
	accelerator text NOT NULL,
	region text NOT NULL,
	chips numeric NOT NULL,
	rate tco.price NOT NULL,
	starts_at timestamptz NOT NULL,
	term interval NOT NULL,
	upfront numeric NOT NULL DEFAULT 0,
	ends_at timestamptz GENERATED ALWAYS AS (tco_internal.utc_plus(starts_at, term)) STORED,
	provider text NOT NULL DEFAULT 'gcp',
	bill_source text
);
COMMENT ON TABLE tco.commitment IS
	'your commitments and reserved blocks, which cost money whether or not they are used. You fill this table';
COMMENT ON COLUMN tco.commitment.name IS 'your name for the commitment; jobs and other measured use may give it as their cluster';
COMMENT ON COLUMN tco.commitment.accelerator IS 'the kind of chip, as tco.tpu or tco.billing shows it';
COMMENT ON COLUMN tco.commitment.region IS 'the region that it covers, in every project; * for all regions';
COMMENT ON COLUMN tco.commitment.chips IS 'the number of chips that are committed';
COMMENT ON COLUMN tco.commitment.rate IS 'the price of each committed chip-hour, in addition to upfront';
COMMENT ON COLUMN tco.commitment.starts_at IS 'when the commitment starts, on a whole UTC hour';
COMMENT ON COLUMN tco.commitment.term IS 'how long the commitment lasts; it must end on a whole hour';
COMMENT ON COLUMN tco.commitment.upfront IS
	'the amount paid once for all the chips, in the currency of rate; it is spread evenly over the term';
COMMENT ON COLUMN tco.commitment.ends_at IS 'when the commitment ends, computed from starts_at and term';
COMMENT ON COLUMN tco.commitment.provider IS 'the provider that the commitment is with, as tco.billing shows it';
COMMENT ON COLUMN tco.commitment.bill_source IS
	'the source in tco.billing that has the commitment''s invoices, if any; they replace the cost estimated from rate';
SELECT pg_catalog.pg_extension_config_dump('tco.commitment', '');

CREATE FUNCTION tco_internal.check_commitment() RETURNS trigger
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	same_chips text := lower(concat_ws(' ', NEW.provider, NEW.region, NEW.accelerator));
	rival text;
	bad record;
BEGIN
	SELECT * INTO bad
	FROM (VALUES
		(NEW.provider COLLATE "C" ~ '^[^[:cntrl:]]{1,119}$' AND lower(NEW.provider) <> 'owned', 'provider', 'a provider''s name',
			NEW.provider, 'Write it as tco.billing shows it, as in aws.'),
		(NEW.accelerator COLLATE "C" ~* '^[a-z0-9][a-z0-9._-]*$'
			AND 'tpu-' || lower(NEW.accelerator) NOT IN (SELECT accelerator FROM tco.accelerator),
			'accelerator', 'an accelerator''s name', NEW.accelerator, 'Write it as tco.accelerator shows it, as in h100 or tpu-v5e.'),
		(NEW.region <> '' AND (lower(NEW.provider) <> 'gcp' OR NEW.region COLLATE "C" ~ '^([a-z]+(-[a-z]+)+[0-9]+|[*])$'), 'region',
			CASE lower(NEW.provider) WHEN 'gcp' THEN 'a Google Cloud region' ELSE 'a region or *' END, NEW.region,
			'Write a region, not a zone, as in us-central1. For another provider than Google, set provider.'),
		(NEW.chips BETWEEN 1 AND 1e9 AND NEW.chips = trunc(NEW.chips), 'chips',
			'a whole number from 1 to a billion', NEW.chips::text, 'Count chips, not cores: v5p-8 has 4.'),
		(tco.unit(NEW.rate) = 'chip-hour' AND tco.amount(NEW.rate) >= 0, 'rate',
			'a price per chip-hour of 0 or more', NEW.rate::text, 'Write it as in 0.84 USD/chip-hour.'),
		(NEW.upfront BETWEEN 0 AND 1e15 AND NEW.upfront = round(NEW.upfront, 12), 'upfront',
			'from 0 to 1e15, with at most 12 decimal places', NEW.upfront::text, 'Use 0 if nothing was prepaid.'),
		(NEW.starts_at BETWEEN '2015-01-01 00:00+00' AND '2200-01-01 00:00+00'
			AND NEW.starts_at = tco_internal.utc_hour(NEW.starts_at), 'starts_at',
			'a whole UTC hour from 2015 to 2199', NEW.starts_at::text, 'Write it as in 2026-01-01 08:00+00.'),
		(NEW.ends_at > NEW.starts_at AND NEW.term <= '100 years'
			AND NEW.ends_at = tco_internal.utc_hour(NEW.ends_at), 'term',
			'whole hours, from 1 hour to 100 years', NEW.term::text, 'Write it as in 1 year or 90 days.')
	) AS c (valid, name, requirement, value, hint)
	WHERE NOT valid;
	IF FOUND THEN
		PERFORM tco_internal.refuse(bad.name, bad.requirement, bad.value, bad.hint);
	END IF;

	IF tco_internal.is_restoring() THEN
		RETURN NULL;
	END IF;
	PERFORM tco_internal.lock_key(same_chips);
	rival := tco_internal.latest_value(format($q$
		SELECT format('in %%s like commitment %%s', tco.currency(c.rate), c.name)
		FROM tco.commitment c, tco.commitment own
		WHERE own.name = %L AND lower(concat_ws(' ', c.provider, c.region, c.accelerator)) = %L
			AND c.starts_at < own.ends_at AND own.starts_at < c.ends_at AND tco.currency(c.rate) <> tco.currency(own.rate)$q$,
		NEW.name, same_chips));
	IF rival IS NOT NULL THEN
		PERFORM tco_internal.refuse('rate', rival,
			NEW.rate::text, 'Commitments that cover the same chips at the same time share one currency.');
	END IF;
	RETURN NULL;
END
$$;
COMMENT ON FUNCTION tco_internal.check_commitment() IS 'refuse a row of tco.commitment that cannot be costed';

CREATE TRIGGER commitment_is_valid AFTER INSERT OR UPDATE ON tco.commitment
	FOR EACH ROW EXECUTE FUNCTION tco_internal.check_commitment();
COMMENT ON TRIGGER commitment_is_valid ON tco.commitment IS 'checks each row, and writes nothing';
