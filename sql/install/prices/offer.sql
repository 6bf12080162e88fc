
-- Users' own prices, and the catalogs that are read from them.

-- A range of one text value lets GiST test equality, so no other extension is needed.
CREATE TYPE tco_internal.key_range AS RANGE (SUBTYPE = text, COLLATION = "C");
COMMENT ON TYPE tco_internal.key_range IS 'a text key in an exclusion constraint';

-- Names hold no control characters, so a tab keeps them apart.
CREATE FUNCTION tco_internal.offer_key(
	catalog text, provider text, region text, accelerator text, plan text)
RETURNS tco_internal.key_range
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN tco_internal.key_range(
	lower((catalog || E'\t' || provider || E'\t' || region || E'\t' || accelerator || E'\t' || plan) COLLATE "C"),
	lower((catalog || E'\t' || provider || E'\t' || region || E'\t' || accelerator || E'\t' || plan) COLLATE "C"),
	'[]');
COMMENT ON FUNCTION tco_internal.offer_key(text, text, text, text, text) IS
	'the key of a row of tco.offer, ignoring case';

-- GiST has no distance between texts, so an index on the key alone degrades as it grows. This leads the index.
CREATE FUNCTION tco_internal.offer_hash(
	catalog text, provider text, region text, accelerator text, plan text)
RETURNS int8range
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN int8range(
	hashtext(lower((catalog || provider || region || accelerator || plan) COLLATE "C")),
	hashtext(lower((catalog || provider || region || accelerator || plan) COLLATE "C")),
	'[]');
COMMENT ON FUNCTION tco_internal.offer_hash(text, text, text, text, text) IS
	'a range of one number, the same for equal keys';

CREATE FUNCTION tco_internal.check_offer(
	text, text, text, text, text, tco.price, timestamptz, timestamptz, text) RETURNS boolean
	AS 'MODULE_PATHNAME', 'tco_check_offer' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco_internal.check_offer(
	text, text, text, text, text, tco.price, timestamptz, timestamptz, text) IS
	'true, or an error that says what is wrong with a row of tco.offer';

CREATE TABLE tco.offer (
	catalog text NOT NULL DEFAULT 'default',
	provider text NOT NULL,
	region text NOT NULL,
	accelerator text NOT NULL,
	plan text NOT NULL,
	price tco.price NOT NULL,
	valid_from timestamptz,
	valid_to timestamptz,
	source text,
	CONSTRAINT offer_is_valid CHECK (tco_internal.check_offer(
		catalog, provider, region, accelerator, plan, price, valid_from, valid_to, source)),
	CONSTRAINT offers_may_not_overlap EXCLUDE USING gist (
		tco_internal.offer_hash(catalog, provider, region, accelerator, plan) WITH &&,
		tco_internal.offer_key(catalog, provider, region, accelerator, plan) WITH &&,
		tstzrange(valid_from, valid_to) WITH &&)
);
COMMENT ON TABLE tco.offer IS
	'your own dated prices, in named catalogs. You fill this table with set_price(), load_prices() or SQL. The TPU source adds '
	'Google''s prices to the catalog named fetched';
COMMENT ON COLUMN tco.offer.catalog IS
	'the name of the catalog. The ledger and catalog() use default and fetched; read any other with catalog(name)';
COMMENT ON COLUMN tco.offer.provider IS 'the provider that charges the price, such as gcp or aws';
COMMENT ON COLUMN tco.offer.region IS 'the region, or * for any region that has no offer of its own';
COMMENT ON COLUMN tco.offer.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.offer.plan IS 'the pricing plan, such as on_demand, spot or commit_1y';
COMMENT ON COLUMN tco.offer.price IS 'the price of a chip-hour';
COMMENT ON COLUMN tco.offer.valid_from IS 'when the price takes effect; NULL if it has always applied';
COMMENT ON COLUMN tco.offer.valid_to IS 'when the price stops applying; NULL if it has no end';
COMMENT ON COLUMN tco.offer.source IS 'where the price comes from, such as a quote';
SELECT pg_catalog.pg_extension_config_dump('tco.offer', '');

CREATE INDEX offer_by_catalog ON tco.offer (lower(catalog COLLATE "C"));
COMMENT ON INDEX tco.offer_by_catalog IS 'finds the rows of one catalog';

-- Without a key, a publication FOR ALL TABLES would otherwise forbid updates.
ALTER TABLE tco.offer REPLICA IDENTITY FULL;

