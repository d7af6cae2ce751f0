import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tracker import Beta, InputError, Lot

batch = st.integers(1, 30).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))
lots = st.lists(batch, min_size=1, max_size=5)
priors = st.tuples(st.floats(0.001, 1e9), st.floats(0.001, 1e9))
ORDERS = ["logged", "reversed", "date", "adversarial", "flattering", "shuffle"]


def path(route):
    return [(step["alpha"], step["beta"]) for step in route.steps]


@given(lots, priors, st.integers(1, 50))
def test_every_route_ends_on_exactly_the_same_beta(batches, prior, size):
    replay = Lot.from_counts(batches, prior=prior).replay(
        ORDERS, ["batches", "seeds", "pooled", size], 1
    )
    won, tried = map(sum, zip(*batches, strict=True))
    assert replay.same_final
    for route in replay.routes:
        assert route.final == Beta(prior[0] + won, prior[1] + (tried - won))
        assert all(0 <= step["successes"] <= step["trials"] for step in route.steps)


@given(lots, priors)
def test_no_order_of_the_batches_goes_beyond_the_extreme_ones(batches, prior):
    lot = Lot.from_counts(batches, prior=prior)
    worst, best = lot.replay(["adversarial", "flattering"], "batches").routes
    orders = [
        ",".join(map(str, each)) for each in itertools.permutations(range(1, len(batches) + 1))
    ]
    routes = lot.replay(orders).routes
    assert min(route.lowest for route in routes) == approx(worst.lowest, rel=1e-14)
    assert max(route.highest for route in routes) == approx(best.highest, rel=1e-14)


def test_meridian_sinks_and_peaks():
    worst, best = Lot.from_counts("14/20,12/20").replay(["adversarial", "flattering"]).routes
    assert worst.steps[14]["mean"] == worst.lowest == 2 / 18
    assert best.highest == 28 / 30


@pytest.mark.parametrize(
    "order, group, expected",
    [
        ("reversed", "batches", [(1, 4), (16, 9), (19, 16), (25, 20)]),
        ("2,3,1", "batches", [(1, 4), (4, 11), (19, 16), (25, 20)]),
        ("logged", "pooled", [(1, 4), (25, 20)]),
        ("adversarial", 15, [(1, 4), (1, 19), (15, 20), (25, 20)]),
        ("logged", 30, [(1, 4), (18, 17), (25, 20)]),
    ],
)
def test_order_first_then_cut(order, group, expected):
    assert (
        path(Lot.from_counts("6/10,3/10,15/20", prior="1,4").replay(order, group).routes[0])
        == expected
    )


def test_a_made_up_inner_order_is_owned_up_to():
    lot = Lot.from_counts("14/20,12/20")
    assert lot.replay(group=10).routes[0].steps["successes"].tolist() == [0, 7, 7, 6, 6]
    assert "made up" in str(lot.replay(group=10))
    assert "made up" not in str(lot.replay(group=20))


def test_a_seed_is_one_shuffle_however_it_is_cut():
    lot = Lot.from_counts("14/20,12/20")
    by_seed, by_ten = (lot.replay("shuffle", group, seed=5).routes[0] for group in ("seeds", 10))
    assert path(by_seed)[::10] == path(by_ten)
    assert (
        len({tuple(path(route)) for route in lot.replay(["shuffle"] * 2, "seeds", 5).routes}) == 2
    )


def test_every_shuffle_is_equally_likely():
    routes = Lot.from_counts("2/4").replay(["shuffle"] * 1200, "seeds", seed=1).routes
    tally = Counter(tuple(route.steps["successes"]) for route in routes)
    assert len(tally) == 6 and all(160 < times < 240 for times in tally.values())


def test_a_lot_too_large_for_single_seeds_goes_by_batches():
    lot = Lot.from_counts(["900000000/1000000000"] * 1000)
    assert [route.group for route in lot.replay().routes] == [
        "batches",
        "batches",
        "pooled",
        "batches",
    ]
    assert lot.replay(["shuffle", "logged"], 7 * 10**8, seed=1).final["alpha"] == 2 + 9e11


@pytest.mark.parametrize(
    "order, group", [("1,1", ()), ("1", ()), ("best", ()), ((), 0), ((), "few")]
)
def test_a_bad_route_is_refused(order, group):
    with pytest.raises(InputError, match=r"Give|Rearrange"):
        Lot.from_counts("14/20,12/20").replay(order, group)


def test_where_the_batches_disagree_it_is_the_model_that_is_wrong():
    told = " ".join(str(Lot.from_counts("25/25,39/41,26/42,7/42,0/42").replay()).split())
    assert "Every route ends on Beta(99, 97)" in told and "the model that is wrong" in told


def test_routes_that_ended_apart_would_be_reported(monkeypatch):
    def losing_a_seed(successes, trials, cuts):
        return np.minimum(cuts, successes.sum() - 1), False

    monkeypatch.setattr("tracker.analysis.replay._spread_evenly", losing_a_seed)
    replay = Lot.from_counts("14/20,12/20").replay(group=["batches", "seeds"])
    assert not replay.same_final and "do NOT end on the same Beta" in str(replay)
