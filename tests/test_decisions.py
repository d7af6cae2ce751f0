"""Sensitivity, verdicts and forecasts for lots of one rate."""

import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tracker import Entry, InputError, Lot

AGEING = "25/25,39/41,26/42,7/42,0/42"


def test_meridian_under_the_standard_priors(meridian):
    result = meridian.lot("lot-meridian").sensitivity()
    assert [each.name for each in result.readings] == ["mild", "flat", "optimistic", "skeptical"]
    assert result.mean_range == approx((0.5, 0.7))
    assert result.probability_range == approx((0.5, float(oracle.cdf(18, 42, 0.5))))
    assert "depends on the prior" in result.text and "does not test the model" in result.text


@pytest.mark.parametrize(
    "counts, options, saying",
    [
        ("260/400", {"above": 0.5}, "met under every prior tried"),
        ("1/12", {"prior": "flat", "rivals": ["bench:2,20"], "below": 0.1}, "do not settle it"),
        ("26/40", {}, "No target was set"),
        ("4/10", {"prior": "900,100", "rivals": ["800,100"], "above": 0.5}, "do not settle it"),
        ("", {"above": 0.5}, "Nothing has been counted"),
        (AGEING, {"above": 0.4}, "model is in doubt"),
    ],
)
def test_the_paragraph_says_what_is_settled(counts, options, saying):
    assert saying in Lot.from_counts(counts, **options).sensitivity().text


@pytest.mark.parametrize(
    "counts, target, skeptic",
    [
        ((26, 40), {"above": 0.5}, 0.2),
        ((26, 40), {"above": 0.5}, 0.5),
        ((1, 10**6), {"below": 1e-5}, 0.01),
    ],
)
def test_at_the_tipping_point_the_probability_is_the_confidence(counts, target, skeptic):
    strength = Lot.from_counts([counts], **target).sensitivity(skeptic).tipping_strength
    ((side, rate),), (y, n) = target.items(), counts
    below = float(oracle.cdf(skeptic * strength + y, (1 - skeptic) * strength + n - y, rate))
    assert below == approx(0.95 if side == "below" else 0.05, abs=1e-9)


@pytest.mark.parametrize(
    "counts, skeptic, confidence, why",
    [
        ("26/40", 0.7, 0.95, "already expects"),
        ("21/40", 0.2, 0.95, "even with no skeptic"),
        ("26/40", None, 0.5, "however strong"),
    ],
)
def test_a_missing_tipping_point_is_explained(counts, skeptic, confidence, why):
    result = Lot.from_counts(counts, above=0.5).sensitivity(skeptic, confidence)
    assert result.tipping_strength is None and why in result.tipping_text


def test_prior_shopping_is_marked(ledger):
    def late():
        return [r.name for r in ledger.lot("rye").sensitivity().readings if r.chosen_after_data]

    ledger.new("rye", rivals=["skeptical"])
    ledger.log("rye", "26/40")
    ledger.set("rye", prior="optimistic", rivals=["skeptical", "mild", "flat"])
    assert late() == ["optimistic", "flat"]
    ledger.set("rye", prior="mild")
    assert late() == ["flat"]


@pytest.mark.parametrize("side, rate", [("above", 0.6), ("below", 0.7)])
def test_the_chances_that_more_trials_settle_it_are_exact(side, rate):
    pmf = oracle.beta_binomial(28, 16, 30)
    meets = [abs((side == "above") - oracle.cdf(28 + y, 46 - y, rate)) for y in range(31)]
    accept = sum(p for p, chance in zip(pmf, meets, strict=True) if chance >= 0.9)
    reject = sum(p for p, chance in zip(pmf, meets, strict=True) if chance <= 0.1)
    outlook = Lot.from_counts("26/40", **{side: rate}).decide(0.9, more=30).more[0]
    assert [outlook["accept"], outlook["reject"]] == approx(
        [float(accept), float(reject)], rel=1e-12
    )


def test_lee_and_lius_published_predictive_probability():
    outlook = Lot.from_counts("16/23", prior="0.6,0.4", above=0.6).decide(0.9, more=17).more
    assert outlook[0]["accept"] == approx(0.5656, abs=5e-5)


def test_the_outlook_doubles_until_an_even_chance_or_ten_thousand():
    assert Lot.from_counts("26/40", above=0.6).decide().more["trials"].tolist() == [
        25,
        50,
        100,
        200,
    ]
    assert Lot.from_counts("500000/1000000", above=0.5).decide().more["trials"][-1] == 12_800


def test_a_tie_is_at_the_threshold():
    assert Lot.from_counts("26/40", prior="skeptical", above=0.5).decide(0.5).verdict == "accept"
    assert Lot.from_counts(prior="flat").sow(1).sow == 19  # exactly 19/20


def test_how_many_to_sow():
    plan = Lot.from_counts("26/40").sow(50)
    enough = [
        float(sum(oracle.beta_binomial(28, 16, n)[50:])) for n in (plan.sow - 1, plan.sow, 79)
    ]
    assert enough[0] < 0.95 <= enough[1]
    assert (plan.sow, plan.usual_sow) == (101, 79)
    assert [plan.chance, plan.usual_chance] == approx(enough[1:], abs=1e-12)


def test_a_question_with_no_answer_gets_a_reason():
    with pytest.raises(InputError, match="needs a target"):
        Lot.from_counts("26/40").decide()
    with pytest.raises(InputError, match="out of reach"):
        Lot.from_counts("1/1000000").sow(1000)


entry = st.builds(
    Entry,
    st.tuples(st.integers(0, 30), st.just(30)),
    on=st.sampled_from(["2020", "2025-09-01", "2026"]),
)


@settings(max_examples=10)
@given(
    st.lists(st.lists(entry, max_size=5), min_size=1, max_size=5),
    st.sampled_from([{}, {"last": 2}, {"pooled": True}]),
)
def test_lots_gives_the_verdict_that_decide_would(ledger, lots, view):
    names = [f"lot {len(ledger.names()) + number}" for number in range(len(lots))]
    for name, entries in zip(names, lots, strict=True):
        ledger.new(name, **{"above" if len(entries) % 2 else "below": 0.4})
        if entries:
            ledger.log(name, *entries)
    rows = {row["lot"]: row for row in ledger.lots(**view)}
    for name in names:
        lot = ledger.lot(name, **view)
        decision, row = lot.decide(more=1), rows[name]
        assert (row["verdict"], row["probability"]) == (
            decision.verdict,
            approx(decision.probability),
        )
        assert row["batches_disagree"] == decision.batches_disagree
        assert row["alpha"] == lot.posterior.alpha
