"""The private PostgreSQL server that the PG* variables name, as its owner."""

import os
from contextlib import closing

import psycopg2

READER = "tco_dashboard"


def sql(query, values=None, database=None, role="none"):
    """Runs one statement and returns its rows."""
    with closing(psycopg2.connect(dbname=database or os.environ["PGDATABASE"],
                                  options=f"-c role={role}")) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        cursor.execute(query, values)
        return cursor.fetchall() if cursor.description else None


def create_reader(password):
    sql(f"CREATE ROLE {READER} LOGIN PASSWORD %s", [password])
    sql("SELECT tco.grant_reader(%s)", [READER])


def create_empty(name):
    sql(f"CREATE DATABASE {name}")
    sql("CREATE EXTENSION tco; SELECT tco.grant_reader(%s)", [READER], name)


def load_bill(source, text, database):
    sql("SELECT tco.load_billing(%s, lo_from_bytea(0, convert_to(%s, 'UTF8')))",
        [source, text], database)


def create_superset_database():
    """Returns the URI of a home for Superset's own tables. Its scheduler fails on SQLite."""
    sql("CREATE ROLE superset LOGIN")
    sql("CREATE DATABASE superset OWNER superset")
    return f"postgresql://superset@{address('superset')}"


def address(database=None):
    """What follows the @ in a connection URI."""
    return (f"/{database or os.environ['PGDATABASE']}"
            f"?host={os.environ['PGHOST']}&port={os.environ['PGPORT']}")
