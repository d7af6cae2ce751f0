"""A ledger on a PostgreSQL server that several people share."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sqlalchemy import make_url
from support import counts, sql

from tracker import Ledger, LedgerError


@pytest.fixture
def lab(new_postgres):
    """The owner's URL, a colleague's role, and the colleague's URL."""
    db, role = new_postgres(), f"bo_{uuid.uuid4().hex}"
    Ledger(db).log("rye", "1/2")
    sql(db, f"CREATE ROLE {role} LOGIN PASSWORD 'sown'")
    yield db, role, make_url(db).set(username=role, password="sown").render_as_string(False)
    sql(db, f"DROP OWNED BY {role}", f"DROP ROLE {role}")


def test_a_colleague_is_told_the_grants_that_let_them_in_and_keeps_a_schema_of_their_own(lab):
    db, role, theirs = lab
    sql(db, f"CREATE SCHEMA AUTHORIZATION {role}")
    with pytest.raises(LedgerError, match="GRANT") as refusal:
        Ledger(theirs).lots()
    sql(db, *re.findall(r"GRANT .*;", str(refusal.value)))
    for _ in range(2):
        Ledger(theirs).log("rye", "1/3")
        assert counts(Ledger(theirs), "rye") == counts(Ledger(db), "rye")
        sql(theirs, "CREATE TABLE IF NOT EXISTS recipes (name text)")
    assert Ledger(theirs).verify().events == 4


def test_a_stream_goes_on_after_its_connection_is_cut(new_postgres):
    with Ledger(db := new_postgres()) as stream:
        stream.log("rye", "1/2")
        others = "datname = current_database() AND pid <> pg_backend_pid()"
        sql(db, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {others}")
        with pytest.raises(LedgerError, match="Nothing was stored"):
            stream.log("rye", "1/3")
        stream.log("rye", "1/4")
        assert counts(stream, "rye") == ["1/2", "1/4"]


@pytest.fixture
def pooled(new_postgres, lacking):
    """A database behind PgBouncer, whose clients all share one connection to the server."""
    if not (pgbouncer := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
        lacking("no PgBouncer: install it to test behind a pooler")
    url = make_url(new_postgres())
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        login = f"user={url.username}" + (f" password={url.password}" if url.password else "")
        Path(folder, "ini").write_text(
            f"[databases]\n* = host={url.host} port={url.port or 5432} {login}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n"
        )
        as_nobody = ["-u", "nobody"] if os.geteuid() == 0 else []  # it will not run as root
        with subprocess.Popen([pgbouncer, "-q", *as_nobody, f"{folder}/ini"]) as server:
            for _ in range(100):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield url.set(host="127.0.0.1", port=port).render_as_string(False)
            server.kill()


def test_streams_work_behind_pgbouncer(pooled):
    def work(lot):
        with Ledger(pooled) as stream:
            for _ in range(8):  # the driver would prepare a statement on its sixth run
                stream.log(lot, "1/3")
            return counts(stream, lot)

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(work, ["rye", "barley"])) == [["1/3"] * 8] * 2
