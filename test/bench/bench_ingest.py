"""The worker against a fake Google on the same machine, and the views over a year of history."""

import gzip
import http.client
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.parse

from harness import Session, figure, heading, private_megabytes, same_answer, scaled, target

PROJECTS = 20
POLL_SECONDS = 300
USD_PER_MILLION_SERIES = 0.50
DATA = os.environ["SANDBOX"] + "/data"


def world(tpus, projects):
    """Half are nodes of two hosts, and the rest VMs. Each has 8 chips, and every tenth is idle."""
    kinds = [{"type": "v5litepod-8", "hosts": 2, "idle_duration": True}] * 2 + [
        {"kind": kind, "type": "ct5lp-hightpu-8t", "chips_per_host": 8} for kind in ("gke", "gce")]
    return {
        "projects": [{"id": f"project-{n}", "number": str(1000 + n)} for n in range(projects)],
        "tpus": [{"project": f"project-{n // 4 % projects}", "name": f"tpu-{n}", **kinds[n % 4],
                  "created": int(time.time()) - 3 * 86400, "duty": 70.25 if n % 10 else 0,
                  "tensorcore": 31.5 if n % 10 else 0} for n in range(tpus)],
    }


class Google:
    def __init__(self, folder):
        self.process = subprocess.Popen(
            [sys.executable, "test/fake_google/server.py", folder], stdout=subprocess.PIPE)
        self.port = int(self.process.stdout.readline())

    def ask(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request(method, path, body, headers or {})
        return connection.getresponse().read()

    def control(self, **command):
        return json.loads(self.ask("POST", "/control", json.dumps(command)))

    def download(self, requests):
        """The seconds that it takes only to fetch and unzip the same replies."""
        token = json.loads(self.ask(
            "GET", "/computeMetadata/v1/instance/service-accounts/default/token",
            headers={"Metadata-Flavor": "Google"}))["access_token"]
        headers = {"Authorization": "Bearer " + token,
                   "Accept-Encoding": "gzip", "User-Agent": "gzip"}
        start = time.perf_counter()
        for request in requests:
            if "pageSize" in request["url"]:
                url = urllib.parse.quote(request["url"], safe="/?&=")
                gzip.decompress(self.ask("GET", url, headers=headers))
        return time.perf_counter() - start


def restart(**settings):
    """Restarts the server with these settings beside its own, and returns a session."""
    with open(DATA + "/postgresql.auto.conf", "w") as file:
        file.writelines(f"{name} = '{value}'\n" for name, value in settings.items())
    owner = os.stat(DATA)
    as_owner = {"user": owner.st_uid, "group": owner.st_gid} if os.getuid() == 0 else {}
    subprocess.run(["pg_ctl", "restart", "-s", "-D", DATA, "-l", "server.log"],
                   cwd=os.environ["SANDBOX"], check=True, **as_owner)
    return Session()


def watch(session, passes):
    """Waits for more passes. Returns the worker's peak megabytes, and those after each pass."""
    count = "SELECT count(*) FROM tco.ingest_run WHERE step = 'findings'"
    find = "SELECT pid FROM pg_stat_activity WHERE backend_type = 'tco worker'"
    first, peak, after = int(session.run(count)), 0, []
    while not (pid := session.run(find)):
        time.sleep(0.05)
    while len(after) < passes:
        for _ in range(5):
            peak = max(peak, private_megabytes(pid))
            time.sleep(0.02)
        after += [private_megabytes(pid)] * (int(session.run(count)) - first - len(after))
    same_answer("the run log",
                session.run("SELECT bool_and(status = 'ok') FROM tco.ingest_run"), "t")
    return peak, after


def last_pass(session):
    """The seconds of the last pass, and the points that it read."""
    seconds, points = session.run("""
        SELECT extract(epoch FROM max(finished_at) - pass_at),
            sum(rows) FILTER (WHERE step LIKE '%metrics')
        FROM tco.ingest_run GROUP BY pass_at ORDER BY pass_at DESC LIMIT 1""").split("|")
    return float(seconds), int(points)


def begin(google, settings, tpus, projects=PROJECTS):
    """Starts the worker on a new fleet."""
    session = restart()
    session.run("SET client_min_messages = warning; DROP EXTENSION tco; CREATE EXTENSION tco;"
                "INSERT INTO tco.gcp_scope VALUES ('organizations/1')")
    session.close()
    google.control(world=world(tpus, projects))
    return restart(**settings)


def large_fleet(google, settings):
    tpus = scaled(2000)
    heading(f"Ingest: {tpus:,} TPUs with {tpus * 8:,} chips in {PROJECTS} projects")
    session = begin(google, {**settings, "tco.backfill": "1d", "tco.poll_interval": "1d"}, tpus)
    peak, _ = watch(session, 1)
    seconds, points = last_pass(session)
    same_answer("the idle rule",
                session.run("SELECT count(*) FROM tco.tpu_finding WHERE rule = 'idle'"),
                str(len(range(0, tpus, 10))))
    figure("a day's backfill", f"{seconds:.1f} s", f"{points:,} points")
    figure("  points a second", f"{points / seconds:,.0f}",
           target("100,000", points / seconds >= 1e5))
    figure("  only downloading the same replies",
           f"{google.download(google.control()['requests']):.1f} s")

    session.close()
    google.control()
    session = restart(**settings)
    peak = max(peak, watch(session, 1)[0])
    seconds, points = last_pass(session)
    seen = google.control()
    figure("a steady pass", f"{seconds:.1f} s",
           f"{points:,} points " + target("30 s", seconds < POLL_SECONDS / 10))
    figure("  only downloading the same replies", f"{google.download(seen['requests']):.1f} s")
    figure("  requests", len(seen["requests"]))
    monthly = seen["series"] * 730 * 3600 / POLL_SECONDS / 1e6
    figure("  series returned", f"{seen['series']:,}", f"{monthly:,.0f} million a month, "
           f"{max(monthly - 1, 0) * USD_PER_MILLION_SERIES:,.0f} USD")
    figure("worker's peak memory", f"{peak:.0f} MB", target("256 MB", peak < 256))
    session.close()

    session = begin(google, {**settings, "tco.backfill": "1h"}, 4 * PROJECTS)
    watch(session, 1)
    figure(f"requests in a pass with only {4 * PROJECTS} TPUs",
           session.run("SELECT sum(requests) FROM tco.ingest_run WHERE step <> 'prices'"))
    session.close()


def many_passes(google, settings):
    passes = max(scaled(500), 20)
    heading(f"Ingest: {passes} passes over 20 TPUs in one project, one a second")
    session = begin(google, {**settings, "tco.backfill": "1h", "tco.poll_interval": "1s"}, 20, 1)
    _, after = watch(session, passes)
    early, late = (statistics.median(after[passes * part // 10:][:passes // 10]) for part in (1, 9))
    figure("memory in the second tenth of the passes", f"{early:.1f} MB")
    figure("memory in the last tenth", f"{late:.1f} MB", target("flat", late < early + 2))
    session.close()


def history(days):
    """Fills the tables for a fleet that has run for so many days, and times the views."""
    tpus = scaled(2000)
    session = restart()
    session.run(f"""
        SET client_min_messages = warning; DROP EXTENSION tco; CREATE EXTENSION tco;
        SELECT date_trunc('day', now()) AS stop,
            date_trunc('day', now()) - interval '{days} days' AS start \\gset
        INSERT INTO tco_internal.gcp_cursor VALUES ('meter', '*', :'stop');
        INSERT INTO tco.commitment VALUES
            ('c', 'tpu-v5e', 'us-central1', {tpus * 3}, '0.84 USD/chip-hour', :'start', '3 years');
        INSERT INTO tco_internal.tpu (
            tpu_id, kind, project, region, zone, name, accelerator, chips, created_at,
            running_since, last_seen_at)
        SELECT n, 'node', 'project-' || n % {PROJECTS}, region, region || '-a',
            'tpu-' || n, 'tpu-v5e', 8,
            :'start', :'start', :'stop'
        FROM generate_series(1, {tpus}) n,
            LATERAL (SELECT (ARRAY['us-central1', 'us-east5'])[n % 2 + 1]) r (region);
        INSERT INTO tco_internal.tpu_span
        SELECT n, week, nullif(least(week + interval '7 days', :'stop'), :'stop'),
            'READY', 'on_demand',
            jsonb_build_object('team', n % 30), true
        FROM generate_series(:'start', :'stop'::timestamptz - interval '1 day', '7 days') week,
            generate_series(1, {tpus}) n;
        INSERT INTO tco_internal.tpu_usage (
            tpu_id, hour, busy_slots, idle_slots, duty_cycle, active_share)
        SELECT n, hour, CASE WHEN n % 10 > 0 THEN 1023 ELSE 0 END,
            CASE WHEN n % 10 > 0 THEN 1024 ELSE 4095 END, 0.7, 1
        FROM generate_series(:'start', :'stop'::timestamptz - interval '1 hour', '1 hour') hour,
            LATERAL (SELECT generate_series(1, {tpus}) WHERE hour IS NOT NULL OFFSET 0) t (n);
        VACUUM ANALYZE; SET jit = on""")
    day, total = session.time("""
        SELECT count(*), round(sum(cost))
        FROM tco_internal.tpu_hours(:'stop'::timestamptz - interval '1 day', :'stop')""")
    same_answer("a day's cost", total, f"{tpus * 24}|{round(24 * tpus * (3 * 0.84 + 5 * 1.20))}")
    times = [day] + [session.time(f"SELECT count(t) FROM tco.{view} t")[0]
                     for view in ("tpu", "tpu_finding")]
    session.close()
    return times


def views():
    heading(f"Views: {scaled(2000):,} TPUs with a year of history, against a week of it")
    for label, week, year in zip(("a day of tpu_hour", "tpu", "tpu_finding"),
                                 history(7), history(365)):
        figure(label, f"{year * 1000:.0f} ms", f"against {week * 1000:.0f} ms")


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        google = Google(folder)
        settings = {
            "shared_preload_libraries": "tco", "tco.database": os.environ["PGDATABASE"],
            "tco.gcp_credentials": f"{folder}/service_account.json",
            "tco.gcp_endpoint": f"http://127.0.0.1:{google.port}/{{service}}"}
        try:
            large_fleet(google, settings)
            many_passes(google, settings)
            views()
        finally:
            google.process.terminate()
            restart().close()


main()
