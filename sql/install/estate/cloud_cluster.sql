
-- Rented chips whose use is measured.

CREATE TABLE tco.cloud_cluster (
	name text PRIMARY KEY,
	provider text,
	project text,
	region text,
	accelerator text,
	plan text DEFAULT 'on_demand',
	label text,
	value text,
	CONSTRAINT cloud_cluster_is_valid CHECK (CASE
		WHEN label IS NULL AND value IS NOT NULL THEN tco_internal.refuse('value', 'NULL where there is no label', value,
			'Name the tag that should have this value.')
		WHEN plan NOT IN ('on_demand', 'spot', 'flex_start', 'calendar', 'committed') THEN tco_internal.refuse('plan',
			'on_demand, spot, flex_start, calendar or committed', plan, 'Use NULL for a cluster that has several.')
		ELSE true END)
);
COMMENT ON TABLE tco.cloud_cluster IS
	'groups of rented chips whose use you measure, such as the GPU nodes of an EKS cluster. You fill this table. A cloud '
	'cluster''s cost is the accelerator charges on the bill that meet all its conditions; a NULL condition matches any charge';
COMMENT ON COLUMN tco.cloud_cluster.name IS 'the name by which jobs, GPU readings and tco.cluster_use refer to it';
COMMENT ON COLUMN tco.cloud_cluster.provider IS
	'the provider that a charge must have, as tco.billing shows it; needed to estimate cost before the bill arrives';
COMMENT ON COLUMN tco.cloud_cluster.project IS 'the project, account or subscription that a charge must have';
COMMENT ON COLUMN tco.cloud_cluster.region IS 'the region that a charge must have';
COMMENT ON COLUMN tco.cloud_cluster.accelerator IS
	'the kind of chip that a charge must be for; needed to estimate cost before the bill arrives';
COMMENT ON COLUMN tco.cloud_cluster.plan IS
	'the pricing plan that a charge must have; on_demand also matches use that a commitment covers';
COMMENT ON COLUMN tco.cloud_cluster.label IS 'the key of a tag that a charge must have';
COMMENT ON COLUMN tco.cloud_cluster.value IS 'the value that this tag must have';
SELECT pg_catalog.pg_extension_config_dump('tco.cloud_cluster', '');
