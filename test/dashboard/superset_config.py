"""Settings of the private Superset. services.py puts what varies in the environment."""

import os

from celery.schedules import crontab

_home = os.environ["SUPERSET_HOME"]

SECRET_KEY = os.environ["SUPERSET_SECRET_KEY"]
SQLALCHEMY_DATABASE_URI = os.environ["TCO_SUPERSET_DATABASE"]
FEATURE_FLAGS = {"ALERT_REPORTS": True, "HORIZONTAL_FILTER_BAR": True}
FAB_ADD_SECURITY_API = True  # the test adds its users and roles through it
JWT_ACCESS_TOKEN_EXPIRES = 7200  # seconds; the test signs in to the API only once

# Superset's own policy lets the page fetch a tracking pixel and map tiles. This one names no host.
TALISMAN_ENABLED = True
TALISMAN_CONFIG = {
    "content_security_policy": {
        "default-src": ["'self'"],
        "base-uri": ["'self'"],
        "img-src": ["'self'", "blob:", "data:"],
        "worker-src": ["'self'", "blob:"],
        "style-src": ["'self'", "'unsafe-inline'"],
        "script-src": ["'self'", "'strict-dynamic'"],
        "object-src": ["'none'"],
    },
    "content_security_policy_nonce_in": ["script-src"],
    "force_https": False,
    "session_cookie_secure": False,
}

CELERY_CONFIG = {
    "broker_url": f"redis+socket://{_home}/redis.sock",
    "broker_connection_retry_on_startup": True,
    "imports": ["superset.tasks.scheduler"],
    "beat_schedule": {"reports": {"task": "reports.scheduler", "schedule": crontab()}},
}
WEBDRIVER_BASEURL = WEBDRIVER_BASEURL_USER_FRIENDLY = os.environ["TCO_SUPERSET_URL"]

# Only the test's worker has a mail sink. Nothing else sends mail.
ALERT_REPORTS_NOTIFICATION_DRY_RUN = "TCO_SMTP_PORT" not in os.environ
SMTP_HOST = "127.0.0.1"
SMTP_PORT = int(os.environ.get("TCO_SMTP_PORT", 0))
SMTP_STARTTLS = False
SMTP_USER = SMTP_PASSWORD = ""
SMTP_MAIL_FROM = "superset@example.com"
