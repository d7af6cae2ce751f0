import json
import multiprocessing
import os
import shlex
import uuid

import pytest
from browser import chromium, visit  # noqa: F401
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from sqlalchemy import NullPool, create_engine, make_url

from tracker import Ledger
from tracker.cli.app import tracker

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("TRACKER_TEST_EXAMPLES", 40)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="inject every fault, not a quick share")
    parser.addoption("--no-skips", action="store_true", help="fail where a test would be skipped")


@pytest.fixture(scope="session")
def lacking(request):
    return pytest.fail if request.config.getoption("--no-skips") else pytest.skip


@pytest.fixture(autouse=True)
def _a_place_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TRACKER_DB", str(tmp_path / "ledger.db"))
    monkeypatch.setenv("TRACKER_USER", "ann")
    monkeypatch.setenv("TRACKER_DEBUG", "1")


@pytest.fixture
def ledger():
    return Ledger()


@pytest.fixture
def meridian(ledger):
    ledger.new("lot-meridian", prior="2,2", above=0.5)
    ledger.log("lot-meridian", "14/20", on="2026-03-03")
    ledger.log("lot-meridian", "12/20", on="2026-03-06")
    return ledger


@pytest.fixture
def new_postgres(lacking):
    """Makes empty databases on the server that TRACKER_TEST_POSTGRES names."""
    if not (server := os.environ.get("TRACKER_TEST_POSTGRES")):
        lacking("no PostgreSQL: set TRACKER_TEST_POSTGRES to a server's URL")
    url, names = make_url(server), []
    engine = create_engine(url.set(drivername="postgresql+psycopg"), poolclass=NullPool)
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as admin:

        def make():
            names.append(f"tracker_{uuid.uuid4().hex}")
            admin.exec_driver_sql(f"CREATE DATABASE {names[-1]}")
            return url.set(database=names[-1]).render_as_string(hide_password=False)

        yield make
        for name in names:
            admin.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def new_db(request, tmp_path):
    if request.param == "postgresql":
        return request.getfixturevalue("new_postgres")
    return lambda: str(tmp_path / f"{uuid.uuid4().hex}.db")


@pytest.fixture
def db(new_db):
    return new_db()


class Cli:
    def run(self, line, stdin=None, charset="utf-8"):
        runner = CliRunner(charset=charset)
        return runner.invoke(
            tracker, shlex.split(line), stdin, prog_name="tracker", catch_exceptions=False
        )

    def __call__(self, line, stdin=None, **settings):
        done = self.run(line, stdin, **settings)
        assert done.exit_code == 0, done.stderr
        return done.stdout

    def prose(self, line):
        return " ".join(self(line).split())

    def json(self, line):
        return json.loads(self(f"{line} --format json"), parse_constant=pytest.fail)

    def refusal(self, line, stdin=None):
        done = self.run(line, stdin)
        assert done.exit_code in (1, 2) and not done.stdout, done.stdout
        return done.stderr


@pytest.fixture
def cli():
    return Cli()


@pytest.fixture(scope="session")
def processes():
    """Starts processes that have the product loaded already."""
    context = multiprocessing.get_context("forkserver")
    heavy = ["tracker.ledger.importing", "tracker.store.integrity", "alembic.command", "conftest"]
    context.set_forkserver_preload(
        [*heavy, "psycopg", "sqlalchemy.dialects.postgresql", "rapidfuzz"]
    )
    return context
