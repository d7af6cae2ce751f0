"""Pairing a sheet's rows with the rows that it had when it was last imported."""

from dataclasses import dataclass, field

import numpy as np

from tracker.model import names
from tracker.model.table import Array, Row, Table, is_present, is_repeated, objects
from tracker.sheets.trays import follows, look_marks

STORED_FIELDS = ("successes", "trials", "date", "day", "tray", "note", "looks")
_COUNT = ("successes", "trials")
Pair = tuple[Row, Row]  # as it was, as it is


@dataclass
class Pairing:
    added: Table
    same: int = 0
    dated: bool = False  # whether any row that is the same, or moved on, has a date
    moved_on: list[Pair] = field(default_factory=list)  # a further look, or a last one
    retouched: list[Pair] = field(default_factory=list)  # edited, but plainly the same tray
    grown: list[Pair] = field(default_factory=list)  # more rows of single seeds
    edited: list[Pair] = field(default_factory=list)
    removed: list[Row] = field(default_factory=list)

    @property
    def reappearing(self) -> int:
        return self.same + len(self.moved_on) + len(self.retouched)


def pair(old: Table, new: Table, of_seeds: bool) -> Pairing:
    """Pairs equal rows, and then what is left by ever looser likeness."""
    # Of like rows, those untouched by hand are paired first, and void ones last.
    order, fields = np.argsort(old["touched"], kind="stable"), ("lot", "open", *STORED_FIELDS)
    twin = twins(fingerprints(old, *fields)[order], fingerprints(new, *fields))
    same = twin >= 0
    pairing = Pairing(new.take(~same), int(same.sum()), bool(is_present(new["date"])[same].any()))
    if old_places := np.delete(order, twin[same]).tolist():
        _pair_the_rest(pairing, _Unpaired(old.take(old_places), pairing.added), of_seeds)
    return pairing


def _pair_the_rest(pairing: Pairing, rest: "_Unpaired", of_seeds: bool) -> None:
    same = rest.take("label", "date", "day", "note", "open", "trail", *_COUNT)
    pairing.same += len(same)
    pairing.moved_on = rest.take("label", "date", "trail", *_COUNT, old="open", new="finished")
    for was, now in rest.take_by_trail(longer="new"):
        (pairing.moved_on if follows(was, now) else pairing.edited).append((was, now))
    pairing.dated |= any(was["date"] for was, _ in same + pairing.moved_on)
    pairing.retouched = rest.take("label", "date", *_COUNT) + rest.take_by_trail(longer="old")
    for kept, lacking in ((["label"], "undated"), (["date"], "unlabelled"), ([], "bare")):
        for side in ("old", "new"):  # a date or a label that was filled in, or left out
            pairing.retouched += rest.take(*kept, *_COUNT, **{side: lacking})

    for was, now in rest.take("label", "date", old="editable"):
        more, more_sown = (now[name] - was[name] for name in _COUNT)
        (pairing.grown if of_seeds and 0 <= more <= more_sown else pairing.edited).append(
            (was, now)
        )
    pairing.edited += rest.take("label", *_COUNT) + rest.take("label", old="labelled")
    pairing.removed, pairing.added = list(rest.sides["old"]), rest.sides["new"]


class _Unpaired:
    """The rows still to be paired, with the columns that likeness is judged by."""

    def __init__(self, old: Table, new: Table) -> None:
        # Nothing says that another count is the voided tray, unless it has its label.
        old = old.with_columns(editable=~old["void"] | is_present(old["tray"]))
        self.sides = {"old": self._described(old), "new": self._described(new)}

    @staticmethod
    def _described(rows: Table) -> Table:
        labelled, dated = is_present(rows["tray"]), is_present(rows["date"])
        return rows.with_columns(
            label=labels(rows),
            trail=np.where(is_present(rows["looks"]), rows["looks"], objects(look_marks(rows))),
            finished=~rows["open"],
            labelled=labelled,
            unlabelled=~labelled,
            undated=~dated,
            bare=~labelled & ~dated,
        )

    def take(self, *fields: str, **only: str) -> list[Pair]:
        """Takes out the pairs of one lot that agree in these fields, `only` among marked rows."""
        places = {
            side: np.flatnonzero(rows[only[side]]) if side in only else np.arange(len(rows))
            for side, rows in self.sides.items()
        }
        if not all(map(len, places.values())):
            return []
        keys = (rows.only("lot", *fields).take(places[side]) for side, rows in self.sides.items())
        twin = twins(*(fingerprints(each, "lot", *fields) for each in keys))
        paired = {"old": places["old"][twin[twin >= 0]], "new": places["new"][twin >= 0]}
        pairs = list(zip(*(self.sides[side].take(paired[side]) for side in paired), strict=True))
        for side, rows in self.sides.items():
            self.sides[side] = rows.take(np.delete(np.arange(len(rows)), paired[side]))
        return pairs

    def take_by_trail(self, longer: str) -> list[Pair]:
        """Takes out the pairs in which the `longer` side has the other's looks, and more."""
        pairs: list[Pair] = []
        self.sides = {
            side: rows.with_columns(start=rows["trail"]) for side, rows in self.sides.items()
        }
        while all(map(len, self.sides.values())):
            rows = self.sides[longer]
            starts = objects([start.rpartition(" ")[0] for start in rows["start"]])
            if not starts.any():
                break
            self.sides[longer] = rows.with_columns(start=starts)
            pairs += self.take("label", "trials", "start")
        return pairs


def labels(rows: Table) -> Array:
    keys = {tray: names.tray_key(tray) for tray in set(rows["tray"].tolist())}
    return np.fromiter(map(keys.__getitem__, rows["tray"]), object, len(rows))


def fingerprints(rows: Table, *fields: str) -> Array:
    """64 bits that are equal for equal rows, within this process. They are never stored."""
    prints = np.zeros(len(rows), np.uint64)
    for column in rows.only(*fields).columns.values():
        cells = column[:1] if is_repeated(column) else column
        cells = np.fromiter(map(hash, cells), np.int64) if column.dtype == object else cells
        prints ^= cells.astype(np.int64).view(np.uint64)
        for shift, odd in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):  # SplitMix64's mix
            prints ^= prints >> np.uint64(shift)
            prints *= np.uint64(odd)
    return prints.view(np.int64)


def twins(old: Array, new: Array) -> Array:
    """For each new fingerprint, the place of an equal old one, or -1. Each is taken once."""
    if not len(old):
        return np.full(len(new), -1)
    old_order, new_order = (np.argsort(each, kind="stable").astype(np.int32) for each in (old, new))
    old = old[old_order]
    new = new[new_order]
    places = np.searchsorted(old, new)  # the n-th of some equal prints takes the n-th old one
    places -= np.searchsorted(new, new)
    places += np.arange(len(new), dtype=np.int32)
    is_twin = (places < len(old)) & (old.take(places, mode="clip") == new)
    found = np.full(len(new), -1, np.int32)
    found[new_order[is_twin]] = old_order[places[is_twin]]
    return found
