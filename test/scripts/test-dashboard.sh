#!/usr/bin/env bash
# make test-dashboard: checks the dashboard in Chromium, and a scheduled report, against SQL.
# Logs and screenshots are left in build/dashboard.

# shellcheck source=test/dashboard/setup.sh
. test/dashboard/setup.sh

# The package redis-server would add a system service. Its program is in redis-tools.
command -v redis-server >/dev/null || need_packages redis-tools
command -v "${CHROMEDRIVER:-chromedriver}" >/dev/null || need_packages chromium chromium-driver
need_superset
unset BILL
start_demo

# Without the worker, the figures hold still while they are compared.
echo "shared_preload_libraries = ''" | as_server tee -a data/postgresql.conf >/dev/null
as_server pg_ctl restart -s -D data -l server.log

with_superset test/dashboard/check.py
