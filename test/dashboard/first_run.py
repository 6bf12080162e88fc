"""Makes Superset's tables, roles and admin user.

Superset's three commands for this would each spend seconds loading it, and show the password to ps.
"""

import os

import flask_migrate
from superset.app import create_app
from superset.extensions import appbuilder

with create_app().app_context():
    flask_migrate.upgrade()
    appbuilder.add_permissions(update_perms=True)
    appbuilder.sm.sync_role_definitions()
    appbuilder.sm.add_user("admin", "Demo with", os.environ["TCO_DATA"], "admin@example.com",
                           appbuilder.sm.find_role("Admin"), os.environ["TCO_ADMIN_PASSWORD"])
    appbuilder.session.commit()
