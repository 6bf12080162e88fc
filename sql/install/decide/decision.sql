
-- Buy, commit or rent, and how sure that is.

CREATE TYPE tco.buy_or_rent_result AS (
	plan text,
	verdict text,
	chips numeric,
	present_cost numeric,
	levelized_cost numeric,
	coverage numeric,
	rival text,
	margin numeric,
	crossover_months numeric,
	saving numeric,
	payback_months numeric,
	currency text,
	reason text
);
COMMENT ON TYPE tco.buy_or_rent_result IS 'a row of buy_or_rent()';
COMMENT ON COLUMN tco.buy_or_rent_result.plan IS 'on_demand, own, or a commitment such as commit_1y or commit_18m';
COMMENT ON COLUMN tco.buy_or_rent_result.verdict IS 'wins, ties or loses; NULL without a price or a demand';
COMMENT ON COLUMN tco.buy_or_rent_result.chips IS 'how many chips to buy or commit to; 0 for on_demand';
COMMENT ON COLUMN tco.buy_or_rent_result.present_cost IS 'the discounted cost of all the work, with the overflow that is rented on demand';
COMMENT ON COLUMN tco.buy_or_rent_result.levelized_cost IS 'the cost of one chip-hour of that work';
COMMENT ON COLUMN tco.buy_or_rent_result.coverage IS 'the share of the work that its bought or committed chips do';
COMMENT ON COLUMN tco.buy_or_rent_result.rival IS 'the cheapest other plan';
COMMENT ON COLUMN tco.buy_or_rent_result.margin IS 'how much less it costs than its rival; negative if it costs more';
COMMENT ON COLUMN tco.buy_or_rent_result.crossover_months IS 'the month from which its present cost so far stays at or below the rival''s, or Infinity';
COMMENT ON COLUMN tco.buy_or_rent_result.saving IS 'how much less it costs than on_demand';
COMMENT ON COLUMN tco.buy_or_rent_result.payback_months IS 'the month from which its present cost so far stays at or below that of on_demand, or Infinity';
COMMENT ON COLUMN tco.buy_or_rent_result.currency IS 'the currency of the cluster';
COMMENT ON COLUMN tco.buy_or_rent_result.reason IS 'the verdict in words with its caveats, or why there is none';

CREATE FUNCTION tco.buy_or_rent(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text, demand numeric[],
	at timestamptz = now(), options jsonb = '{}') RETURNS SETOF tco.buy_or_rent_result
	AS 'MODULE_PATHNAME', 'tco_buy_or_rent' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 4;
COMMENT ON FUNCTION tco.buy_or_rent(
	tco.cluster, tco.price_catalog, text, text, numeric[], timestamptz, jsonb) IS
	'the present cost of renting, committing for each term in the catalog and owning, for an hourly demand. '
	'The options are horizon, slice, existing, a size such as own_chips, and any assumption, such as annual_rate or commit_2y_rate';

CREATE FUNCTION tco.buy_or_rent(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text,
	utilization numeric, at timestamptz = now(), options jsonb = '{}') RETURNS SETOF tco.buy_or_rent_result
	AS 'MODULE_PATHNAME', 'tco_buy_or_rent_flat' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 4;
COMMENT ON FUNCTION tco.buy_or_rent(
	tco.cluster, tco.price_catalog, text, text, numeric, timestamptz, jsonb) IS
	'the present cost of renting, committing for each term in the catalog and owning, for a flat utilization. '
	'The options are horizon, slice, existing, a size such as own_chips, and any assumption, such as annual_rate or commit_2y_rate';

CREATE TYPE tco.switching_values_result AS (
	assumption text,
	status text,
	base_value numeric,
	switching_value numeric,
	change numeric,
	winner text,
	new_winner text,
	reason text
);
COMMENT ON TYPE tco.switching_values_result IS 'a row of switching_values()';
COMMENT ON COLUMN tco.switching_values_result.assumption IS 'the name of the assumption, which is also its key in the options';
COMMENT ON COLUMN tco.switching_values_result.status IS 'switches, never or no_verdict';
COMMENT ON COLUMN tco.switching_values_result.base_value IS 'its value in the question';
COMMENT ON COLUMN tco.switching_values_result.switching_value IS 'the value at which the winner and the new winner tie';
COMMENT ON COLUMN tco.switching_values_result.change IS 'the move as a share of the base value, or of one plus a growth; NULL from a base of 0';
COMMENT ON COLUMN tco.switching_values_result.winner IS 'the cheapest plan at the base value';
COMMENT ON COLUMN tco.switching_values_result.new_winner IS 'the cheapest plan beyond the switching value';
COMMENT ON COLUMN tco.switching_values_result.reason IS 'the result in words, with what the comparison leaves out';

