table_name: commitment_use
schema: tco
description: Commitments against the use that they could cover.
main_dttm_col: day
sql: |
  SELECT day, part, chip_hours
  FROM tco.report_commitment_use, LATERAL (VALUES
    ('used', used_chip_hours),
    ('unused', committed_chip_hours - used_chip_hours - unknown_chip_hours),
    ('use unknown', unknown_chip_hours),
    ('on demand', greatest(coverable_chip_hours - coalesce(used_chip_hours, 0), 0))) parts (part, chip_hours)
  WHERE chip_hours <> 0
columns:
- {column_name: day, type: DATE, is_dttm: true, verbose_name: Day}
- {column_name: part, type: TEXT, verbose_name: Part}
- {column_name: chip_hours, type: NUMERIC}
metrics:
- metric_name: total
  verbose_name: Chip-hours
  expression: round(sum(chip_hours), 1)
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: 3dc41325-60a7-523b-87c6-691bd633d0a8
version: 1.0.0
