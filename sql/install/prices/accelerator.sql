
-- Facts about accelerators.

CREATE TYPE tco.tpu_shape_result AS (
	accelerator text,
	chips numeric
);
COMMENT ON TYPE tco.tpu_shape_result IS 'the result of tpu_shape()';
COMMENT ON COLUMN tco.tpu_shape_result.accelerator IS 'the kind of chip, such as tpu-v5p';
COMMENT ON COLUMN tco.tpu_shape_result.chips IS 'the number of chips in the slice or machine';

CREATE FUNCTION tco.tpu_shape(name text) RETURNS tco.tpu_shape_result
	AS 'MODULE_PATHNAME', 'tco_tpu_shape' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION tco.tpu_shape(text) IS
	'the accelerator and chips of a TPU slice name or machine type, or NULL if it is unknown';

CREATE VIEW tco.accelerator AS
SELECT a.accelerator, a.vendor, a.model, a.watts::numeric, a.memory_gb::numeric,
	a.bf16_tflops::numeric, s.source
FROM (VALUES
	('a100-40gb', 'NVIDIA', 'A100 SXM 40 GB', 400, 40, 312, 'both'),
	('a100-80gb', 'NVIDIA', 'A100 SXM 80 GB', 400, 80, 312, 'both'),
	('a100-80gb-pcie', 'NVIDIA', 'A100 PCIe 80 GB', 300, 80, 312, 'both'),
	('h100', 'NVIDIA', 'H100 SXM', 700, 80, 989, 'both'),
	('h100-mega', 'NVIDIA', 'H100 SXM in A3 Mega', 700, 80, 989, 'both'),
	('h100-pcie', 'NVIDIA', 'H100 PCIe', 350, 80, 756, 'both'),
	('h100-nvl', 'NVIDIA', 'H100 NVL', 400, 94, 835, 'nvidia'),
	('h200', 'NVIDIA', 'H200 SXM', 700, 141, 989, 'both'),
	('h200-nvl', 'NVIDIA', 'H200 NVL', 600, 141, 835, 'vendor'),
	('b200', 'NVIDIA', 'B200', 1000, 180, 2250, 'bekman'),
	('b300', 'NVIDIA', 'B300', NULL, 268, 2250, 'vendor'),
	('gb200', 'NVIDIA', 'GB200, per GPU', 1200, 186, 2500, 'both'),
	('gb300', 'NVIDIA', 'GB300, per GPU', 1100, 288, 2500, 'vendor'),
	('rtx-pro-4500', 'NVIDIA', 'RTX PRO 4500', NULL, 32, NULL, 'karpenter'),
	('rtx-pro-6000', 'NVIDIA', 'RTX PRO 6000 Server Edition', 600, 96, NULL, 'vendor'),
	('a10', 'NVIDIA', 'A10', 150, 24, 125, 'datasheet'),
	('a10g', 'NVIDIA', 'A10G', 300, 24, NULL, 'prasanna'),
	('m60', 'NVIDIA', 'M60, per GPU', NULL, 8, NULL, 'tables'),
	('p4', 'NVIDIA', 'P4', 75, 8, NULL, 'tables'),
	('p100', 'NVIDIA', 'P100 PCIe', 250, 16, NULL, 'tables'),
	('t4', 'NVIDIA', 'T4', 70, 16, NULL, 'tables'),
	('t4g', 'NVIDIA', 'T4G', NULL, 16, NULL, 'karpenter'),
	('v100', 'NVIDIA', 'V100 SXM 16 GB', 300, 16, NULL, 'tables'),
	('l4', 'NVIDIA', 'L4', 72, 24, 121, 'epoch'),
	('l40s', 'NVIDIA', 'L40S', 350, 48, 362, 'bekman'),
	('mi300x', 'AMD', 'MI300X', 750, 192, 1307, 'both'),
	('mi325x', 'AMD', 'MI325X', 1000, 256, 1300, 'vendor'),
	('mi355x', 'AMD', 'MI355X', 1400, 288, 2500, 'vendor'),
	('radeon-pro-v520', 'AMD', 'Radeon Pro V520', NULL, 8, NULL, 'karpenter'),
	('tpu-v2', 'Google', 'TPU v2', 280, 16, 45, 'epoch'),
	('tpu-v2-pod', 'Google', 'TPU v2 in a pod', 280, 16, 45, 'epoch'),
	('tpu-v3', 'Google', 'TPU v3', 220, 32, 123, 'epoch'),
	('tpu-v3-pod', 'Google', 'TPU v3 in a pod', 220, 32, 123, 'epoch'),
	('tpu-v4', 'Google', 'TPU v4', 192, 32, 275, 'google'),
	('tpu-v5e', 'Google', 'TPU v5e', NULL, 16, 197, 'both'),
	('tpu-v5p', 'Google', 'TPU v5p', NULL, 95, 459, 'both'),
	('tpu-v6e', 'Google', 'TPU v6e', NULL, 32, 918, 'both'),
	('tpu-v7x', 'Google', 'TPU7x', NULL, 192, 2307, 'both'),
	('inferentia1', 'AWS', 'Inferentia', NULL, 8, 64, 'neuron'),
	('inferentia2', 'AWS', 'Inferentia2', NULL, 32, 190, 'neuron'),
	('trainium1', 'AWS', 'Trainium1', NULL, 32, 190, 'neuron'),
	('trainium2', 'AWS', 'Trainium2', NULL, 96, 667, 'neuron'),
	('trainium3', 'AWS', 'Trainium3', NULL, 144, 671, 'neuron')
) AS a (accelerator, vendor, model, watts, memory_gb, bf16_tflops, source_key)
JOIN (VALUES
	('epoch', 'epoch-research/training-cost-trends'),
	('bekman', 'stas00/ml-engineering'),
	('both', 'epoch-research/training-cost-trends; stas00/ml-engineering'),
	('google', 'Google Cloud TPU v4 documentation; watts are the measured maximum'),
	('nvidia', 'NVIDIA''s H100 page, which gives 1,671 TFLOPS with sparsity'),
	('vendor', 'the vendors'' pages as reported in callgideon/model-inference'),
	('datasheet', 'a third party''s copy of NVIDIA''s datasheet'),
	('prasanna', 'Shashank Prasanna''s table of AWS GPU instances'),
	('karpenter', 'aws/karpenter-provider-aws'),
	('tables', 'third parties'' tables of GPU specifications'),
	('neuron', 'AWS Neuron SDK documentation')
) AS s (source_key, source) USING (source_key);
COMMENT ON VIEW tco.accelerator IS 'published facts about one chip of each accelerator';
COMMENT ON COLUMN tco.accelerator.accelerator IS 'the name that catalogs and clusters use for the chip';
COMMENT ON COLUMN tco.accelerator.vendor IS 'the maker of the chip';
COMMENT ON COLUMN tco.accelerator.model IS 'the vendor''s name for it';
COMMENT ON COLUMN tco.accelerator.watts IS 'the power of one chip in watts, without its host; NULL if unknown';
COMMENT ON COLUMN tco.accelerator.memory_gb IS 'the memory of one chip, in gigabytes';
COMMENT ON COLUMN tco.accelerator.bf16_tflops IS 'peak dense BF16 TFLOPS; NULL if unknown, or if the chip has no BF16';
COMMENT ON COLUMN tco.accelerator.source IS 'where the figures come from';
