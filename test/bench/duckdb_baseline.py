"""DuckDB as a baseline: the same rows in its own storage, with decimals."""

import os
import tempfile

from harness import Shell


class DuckDB(Shell):
    """A database file in a temporary folder. It fetches no extension."""

    def __init__(self):
        self.folder = tempfile.TemporaryDirectory(dir=os.environ["SANDBOX"])
        super().__init__([os.environ["DUCKDB"], "-init", os.devnull, "-bail", "-list", "-noheader",
                          f"{self.folder.name}/bench.duckdb"], ".print")
        self.run("SET autoinstall_known_extensions = false; SET enable_progress_bar = false")
        self.version = self.run("SELECT version()")

    def copy(self, session, table, columns):
        """Makes a table with the rows of PostgreSQL's table of that name."""
        path = f"{self.folder.name}/rows.csv"
        session.run(f"\\copy {table} TO '{path}' CSV\n")
        self.run(f"CREATE TABLE {table} ({columns}); COPY {table} FROM '{path}' (HEADER false); "
                 "CHECKPOINT")
        os.remove(path)

    def close(self):
        super().close()
        self.folder.cleanup()


def decimal_text(scaled, places):
    """SQL for an integer over 10^places, as PostgreSQL prints it without trailing zeros."""
    return (f"rtrim(rtrim(format('{{}}.{{:0{places}d}}', ({scaled}) // {10 ** places}, "
            f"(({scaled}) % {10 ** places})::BIGINT), '0'), '.')")