CREATE FUNCTION tco.set_price(
	catalog text, provider text, region text, accelerator text, plan text, price tco.price,
	valid_from timestamptz = now(), source text = NULL) RETURNS tco.offer
LANGUAGE plpgsql VOLATILE PARALLEL UNSAFE SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
	key tco_internal.key_range := tco_internal.offer_key(catalog, provider, region, accelerator, plan);
	hash int8range := tco_internal.offer_hash(catalog, provider, region, accelerator, plan);
	start timestamptz := coalesce(valid_from, '-infinity');
	finish timestamptz;
	result tco.offer;
BEGIN
	IF num_nulls(catalog, provider, region, accelerator, plan, price) > 0 THEN
		RAISE null_value_not_allowed USING MESSAGE = 'the catalog, key and price must not be null',
			HINT = 'Region ''*'' stands for any region. To end a price, set its valid_to in tco.offer.';
	END IF;

	-- Two changes at once must not both end the same offer.
	LOCK TABLE tco.offer IN SHARE ROW EXCLUSIVE MODE;

	-- The new price ends where the one in force would have, or else where the next one starts.
	SELECT min(CASE WHEN o.valid_from > start THEN o.valid_from ELSE o.valid_to END) INTO finish
	FROM tco.offer o
	WHERE tco_internal.offer_hash(o.catalog, o.provider, o.region, o.accelerator, o.plan) && hash
		AND tco_internal.offer_key(o.catalog, o.provider, o.region, o.accelerator, o.plan) && key
		AND coalesce(o.valid_to, 'infinity') > start;

	DELETE FROM tco.offer o
	WHERE tco_internal.offer_hash(o.catalog, o.provider, o.region, o.accelerator, o.plan) && hash
		AND tco_internal.offer_key(o.catalog, o.provider, o.region, o.accelerator, o.plan) && key
		AND coalesce(o.valid_from, '-infinity') = start;

	UPDATE tco.offer o SET valid_to = start
	WHERE tco_internal.offer_hash(o.catalog, o.provider, o.region, o.accelerator, o.plan) && hash
		AND tco_internal.offer_key(o.catalog, o.provider, o.region, o.accelerator, o.plan) && key
		AND tstzrange(o.valid_from, o.valid_to) @> start;

	INSERT INTO tco.offer
	VALUES (catalog, provider, region, accelerator, plan, price, valid_from, finish, source)
	RETURNING * INTO result;
	RETURN result;
END
$$;
COMMENT ON FUNCTION tco.set_price(text, text, text, text, text, tco.price, timestamptz, text) IS
	'records a price in tco.offer from a given time, and ends the price before it. The new price applies until the next '
	'recorded change';

CREATE FUNCTION tco_internal.read_catalog(name text) RETURNS tco.price_catalog
LANGUAGE sql STABLE STRICT PARALLEL SAFE
BEGIN ATOMIC
	SELECT tco.catalog_agg(provider, region, accelerator, plan, price, valid_from, valid_to, source)
	FROM tco.offer
	WHERE lower(catalog COLLATE "C") = lower(name COLLATE "C");
END;
COMMENT ON FUNCTION tco_internal.read_catalog(text) IS
	'what catalog(name) reads; NULL for an unknown name';

CREATE FUNCTION tco_internal.read_catalog() RETURNS tco.price_catalog
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
	SELECT tco.merge_catalogs(
		tco.merge_catalogs(
			tco.catalog_agg(provider, region, accelerator, plan, price, valid_from, valid_to, source),
			coalesce(tco_internal.read_catalog('fetched'), '[]')),
		coalesce(tco_internal.read_catalog('default'), '[]'))
	FROM tco.list_price;
END;
COMMENT ON FUNCTION tco_internal.read_catalog() IS 'what catalog() reads';

-- These two read once per query, so their cost for a row is that of a simple function.
CREATE FUNCTION tco.catalog(name text) RETURNS tco.price_catalog
	AS 'MODULE_PATHNAME', 'tco_catalog' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.catalog(text) IS 'the offers of one named catalog in tco.offer';

CREATE FUNCTION tco.catalog() RETURNS tco.price_catalog
	AS 'MODULE_PATHNAME', 'tco_catalog' LANGUAGE C STABLE PARALLEL SAFE;
COMMENT ON FUNCTION tco.catalog() IS
	'the prices that the ledger uses. Offers in the catalog named default come first, then those in fetched, then the list '
	'prices that ship with tco';
