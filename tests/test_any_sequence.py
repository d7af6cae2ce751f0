"""Any sequence of writes, against a few lines of plain Python."""

import copy
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tracker import Beta, InputError, Ledger


class Bench(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.ledger = Ledger(Path(self.folder.name, "ledger.db"))
        self.receipt = self.ledger.new("rye")
        self.stream = Ledger(self.ledger.location).__enter__()  # it must catch up on the other
        self.lot = {"prior": (2, 2), "batches": {}}  # each number: successes, trials, tray, open
        self.numbers, self.undoable, self.events, self.past = 0, [], [], {}

    def teardown(self):
        for event, posterior in self.past.items():
            assert self.ledger.lot("rye", as_of=event).posterior == posterior
        assert self.ledger.verify().events == len(self.events) or not self.events
        self.stream.__exit__()
        self.folder.cleanup()

    def attempt(self, allowed, write):
        if allowed:
            self.receipt = write()
            self.undoable.append(copy.deepcopy(self.lot))
        else:
            with pytest.raises(InputError):
                write()
        return allowed

    @rule(
        y=st.integers(0, 6),
        n=st.integers(5, 6),
        tray=st.sampled_from([None, "A", "B"]),
        open=st.booleans(),
        again=st.booleans(),
        streaming=st.booleans(),
    )
    def log(self, y, n, tray, open, again, streaming):
        ledger = self.stream if streaming else self.ledger
        batches = self.lot["batches"]
        number = next((k for k, b in batches.items() if b[3] and b[2] == tray), None)
        if number:
            allowed = not again and n == batches[number][1] and y >= batches[number][0]
        elif tray:
            allowed = open or again or all(b[2] != tray for b in batches.values())
        else:
            allowed = not open and (again or not any(b[3] and b[1] == n for b in batches.values()))
        if self.attempt(
            allowed and y <= n,
            lambda: ledger.log("rye", (y, n), tray=tray, open=open, again=again),
        ):
            self.numbers += not number
            batches[number or self.numbers] = (y, n, tray, open)

    @rule(number=st.integers(1, 4), y=st.integers(0, 5))
    def amend(self, number, y):
        old = self.lot["batches"].get(number)
        if self.attempt(
            old and old[:2] != (y, 5), lambda: self.stream.amend("rye", number, (y, 5))
        ):
            self.lot["batches"][number] = (y, 5, *old[2:])

    @rule(number=st.integers(1, 4))
    def void(self, number):
        if self.attempt(number in self.lot["batches"], lambda: self.ledger.void("rye", number)):
            del self.lot["batches"][number]

    @rule(prior=st.sampled_from([(2, 2), (0.07, 1 / 3)]))
    def set_prior(self, prior):
        if self.attempt(prior != self.lot["prior"], lambda: self.ledger.set("rye", prior=prior)):
            self.lot["prior"] = prior

    @precondition(lambda self: self.undoable)
    @rule()
    def undo(self):
        self.receipt = self.ledger.undo()
        self.lot = self.undoable.pop()

    @invariant()
    def the_ledger_agrees_and_has_only_grown(self):
        done = {k: b for k, b in sorted(self.lot["batches"].items()) if not b[3]}
        won, lost = sum(b[0] for b in done.values()), sum(b[1] - b[0] for b in done.values())
        posterior = Beta(self.lot["prior"][0] + won, self.lot["prior"][1] + lost)
        lot = self.ledger.lot("rye")
        assert lot.posterior == self.receipt.posterior == posterior
        assert lot.history().steps["batch"].tolist() == [None, *done]
        events = [event | {"undone": None} for event in self.ledger.events()]
        assert events[: len(self.events)] == self.events
        self.events, self.past[len(events)] = events, posterior


TestBench = Bench.TestCase
TestBench.settings = settings(max_examples=settings().max_examples // 3, stateful_step_count=25)
