"""Serves the dashboard until it is interrupted."""

import sys

from services import OUTPUT, Superset

with Superset() as superset:
    superset.start()
    print(f"\nOpen {superset.url}/superset/dashboard/tco/\n"
          f"and sign in as admin, with the password {superset.password}\n\n"
          "Ctrl-C stops Superset and removes it with its database.")
    superset.web.wait()
    sys.exit(f"error: Superset has stopped: see {OUTPUT}/web.log")
