"""The refusals of questions that have no answer."""

from tracker.errors import Refusal
from tracker.model.table import Array


class NoTarget(Refusal):
    lot: str | None


class PastTheLimit(Refusal):
    unit: str


class NoBatches(Refusal):
    pass


class TooManySteps(Refusal):
    trials: int


class NotEveryBatch(Refusal):
    numbers: Array


class NoDays(Refusal):
    lot: str
    batch: int


class TooFewReplicates(Refusal):
    replicates: int
