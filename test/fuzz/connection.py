"""A connection that sends any bytes as a parameter, and holds its backend to time and memory caps.

It speaks the server's protocol itself, since psql can send neither binary values nor a NUL.
"""

import os
import re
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
        self.place = fields.get("F"), fields.get("L"), re.sub(r'(?s)".*|\d+', "", fields["M"])[:50]
        super().__init__(f"{self.state}: {fields['M']}")


class Binary(bytes):
    """A parameter for a type's binary input function."""


def message(kind, body=b""):
    return kind + struct.pack("!i", len(body) + 4) + body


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
    return {chr(field[0]): decoded(field[1:]) for field in body.split(b"\0") if field}


class Connection:
    """To the Unix socket and the database that the PG* variables name."""

    def __init__(self):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(f"{os.environ['PGHOST']}/.s.PGSQL.{os.environ['PGPORT']}")
        self.socket.settimeout(0.1)
        self.buffer, self.pid = bytearray(), None
        settings = f"user\0{os.environ['PGUSER']}\0database\0{os.environ['PGDATABASE']}\0\0"
        self.exchange(message(b"", struct.pack("!hh", 3, 0) + settings.encode()))

    def run(self, sql, *parameters):
        """The rows of one statement, as tuples of text."""
        values = [value.encode() if isinstance(value, str) else value for value in parameters]
        count = struct.pack("!h", len(values))
        formats = b"".join(struct.pack("!h", isinstance(value, Binary)) for value in values)
        data = b"".join(struct.pack("!i", len(value)) + value for value in values)
        return self.exchange(
            message(b"P", b"\0" + sql.encode() + b"\0\0\0")
            + message(b"B", b"\0\0" + count + formats + count + data + b"\0\0")
            + message(b"E", b"\0\0\0\0\0") + message(b"S"))

    def value(self, sql, *parameters):
        return self.run(sql, *parameters)[0][0]

    def exchange(self, request):
        self.started = None
        replies = []
        try:
            self.socket.settimeout(MAX_WAIT_SECONDS)
            self.socket.sendall(request)
            self.socket.settimeout(0.1)
            while (head := self.receive(5))[:1] != b"Z":
                replies.append((head[:1], self.receive(int.from_bytes(head[1:], "big") - 4)))
                if head[:1] == b"K":
                    self.pid = int.from_bytes(replies[-1][1][:4], "big")
            self.receive(1)
        except OSError as error:
            raise Lost(f"the backend crashed ({error})") from None
        for kind, body in replies:
            if kind == b"N":
                fields_of(body)
            elif kind == b"E":
                raise ServerError(fields_of(body))
        return [row_of(body) for kind, body in replies if kind == b"D"]

    def receive(self, length):
        while len(self.buffer) < length:
            try:
                data = self.socket.recv(1 << 16)
            except socket.timeout:
                self.check_caps()
                continue
            if not data:
                raise ConnectionError("it closed the connection")
            self.buffer += data
        data = bytes(self.buffer[:length])
        del self.buffer[:length]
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
        raise Lost(f"the statement took over {excess}")

    def close(self):
        self.socket.close()
