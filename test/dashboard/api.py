"""A client of Superset's REST API, and the import of the bundle through it."""

import io
import itertools
import json
import zipfile
from pathlib import Path

import requests

BUNDLE = Path("docs/dashboard/tco")
CONNECTION = "databases/tco.yaml"
SHIPPED_ADDRESS = "localhost:5432/postgres"


def zipped_bundle(address):
    """The bundle as it is shipped, apart from the address of the database."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        for path in sorted(BUNDLE.rglob("*.yaml")):
            text = path.read_text()
            if path == BUNDLE / CONNECTION:
                if f"@{SHIPPED_ADDRESS}\n" not in text:
                    raise ValueError(f"{path} does not name {SHIPPED_ADDRESS}")
                text = text.replace(SHIPPED_ADDRESS, address)
            files.writestr(str(path.relative_to(BUNDLE.parent)), text)
    return archive.getvalue()


class Api:
    def __init__(self, url, password):
        self.url = url
        self.session = requests.Session()
        self.session.trust_env = False
        login = self.call("POST", "security/login",
                          json={"username": "admin", "password": password, "provider": "db"})
        self.session.headers["Authorization"] = "Bearer " + login["access_token"]
        self.session.headers["X-CSRFToken"] = self.call("GET", "security/csrf_token/")["result"]

    def send(self, method, path, **options):
        reply = self.session.request(method, f"{self.url}/api/v1/{path}", timeout=180, **options)
        if not reply.ok:
            raise RuntimeError(f"{method} {path}: {reply.status_code} {reply.text}")
        return reply

    def call(self, method, path, **options):
        return self.send(method, path, **options).json()

    def ids(self, kind, name):
        """The ids of the charts, datasets or databases, by the field that names them."""
        rows = self.call("GET", f"{kind}/", params={"q": "(page_size:100)"})["result"]
        return {row[name]: row["id"] for row in rows}

    def import_bundle(self, address, password):
        """Sends what the form "Import dashboards" sends."""
        self.call("POST", "dashboard/import/",
                  files={"formData": ("tco.zip", zipped_bundle(address))},
                  data={"passwords": json.dumps({CONNECTION: password})})

    def connect(self, uri, **settings):
        """Changes the bundle's database connection."""
        self.call("PUT", "database/%d" % self.ids("database", "database_name")["tco"],
                  json={"sqlalchemy_uri": uri, **settings})

    def add_viewers(self, names, password):
        """Users with the roles that the guide gives a viewer."""
        role = self.call("POST", "security/roles/", json={"name": "tco viewer"})["id"]
        self.call("POST", f"security/roles/{role}/permissions",
                  json={"permission_view_menu_ids": [self.permission("database_access", "[tco]")]})
        roles = [role, self.ids("security/roles", "name")["Gamma"]]
        for name in names:
            self.call("POST", "security/users/", json={
                "username": name, "first_name": name, "last_name": "viewer", "active": True,
                "email": f"{name}@example.com", "password": password, "roles": roles})

    def permission(self, name, subject):
        for page in itertools.count():
            rows = self.call("GET", "security/permissions-resources/",
                             params={"q": f"(page:{page},page_size:100)"})["result"]
            if not rows:
                raise LookupError(f"there is no permission {name} on {subject}")
            for row in rows:
                if row["permission"]["name"] == name and subject in row["view_menu"]["name"]:
                    return row["id"]
