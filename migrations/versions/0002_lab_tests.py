"""Outcomes, the date of sowing, parts of a day, and how a sheet is read.

Every new column is empty in the rows that exist, and a hash leaves out empty columns, so the
hashes stay valid. Columns are added in place, which keeps the guards.
"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("writes", sa.Column("layout", sa.Text))
    op.add_column("batch_events", sa.Column("sown_on", sa.Text))
    for outcome in ("abnormal", "hard", "dormant", "dead", "empty"):
        op.add_column("batch_events", sa.Column(outcome, WHOLE))
    if op.get_bind().dialect.name != "sqlite":  # SQLite's INTEGER columns can hold 0.5 already
        op.alter_column("batch_events", "day", type_=sa.Double)
