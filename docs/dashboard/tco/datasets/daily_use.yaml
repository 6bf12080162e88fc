table_name: daily_use
schema: tco
description: The hour ledger.
main_dttm_col: day
sql: |
  SELECT day, state, chip_hours FROM tco.report_daily_use
columns:
- {column_name: day, type: DATE, is_dttm: true, verbose_name: Day}
- {column_name: state, type: TEXT, verbose_name: State}
- {column_name: chip_hours, type: NUMERIC}
metrics:
- metric_name: total
  verbose_name: Chip-hours
  expression: round(sum(chip_hours), 1)
- metric_name: figure
  verbose_name: Busy
  expression: |
    coalesce(to_char(100 * sum(CASE state WHEN 'busy' THEN chip_hours ELSE 0 END)
      / nullif(sum(chip_hours) FILTER (WHERE state <> 'unknown'), 0), 'FM990.0%'), 'Not measured')
- metric_name: note
  verbose_name: Note
  expression: |
    coalesce('of ' || to_char(sum(chip_hours) FILTER (WHERE state <> 'unknown'), 'FM999,999,999,999,990')
      || ' measured chip-hours; the Team filter does not apply', 'a bill does not say whether a chip worked')
database_uuid: d316e88e-ab49-54da-9f19-39e3d3cbeab3
uuid: f1c6b50e-3300-5fb8-99a2-bbcc32db4bee
version: 1.0.0
