
-- The ledger: every paid chip-hour, and where it went. docs/internals/ledger.md explains the engine that it reads.
--
-- Each view calls the engine for the hours that its filter lets through, so a filter on the hour skips the other days.

CREATE FUNCTION tco_internal.ledger_in_hour(hour timestamptz)
RETURNS TABLE (
	kind text, resource text, name text, provider text, region text, project text, accelerator text, plan text,
	labels jsonb, team text, chip_hours numeric, busy_chip_hours numeric, idle_chip_hours numeric,
	unallocated_chip_hours numeric, down_chip_hours numeric, unknown_chip_hours numeric, allocated_chip_hours numeric,
	committed_chip_hours numeric, unpriced_chip_hours numeric, assumed_chip_hours numeric, cost numeric, busy_cost numeric,
	idle_cost numeric, unallocated_cost numeric, down_cost numeric, unknown_cost numeric, committed_cost numeric,
	currency text, pool text, charged_team text, basis text, source text)
	AS 'MODULE_PATHNAME', 'tco_ledger_in_hour' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED SET jit = off ROWS 500;
COMMENT ON FUNCTION tco_internal.ledger_in_hour(timestamptz) IS 'the rows of tco.ledger for one hour';

CREATE VIEW tco.ledger AS
SELECT * FROM tco_internal.each_hour(tco_internal.ledger_days()) hour, tco_internal.ledger_in_hour(hour);
COMMENT ON VIEW tco.ledger IS
	'every paid chip-hour with its cost and team, split into busy, idle, unallocated, down and unknown. It needs no refresh. '
	'Filter on hour, so that only those days are computed';
COMMENT ON COLUMN tco.ledger.hour IS 'the start of a UTC hour';
COMMENT ON COLUMN tco.ledger.kind IS
	'what is paid for: owned for your clusters, tpu, cloud for a cloud cluster, commitment, or billed for hours that only a '
	'bill shows';
COMMENT ON COLUMN tco.ledger.resource IS 'the tpu_id for a TPU, and otherwise the same as name';
COMMENT ON COLUMN tco.ledger.name IS 'the name of the pool, TPU, cloud cluster or commitment, or the source of the bill';
COMMENT ON COLUMN tco.ledger.provider IS 'the provider that is paid, or owned for your own clusters';
COMMENT ON COLUMN tco.ledger.region IS 'the cloud region, for rented chips';
COMMENT ON COLUMN tco.ledger.project IS 'the project, account or subscription';
COMMENT ON COLUMN tco.ledger.accelerator IS 'the kind of chip, such as h100 or tpu-v6e';
COMMENT ON COLUMN tco.ledger.plan IS 'the pricing plan, such as on_demand, spot or commit_1y';
COMMENT ON COLUMN tco.ledger.labels IS
	'a TPU''s labels; the cluster, team or commitment; or the tag that gave a billed row its team';
COMMENT ON COLUMN tco.ledger.team IS
	'the account, namespace or team that the use or the bill''s tags name; charged_team is the team that pays';
COMMENT ON COLUMN tco.ledger.chip_hours IS
	'the chip-hours paid for: the sum of the busy, idle, unallocated, down and unknown ones';
COMMENT ON COLUMN tco.ledger.busy_chip_hours IS 'the chip-hours that a team held and that did work';
COMMENT ON COLUMN tco.ledger.idle_chip_hours IS 'the chip-hours that a team held and that did no work';
COMMENT ON COLUMN tco.ledger.unallocated_chip_hours IS 'the chip-hours that no team held';
COMMENT ON COLUMN tco.ledger.down_chip_hours IS 'the chip-hours lost to failures or maintenance';
COMMENT ON COLUMN tco.ledger.unknown_chip_hours IS 'the chip-hours whose activity was not measured';
COMMENT ON COLUMN tco.ledger.allocated_chip_hours IS
	'the chip-hours that a team is known to have held, whether busy, idle or of unknown activity';
COMMENT ON COLUMN tco.ledger.committed_chip_hours IS 'the chip-hours that a commitment pays for';
COMMENT ON COLUMN tco.ledger.unpriced_chip_hours IS 'the chip-hours that have no price, and so are not in cost';
COMMENT ON COLUMN tco.ledger.assumed_chip_hours IS
	'the chip-hours that were not observed, such as those before a TPU''s first sync, or those of an hour in which a cluster '
	'reports more use than it has chips';
COMMENT ON COLUMN tco.ledger.cost IS
	'the billed amount, or the estimate until a bill replaces it; NULL if nothing has a price. It is the sum of the busy, idle, '
	'unallocated, down and unknown costs';
COMMENT ON COLUMN tco.ledger.busy_cost IS 'the cost of the busy hours';
COMMENT ON COLUMN tco.ledger.idle_cost IS 'the cost of the idle hours';
COMMENT ON COLUMN tco.ledger.unallocated_cost IS 'the cost of the unallocated hours';
COMMENT ON COLUMN tco.ledger.down_cost IS 'the cost of the down hours';
COMMENT ON COLUMN tco.ledger.unknown_cost IS 'the cost of the unknown hours';
COMMENT ON COLUMN tco.ledger.committed_cost IS 'the part of cost that commitments pay for';
COMMENT ON COLUMN tco.ledger.currency IS 'the currency of the costs';
COMMENT ON COLUMN tco.ledger.pool IS 'the pool, cloud cluster or commitment whose use is measured, or else the provider';
COMMENT ON COLUMN tco.ledger.charged_team IS 'the team that pays, according to tco.team_rule; or (unowned), (shared) or (idle)';
COMMENT ON COLUMN tco.ledger.basis IS
	'where the cost comes from: bill, meter for an estimate that no bill has replaced, or owned for your own clusters';
COMMENT ON COLUMN tco.ledger.source IS 'the source of the bill, if the cost comes from one';
