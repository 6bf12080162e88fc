
-- The rollups that advice is based on. src/report/demand.c writes them, and a refresh rebuilds them after a restore.

CREATE TABLE tco_internal.daily_demand (
	day date, line bigint,
	pool text,						-- an owned pool; NULL for the chips that a provider's commitments could cover
	provider text, region text, accelerator text,
	held numeric[] NOT NULL,		-- by hour, without the zeros at the end
	committed numeric[] NOT NULL,	-- the part of held that commitments paid for
	free numeric[] NOT NULL, down numeric[] NOT NULL, unreported numeric[] NOT NULL,
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.daily_demand IS 'the chips in each state in each hour of a day';

CREATE TABLE tco_internal.daily_rent (
	day date, line bigint, provider text, region text, accelerator text NOT NULL, currency text NOT NULL,
	chip_hours numeric NOT NULL, cost numeric NOT NULL,
	PRIMARY KEY (day, line)
);
COMMENT ON TABLE tco_internal.daily_rent IS 'what bills charged for chips on demand that no commitment covered';

CREATE INDEX daily_commitment_hour_by_name ON tco_internal.daily_commitment_hour (name, day);
COMMENT ON INDEX tco_internal.daily_commitment_hour_by_name IS 'finds the recent hours of a commitment';
