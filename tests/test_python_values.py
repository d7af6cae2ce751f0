"""Values as a notebook has them, and results and errors that go to other processes."""

import importlib
import pickle
import pkgutil
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats
from support import counts, refused

import tracker
from tracker import Beta, InputError
from tracker.errors import Refusal
from tracker.model.rules import lots
from tracker.views import view_of


def test_numpy_numbers_are_numbers(ledger):
    ledger.log("rye", (np.int64(1), np.int64(2)), tray=np.int64(3))
    ledger.import_sheet([{"lot": "rye", "germinated": 41}], sown=np.int64(50))
    assert [(row["tray"], row["sown"]) for row in ledger.export()] == [("3", 2), (None, 50)]


@pytest.mark.parametrize("rival", ["flat", Beta(1, 1), stats.beta(1, 1)])
def test_a_lone_rival_needs_no_list(ledger, rival):
    ledger.new("rye", rivals=rival, above=0.5)
    assert [each["prior"] for each in ledger.lot("rye").decide().rivals] == ["Beta(1, 1) (flat)"]


def test_a_retry_is_known_by_its_values(ledger):
    for _ in range(2):
        ledger.log("rye", "1/2", prior=stats.beta(2, 2), id="one")
    ledger.log("rye", "1/3", tray=0, id="two")
    with refused("other counts or options"):
        ledger.log("rye", "1/3", id="two")
    assert counts(ledger, "rye") == ["1/2", "1/3"]


def test_pass_is_no_clearer_in_an_amendment_to_a_lot_that_may_count_failures(ledger):
    ledger.new("valves", below=0.1)
    ledger.log("valves", "0/1")
    with refused("may be counting failures"):
        ledger.amend("valves", 1, "pass")


def test_a_result_and_an_error_can_be_shown_by_a_process_that_has_no_ledger(meridian):
    with pytest.raises(InputError) as raised:
        meridian.void("lot-meridian", 9)
    assert repr(raised.value).startswith("NoOneBatch(\"'lot-meridian' has no batch '9'.")
    both = [meridian.lot("lot-meridian").history(), raised.value]
    show = "import pickle, sys; print(ascii([*map(str, pickle.load(sys.stdin.buffer))]))"
    shown = subprocess.check_output([sys.executable, "-c", show], input=pickle.dumps(both))
    assert shown.decode().strip() == ascii([*map(str, both)])


def test_every_refusal_has_its_words_and_survives_a_trip_between_processes():
    for module in pkgutil.walk_packages(tracker.__path__, "tracker."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    kinds = Refusal.__subclasses__()
    assert kinds and [kind for kind in kinds if not view_of(kind.__new__(kind), "refusals")] == []
    copy = pickle.loads(pickle.dumps(lots.CaseClash("oat", "Oat")))
    assert "'oat' differs from 'Oat'" in str(copy) and copy.choices[0].options == {
        "keep_case": True
    }
