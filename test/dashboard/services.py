"""Superset and its scheduler as child processes, which are stopped on exit."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import database
from api import Api

HERE = Path(__file__).resolve().parent
OUTPUT = Path("build/dashboard").resolve()


def wait_for(what, condition, seconds=180):
    """Returns the first true result of condition()."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}; the logs are in {OUTPUT}")
        time.sleep(1)
    return result


def program(*names):
    """The path of the first of these programs that is installed."""
    return next(filter(None, map(shutil.which, names)), None) or sys.exit(
        f"error: {names[0]} is not on PATH")


def stop(process):
    """Kills a process with its children. They hold nothing that outlives the sandbox."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def leave(number, _frame):
    """Turns a signal into an exit, which a second signal does not cut short."""
    for each in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, signal.SIG_IGN)
    sys.exit(128 + number)


class Superset(ExitStack):
    """A new Superset on a free loopback port, with its files in the sandbox."""

    def __init__(self):
        super().__init__()
        for number in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, leave)
        self.home = Path(os.environ["SANDBOX"]).parent / "superset"
        self.home.mkdir(mode=0o700)
        OUTPUT.mkdir(parents=True, exist_ok=True)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = "http://127.0.0.1:%d" % self.listener.getsockname()[1]
        self.password = secrets.token_urlsafe(12)
        self.reader_password = secrets.token_urlsafe(24)
        self.environment = {
            "PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", "TZ": "UTC",
            "HOME": str(self.home), "TMPDIR": str(self.home), "SUPERSET_HOME": str(self.home),
            "SUPERSET_CONFIG_PATH": str(HERE / "superset_config.py"),
            "SUPERSET_SECRET_KEY": secrets.token_urlsafe(42), "TCO_SUPERSET_URL": self.url,
            "TCO_SUPERSET_DATABASE": database.create_superset_database(),
        }

    def spawn(self, name, command, variables=None, **options):
        with open(OUTPUT / f"{name}.log", "w") as log:
            process = subprocess.Popen(
                command, cwd=self.home, env=self.environment | (variables or {}),
                stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True, **options)
        self.callback(stop, process)
        return process

    def start(self):
        """Starts the web server, imports the bundle, and returns the admin's API client."""
        print("Starting Superset, which takes about a minute.", file=sys.stderr)
        database.create_reader(self.reader_password)
        data = "your bill" if os.environ.get("BILL") else "made-up data"
        if self.spawn("first_run", [sys.executable, HERE / "first_run.py"],
                      {"TCO_ADMIN_PASSWORD": self.password, "TCO_DATA": data}).wait():
            sys.exit(f"error: Superset did not start: see {OUTPUT}/first_run.log")

        # The socket is listening already, so the first request waits until the server is ready.
        with self.listener:
            self.web = self.spawn("web", [
                sys.executable, "-m", "gunicorn", "--bind", f"fd://{self.listener.fileno()}",
                "--threads", "6", "--timeout", "180", "superset.app:create_app()",
            ], pass_fds=[self.listener.fileno()])
        api = Api(self.url, self.password)
        api.import_bundle(database.address(), self.reader_password)
        return api

    @contextmanager
    def scheduler(self, smtp_port):
        """Runs Redis, Celery's beat and one worker, which mails through the given port."""
        # Debian's redis-server is a link to redis-check-rdb, which goes by the name it is run as.
        self.spawn("redis", ["redis-server", "--port", "0", "--save", "",
                             "--unixsocket", self.home / "redis.sock"],
                   executable=program("redis-server", "redis-check-rdb"))
        wait_for("Redis", (self.home / "redis.sock").exists, 30)
        celery = [sys.executable, "-m", "celery", "--app", "superset.tasks.celery_app:app"]
        beat = self.spawn("beat", celery + ["beat"])
        self.spawn("worker", celery + ["worker", "--concurrency", "1"],
                   {"TCO_SMTP_PORT": str(smtp_port)})
        yield
        beat.terminate()