CREATE FUNCTION tco.switching_values(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text, demand numeric[],
	at timestamptz = now(), options jsonb = '{}') RETURNS SETOF tco.switching_values_result
	AS 'MODULE_PATHNAME', 'tco_switching_values' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 20;
COMMENT ON FUNCTION tco.switching_values(
	tco.cluster, tco.price_catalog, text, text, numeric[], timestamptz, jsonb) IS
	'the value of each assumption at which the winner changes, for an hourly demand. The options are those of buy_or_rent()';

CREATE FUNCTION tco.switching_values(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text,
	utilization numeric, at timestamptz = now(), options jsonb = '{}')
	RETURNS SETOF tco.switching_values_result
	AS 'MODULE_PATHNAME', 'tco_switching_values_flat' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 20;
COMMENT ON FUNCTION tco.switching_values(
	tco.cluster, tco.price_catalog, text, text, numeric, timestamptz, jsonb) IS
	'the value of each assumption at which the winner changes, for a flat utilization. The options are those of buy_or_rent()';

CREATE TYPE tco.simulate_result AS (
	plan text,
	chips numeric,
	cost_p10 numeric,
	cost_p50 numeric,
	cost_p90 numeric,
	saving_p10 numeric,
	saving_p50 numeric,
	saving_p90 numeric,
	loss_chance numeric,
	win_chance numeric,
	currency text,
	reason text
);
COMMENT ON TYPE tco.simulate_result IS 'a row of simulate()';
COMMENT ON COLUMN tco.simulate_result.plan IS 'the name of the plan, choice or mix';
COMMENT ON COLUMN tco.simulate_result.chips IS 'its size, which is chosen on the base case and then kept';
COMMENT ON COLUMN tco.simulate_result.cost_p10 IS 'the present cost that 10% of cases stay within';
COMMENT ON COLUMN tco.simulate_result.cost_p50 IS 'the median present cost';
COMMENT ON COLUMN tco.simulate_result.cost_p90 IS 'the present cost that 90% of cases stay within';
COMMENT ON COLUMN tco.simulate_result.saving_p10 IS 'the 10th percentile of the saving against renting everything';
COMMENT ON COLUMN tco.simulate_result.saving_p50 IS 'the median of that saving';
COMMENT ON COLUMN tco.simulate_result.saving_p90 IS 'the 90th percentile of that saving';
COMMENT ON COLUMN tco.simulate_result.loss_chance IS 'the share of cases in which that saving is negative';
COMMENT ON COLUMN tco.simulate_result.win_chance IS 'the share of cases in which it is the cheapest single plan; for a mix, in which it beats them all';
COMMENT ON COLUMN tco.simulate_result.currency IS 'the currency of the costs';
COMMENT ON COLUMN tco.simulate_result.reason IS 'why it has no figures, or else its caveats';

CREATE FUNCTION tco.simulate(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text, demand numeric[],
	ranges jsonb, at timestamptz = now(), options jsonb = '{}') RETURNS SETOF tco.simulate_result
	AS 'MODULE_PATHNAME', 'tco_simulate' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 4;
COMMENT ON FUNCTION tco.simulate(
	tco.cluster, tco.price_catalog, text, text, numeric[], jsonb, timestamptz, jsonb) IS
	'the spread of each plan''s cost over seeded cases, for an hourly demand. The options are those of buy_or_rent(), and cases and seed';

CREATE FUNCTION tco.simulate(
	cluster tco.cluster, catalog tco.price_catalog, provider text, region text,
	utilization numeric, ranges jsonb, at timestamptz = now(), options jsonb = '{}')
	RETURNS SETOF tco.simulate_result
	AS 'MODULE_PATHNAME', 'tco_simulate_flat' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000 ROWS 4;
COMMENT ON FUNCTION tco.simulate(
	tco.cluster, tco.price_catalog, text, text, numeric, jsonb, timestamptz, jsonb) IS
	'the spread of each plan''s cost over seeded cases, for a flat utilization. The options are those of buy_or_rent(), and cases and seed';
