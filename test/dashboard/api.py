"""A client of Superset's REST API, and the import of the bundle through it."""

import io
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

    def call(self, method, path, **options):
        reply = self.session.request(method, f"{self.url}/api/v1/{path}", timeout=180, **options)
        if not reply.ok:
            raise RuntimeError(f"{method} {path}: {reply.status_code} {reply.text}")
        return reply.json()

    def ids(self, kind, name):
        """The ids of the charts, datasets or databases, by the field that names them."""
        rows = self.call("GET", f"{kind}/", params={"q": "(page_size:100)"})["result"]
        return {row[name]: row["id"] for row in rows}

    def import_bundle(self, address, password):
        """Sends what the form "Import dashboards" sends."""
        self.call("POST", "dashboard/import/",
                  files={"formData": ("tco.zip", zipped_bundle(address))},
                  data={"passwords": json.dumps({CONNECTION: password})})
