"""A connection that sends any bytes as a parameter, and holds its backend to time and memory caps.

It speaks the server's protocol itself, since psql can send neither binary values nor a NUL.
"""

import os
import signal
import socket
import struct
import time

MAX_CPU_SECONDS = 20
MAX_WAIT_SECONDS = 120
MAX_MEGABYTES = 1024


class Failure(Exception):
    """A fault of tco's."""


class Lost(Failure):
    """A fault that took the connection with it."""


class ServerError(Exception):
    def __init__(self, fields):
        self.state = fields["C"]
        self.place = fields.get("F"), fields.get("L"), fields["M"].partition(" ")[0][:12]
        super().__init__(f"{self.state}: {fields['M']}")


class Binary(bytes):
    """A parameter for a type's binary input function."""


def message(kind, body=b""):
    return kind + struct.pack("!i", len(body) + 4) + body


EXECUTE = message(b"E", b"\0\0\0\0\0") + message(b"S")


def decoded(data):
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise Failure(f"the server sent invalid UTF-8: {data[:300]}") from None


def row_of(body):
    values, at = [], 2
    while at < len(body):
        length, = struct.unpack_from("!i", body, at)
        values.append(None if length < 0 else decoded(body[at + 4:at + 4 + length]))
        at += 4 + max(length, 0)
    return tuple(values)


def fields_of(body):
    return {field[0]: field[1:] for field in decoded(body).split("\0") if field}


class Connection:
    """To the Unix socket that the PG* variables name. Each statement is planned once."""

    def __init__(self, database=None):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(f"{os.environ['PGHOST']}/.s.PGSQL.{os.environ['PGPORT']}")

        # Python's own timeouts would cost each call a poll.
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", 0, 100000))
        self.pid, self.prepared, self.fault = None, {}, None
        settings = ["user", os.environ["PGUSER"], "database", database or os.environ["PGDATABASE"],
                    "client_encoding", "UTF8", "plan_cache_mode", "force_generic_plan", "", ""]
        self.exchange(message(b"", struct.pack("!hh", 3, 0) + "\0".join(settings).encode()))

    def run(self, sql, *parameters):
        """The rows of one statement, as tuples of text."""
        if sql not in self.prepared:
            name = b"%d\0" % len(self.prepared)
            self.exchange(message(b"P", name + sql.encode() + b"\0\0\0") + message(b"S"))
            self.prepared[sql] = name
        formats = values = len(parameters).to_bytes(2, "big")
        for value in parameters:
            data = value.encode() if isinstance(value, str) else value
            formats += b"\0\1" if isinstance(value, Binary) else b"\0\0"
            values += len(data).to_bytes(4, "big") + data
        return self.exchange(
            message(b"B", b"\0" + self.prepared[sql] + formats + values + b"\0\0") + EXECUTE)

    def value(self, sql, *parameters):
        return self.run(sql, *parameters)[0][0]

    def exchange(self, request):
        rows, error = [], None
        for kind, body in self.replies_to(request):
            if kind == b"D":
                rows.append(row_of(body))
            elif kind == b"E":
                error = fields_of(body)
            elif kind == b"N":
                decoded(body)
            elif kind == b"K":
                self.pid = int.from_bytes(body[:4], "big")
        if error:
            raise ServerError(error)
        return rows

    def replies_to(self, request):
        """The messages up to the one that says that the server is ready again."""
        self.started, data, at, replies = None, b"", 0, []
        try:
            self.socket.sendall(request)
            while not replies or replies[-1][0] != b"Z":
                end = at + 1 + int.from_bytes(data[at + 1:at + 5], "big")
                if len(data) < max(end, at + 5):
                    data += self.receive()
                else:
                    replies.append((data[at:at + 1], data[at + 5:end]))
                    at = end
        except OSError:
            raise self.lost("the backend crashed") from None
        return replies

    def receive(self):
        while True:
            try:
                data = self.socket.recv(1 << 16)
            except BlockingIOError:
                self.check_caps()
                continue
            if not data:
                raise ConnectionError("it closed the connection")
            return data

    def cpu_seconds(self):
        with open(f"/proc/{self.pid}/stat") as file:
            ticks = file.read().rpartition(")")[2].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    def check_caps(self):
        """Called while a statement is slow to answer. Ends a backend that is over a cap."""
        if self.pid is None:
            return
        self.started = self.started or (time.monotonic(), self.cpu_seconds())
        with open(f"/proc/{self.pid}/status") as file:
            peak = sum(int(line.split()[1]) for line in file if line.startswith("VmHWM")) // 1024
        if peak > MAX_MEGABYTES:
            excess = f"{MAX_MEGABYTES} MB"
        elif self.cpu_seconds() - self.started[1] > MAX_CPU_SECONDS:
            excess = f"{MAX_CPU_SECONDS} seconds of processor time"
        elif time.monotonic() - self.started[0] > MAX_WAIT_SECONDS:
            excess = f"{MAX_WAIT_SECONDS} seconds"
        else:
            return
        os.kill(self.pid, signal.SIGKILL)
        raise self.lost(f"the statement took over {excess}")

    def lost(self, fault):
        """Waits until the server has seen the backend go, or its restart would hit a new one."""
        deadline = time.monotonic() + 10
        while os.path.exists(f"/proc/{self.pid}") and time.monotonic() < deadline:
            time.sleep(0.05)
        self.fault = self.fault or fault  # not that of a ROLLBACK which follows it
        return Lost(self.fault)

    def close(self):
        self.socket.close()
