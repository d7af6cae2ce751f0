"""What is asked of the estimate: verdicts, due dates, forecasts, trends and comparisons."""

import datetime as dt
import inspect
import re

import numpy as np
import oracle
import pytest
from pytest import approx
from support import ago, dated_lot, refused, said

from tracker import Ledger, Lot
from tracker.model import parse

DYING = [(16, "25/25"), (12, "39/41"), (8, "26/42"), (4, "7/42"), (0, "0/42")]
DAY = dt.timedelta(1)


@pytest.fixture
def bank(ledger):
    dated_lot(ledger, "Oat/dead", DYING, above=0.85)
    dated_lot(ledger, "Oat/poor", [(0.5, "60/100")], above=0.85)
    dated_lot(ledger, "onion", [(8, "46/50")], above=0.8)
    dated_lot(ledger, "fresh", [(0, "96/100 95/100 97/100 96/100")], above=0.85, storage="frozen")
    dated_lot(ledger, "aimless", [(4, "96/100")])
    dated_lot(ledger, "empty", [], above=0.5)
    return ledger


def test_a_verdict_expires_on_the_day_that_is_due(ledger):
    lot = dated_lot(ledger, "oak", [(9, "96/100 95/100 97/100 96/100")], above=0.85)
    decision = lot.decide()
    assert (decision.verdict, decision.last_test) == ("retest", ago(9))
    assert ago(8) < decision.due < ago(2)
    assert [lot.decide(on=decision.due - n * DAY).verdict for n in (1, 0)] == ["accept", "retest"]
    assert decision.probability == approx(lot.estimate.sf(0.85))
    assert f"Last tested 9 years ago ({ago(9)}) at 96% (384/400); probably" in said(decision)
    assert f"due for a retest since {decision.due}" in said(decision)


def test_due_is_the_day_of_the_test_at_the_earliest_and_ten_years_on_at_the_latest(ledger):
    ledger.log("valve", "1/200", on="2018-05-04")
    lot = ledger.lot("valve", unit="valves")
    assert [lot.decide(below=rate).due for rate in (0.01, 0.1)] == [
        dt.date(2018, 5, 4),
        dt.date(2028, 5, 4),
    ]
    assert Lot.from_counts("26/40").decide(above=0.5).due is None


def test_a_unit_is_named_in_place_of_seeds(ledger):
    lot = dated_lot(ledger, "valve", [(8, "1/200")], below=0.1, unit="valves")
    pages = [lot.decide(), lot.predict(30), lot.sow(2), lot.show(), lot.replay(), lot.sensitivity()]
    for result in (*pages, ledger.log("valve", "0/50")):
        assert "seed" not in said(result) and re.search("valves|by valve", said(result))


def test_a_test_from_a_wrong_clock_is_named_and_gives_no_verdict(ledger, monkeypatch):
    monkeypatch.setattr(parse, "date_counted", parse.date)
    lot = dated_lot(ledger, "oak", [(-30, "99/100")], above=0.5)
    assert lot.decide().verdict == "untested" == ledger.lots().rows[0]["verdict"]
    assert f"Batch 1 (99/100) is dated {ago(-30)}" in said(lot.decide())
    assert "over a year ahead gives no verdict, in oak" in said(ledger.due())
    ledger.log("oak", "10/100", on=ago(-0.1))
    decision = ledger.lot("oak").decide()
    assert (decision.verdict, decision.estimate.on) == ("reject", ago(-0.1))


@pytest.mark.parametrize(
    "counts, terms, verdict",
    [
        ("20/20", {"above": 0.99}, "undecided"),
        ("15/20", {"above": 0.99}, "reject"),
        ("0/1", {"below": 0.05}, "undecided"),
        ("4/10", {"above": 0.5, "prior": "900,100"}, "undecided"),
        ("6/10", {"above": 0.5, "prior": "900,100"}, "accept"),
    ],
)
def test_the_prior_alone_gives_no_verdict(counts, terms, verdict):
    decision = Lot.from_counts(counts).decide(**terms)
    assert decision.verdict == verdict
    assert ("a prior alone gives no verdict" in said(decision)) == (verdict == "undecided")


def test_a_dead_lot_is_rejected_though_its_batches_together_pass(ledger):
    assert dated_lot(ledger, "old", DYING).decide(above=0.4).verdict == "reject"


def test_the_cost_of_each_choice():
    good = float(oracle.cdf(2, 12, 0.1))
    lot = Lot.from_counts("1/12", prior="flat", below=0.1)
    costs = lot.decide(costs="400,100").costs
    assert (costs.accept, costs.reject) == approx((400 * (1 - good), 100 * good))
    assert (costs.choice, lot.decide(costs=(1, 100)).costs.choice) == ("reject", "accept")
    assert "accepting is 248.5, and of rejecting 37.87" in said(lot.decide(costs="400,100"))
    for bad in ("400", "-1,2", "0,0", "nan,1", "a,b"):
        with refused("not two costs"):
            lot.decide(costs=bad)


@pytest.mark.parametrize(
    "tests", [[(8, "46/50")], [(0, "18/20 10/20")], [(0, "16/20 " * 60 + "12/20 20/20 " * 25)]]
)
def test_the_chances_that_more_settle_it_are_what_logging_them_gives(ledger, tests):
    lot = dated_lot(ledger, "oak", tests, above=0.775)
    ends = {"accept": 0, "reject": 0, "undecided": 0}
    for successes, chance in enumerate(lot.predict(20).pmf):
        ledger.log("oak", (successes, 20))
        ends[ledger.lots().rows[0]["verdict"]] += chance
        ledger.undo()
    outlook = lot.decide(more=20).more[0]
    assert [outlook["accept"], outlook["reject"]] == approx(
        [ends["accept"], ends["reject"]], abs=0.03
    )
    assert ends["accept"] + ends["reject"] > 0.1


def test_a_forecast_says_its_interval_low_end_first():
    forecast = Lot.from_counts("26/40").predict(50)
    below = np.cumsum([float(each) for each in oracle.beta_binomial(28, 16, 50)])
    assert (
        (forecast.low, forecast.high) == (22, 41) == tuple(np.searchsorted(below, [0.025, 0.975]))
    )
    assert "expect a count of 31.82; 95% predictive interval 22 to 41." in said(forecast)


def test_the_number_to_sow_is_the_least_that_the_forecast_allows():
    lot = Lot.from_counts("198/200,150/200,196/200,160/200")
    plan = lot.sow(100)
    enough = [lot.predict(sown).pmf[100:].sum() for sown in (plan.sow - 1, plan.sow)]
    assert enough[0] < 0.95 <= enough[1] == approx(plan.chance)
    assert plan.sow > lot.sow(100, pooled=True).sow + 30 and f"Sow {plan.sow} seeds" in said(plan)


def test_a_dead_lot_has_no_number_to_sow(ledger):
    plan = dated_lot(ledger, "old", DYING).sow(50)
    assert plan.sow is None and "Nothing germinated in the newest test" in said(plan)
    plan = dated_lot(ledger, "ancient", [(90, "46/50")], storage="room").sow(50)
    assert plan.sow is None and "too uncertain" in said(plan)


def test_lots_come_in_order_of_need_and_then_of_severity(bank):
    rows = list(bank.lots())
    assert [(row["lot"], row["verdict"]) for row in rows] == [
        ("Oat/dead", "reject"),
        ("Oat/poor", "reject"),
        ("onion", "retest"),
        ("empty", "untested"),
        ("fresh", "accept"),
        ("aimless", None),
    ]
    for row in rows:
        estimate = bank.lot(row["lot"]).estimate
        assert [row[key] for key in ("mean", "low", "high")] == approx(
            [estimate.mean, estimate.low, estimate.high]
        )
    assert re.search(r"onion .* 46/50 +8 years +retest", str(bank.lots()))
    assert bank.lots("oat/*", "FRESH").rows["lot"].tolist() == ["Oat/dead", "Oat/poor", "fresh"]
    with refused("rye"):
        bank.lots("oat/*", "rye*")


def test_many_lots_get_the_answers_that_each_would_alone(ledger):
    rows = [
        (f"lot {n}", str(ago(years)), n % 41, 40) for n in range(1100) for years in (0, n % 7 + 1)
    ]
    ledger.import_sheet([("lot", "date", "germinated", "sown"), *rows])
    found = {row["lot"]: row for row in ledger.lots(above=0.5)}
    for name in ("lot 30", "lot 901", "lot 999"):
        decision = ledger.lot(name).decide(above=0.5, more=1)
        assert (found[name]["verdict"], found[name]["due"]) == (decision.verdict, decision.due)
        assert found[name]["low"] == approx(decision.estimate.low)


def test_the_work_list(bank, cli):
    rows = cli.json("due")
    assert [row["lot"] for row in rows] == ["onion", "aimless", "Oat/poor", "Oat/dead"]
    assert (rows[1]["verdict"], rows[1]["mark"]) == ("retest", approx(0.85 * 0.96))
    assert rows[0]["due"] == str(bank.lot("onion").decide().due)
    assert len(cli.json(f"due --by {ago(0.5)}")) == 3 and len(cli.json(f"due --by {ago(-11)}")) == 5
    page = said(bank.due())
    assert re.search(
        r"tested 8 years ago at 92% \(46/50\); probably \d+% to 9\d% today; retest", page
    )
    assert "regrow" in page and "want of a dated test: 1 lot" in page


def test_a_trend_passes_through_what_was_known_on_each_day(ledger):
    lot = dated_lot(ledger, "old", DYING, above=0.85)
    trend = lot.trend()
    for point in trend.points:
        estimate = lot.show(on=point["date"]).estimate
        assert [point[key] for key in ("mean", "low", "high")] == approx(
            [estimate.mean, estimate.low, estimate.high]
        )
    half = trend.half_on
    assert ago(12) < half.low < ago(7) < half.date < ago(5) < half.high < ago(0) == trend.due
    assert f"fallen below 50% around {half.date.year}, and probably between" in said(trend)


def test_a_trend_looks_ahead_to_the_half(ledger):
    lot = dated_lot(ledger, "oak", [(6, "96/100"), (0, "80/100")], storage="room")
    half = lot.trend().half_on
    for day, end in ((half.date, "mean"), (half.low, "low")):
        before, after = (getattr(lot.show(on=day - n * DAY).estimate, end) for n in (1, 0))
        assert before >= 0.5 > after
    assert half.high > half.date and lot.trend(last=1, storage="cool").half_on.high is None
    assert lot.trend().points[-1]["date"] > ago(-9.9)
    assert lot.trend(storage="none").half_on is None
    assert "no trend without a dated test" in said(Lot.from_counts("26/40").trend())


def test_compare_names_the_higher_lot(ledger):
    poor, good = (dated_lot(ledger, n, [(0, c)]) for n, c in (("poor", "20/40"), ("good", "30/40")))
    exact = float(oracle.chance_higher(32, 12, 22, 22))
    assert good.compare(poor).p_first_higher == approx(exact, abs=1e-10)
    assert f"good has a higher rate than poor is {exact:.4f}" in said(good.compare(poor))
    assert f"poor has a higher rate than good is {1 - exact:.4f}" in said(poor.compare(good))


def test_a_comparison_of_many_agrees_with_random_draws(bank):
    names = ["onion", "aimless", "fresh", "Oat/dead"]
    draws = [bank.lot(name).estimate.sample(200_000, seed) for seed, name in enumerate(names)]
    compared = bank.compare(*names)
    best = np.bincount(np.argmax(draws, axis=0), minlength=4) / 200_000
    assert compared.lots["p_best"].tolist() == approx(best, abs=0.004)
    assert len(compared.pairs) == 6 and compared.p_first_higher is None
    for pair in compared.pairs:
        gaps = draws[names.index(pair["first"])] - draws[names.index(pair["second"])]
        found = [
            (gaps > 0).mean(),
            gaps.mean(),
            *((gaps < pair[e]).mean() for e in ("low", "high")),
        ]
        assert [pair["p_first_higher"], pair["difference"], 0.025, 0.975] == approx(
            found, abs=0.004
        )


@pytest.mark.parametrize("lots", ["onion aimless", "onion fresh aimless"])
def test_against_one_lot(bank, cli, lots):
    pairs = cli.json(f"compare {lots} --against FRESH")["pairs"]
    assert [(p["first"], p["second"]) for p in pairs] == [("onion", "fresh"), ("aimless", "fresh")]


def test_a_prior_given_after_the_counts_is_marked(bank):
    def late(name, **options):
        return [each.chosen_after_data for each in bank.lot(name).sensitivity(**options).readings]

    assert late("onion", rivals=["8,2"]) == [False, True]
    assert late("onion", prior="8,2", rivals=["mild"]) == [True, False]
    assert late("empty", prior="8,2", rivals=["flat"]) == [False, False]
    assert "Beta(8, 2), was chosen after" in said(bank.lot("onion").decide(prior="8,2"))


@pytest.mark.parametrize("successes", range(13))
def test_counts_that_would_have_astonished_the_prior(successes):
    pmf = oracle.beta_binomial(20, 20, 12)
    astonishing = min(sum(pmf[: successes + 1]), sum(pmf[successes:])) < 0.01
    shown = Lot.from_counts([(successes, 12)], prior="20,20").show()
    assert shown.prior_conflict == astonishing == ("astonished" in said(shown))


def test_keywords_are_named_and_replace_the_lots_own():
    for method in (Ledger.lot, Ledger.due, Lot.from_counts, Lot.decide, Lot.history):
        parameters = inspect.signature(method).parameters
        assert {"prior", "on", "storage"} <= set(parameters) and "options" not in parameters
    lot = Lot.from_counts("2/20,18/20", above=0.5, last=1)
    assert (lot.decide().verdict, lot.decide(below=0.5).verdict) == ("accept", "reject")
    assert lot.show(last=2).trials == 40
    with refused("no option 'rivals'"):
        lot.history(rivals=["flat"])
    with refused("no outcomes"):
        lot.show(credit="hard")


def test_confidence_is_refused_where_it_would_do_nothing(cli):
    assert "--level" in cli.refusal("predict --counts 26/40 --next 9 --confidence 0.8")


def test_a_decision_as_a_table_has_its_estimate_and_costs():
    decision = Lot.from_counts("1/12", prior="flat", below=0.1).decide(
        costs=(400, 100), more=[5, 9]
    )
    assert [(row["trials"], row["mean"], row["costs_choice"]) for row in decision] == [
        (5, 1 / 7, "reject"),
        (9, 1 / 7, "reject"),
    ]


def test_a_difference_from_a_lot_known_exactly_has_the_others_interval():
    vague, known = Lot.from_counts("26/40"), Lot.from_counts("500000000/1000000000")
    (pair,), (mirrored,) = vague.compare(known), known.compare(vague)
    ends = [vague.posterior.low - 0.5, vague.posterior.high - 0.5]
    assert [pair["low"], pair["high"]] == approx(ends, abs=1e-4)
    assert [-mirrored["high"], -mirrored["low"]] == approx(ends, abs=1e-4)


def test_age_does_not_lift_a_rejection(ledger):
    lot = dated_lot(ledger, "oat", [(3, "77/100")], above=0.85)
    decision = lot.decide()
    assert (decision.verdict, decision.reason) == ("reject", "rejected when tested")
    assert decision.probability > 0.05 and "rejected at its last test" in said(decision)
    assert "regrow" in said(ledger.due()) and "Regrow" in said(lot.report())
    # Against a ceiling, a falling rate does come to meet its target.
    assert lot.decide(below=0.65, storage="room").verdict == "undecided"


def test_a_dead_lot_with_no_target_is_among_the_first(ledger):
    dated_lot(ledger, "dead", [(8, "48/50"), (0, "0/50")])
    dated_lot(ledger, "plain", [(0, "48/50")])
    dated_lot(ledger, "sound", [(0, "48/50")], above=0.5)
    found = [(row["lot"], row["verdict"]) for row in ledger.lots()]
    assert found == [("dead", None), ("sound", "accept"), ("plain", None)]
    assert said(ledger.lots()).count("below the seed banks' mark of 82%") == 1


def test_a_lot_that_is_overdue_is_not_told_to_wait(ledger):
    dated_lot(ledger, "valve", [(12, "1/200")], below=0.1)
    assert "retest, as 10 years have passed" in said(ledger.due())


def test_the_receipt_of_an_older_count_gives_the_newest_test(ledger):
    ledger.log("oat", "46/50", on=ago(0.1))
    assert f"({ago(0.1)}) at 92% (46/50)" in said(ledger.log("oat", "45/50", on=ago(0.2)))


def test_an_absurd_number_to_sow_gives_way_to_a_fresh_test(ledger):
    lot = dated_lot(ledger, "old", [(6, "18/20")], storage="room")
    plan = lot.sow(30)
    assert plan.sow > 100_000 and f"{plan.sow:,}" not in said(plan)
    assert "too uncertain" in said(plan) and "Test it afresh" in said(plan)
    usual = f"suggests {plan.usual_sow}, which is enough with probability {plan.usual_chance:.4f}"
    assert usual in said(plan)
    for sensible in (lot.sow(30, storage="frozen"), Lot.from_counts("0/1,1/99").sow(30, 0.9999)):
        assert f"Sow {sensible.sow:,} seeds" in said(sensible)


def test_compare_takes_patterns(bank, cli):
    def compared(line):
        return [row["lot"] for row in cli.json(f"compare {line}")["lots"]]

    assert compared("'oat/*'") == ["Oat/dead", "Oat/poor"]
    assert compared("onion 'o*' --against Oat/poor") == ["onion", "Oat/dead", "Oat/poor"]
    assert compared("'oni*' --counts 1/2") == ["onion", "counts 2 (1/2)"]
    assert "matches two or more" in cli.refusal("compare 'oni*'")
    before = bank.events().rows[-1]["event"]
    bank.log("Oat/*", "1/2")
    assert bank.compare("Oat/*", "onion").lots["lot"].tolist() == ["Oat/*", "onion"]
    assert bank.compare("Oa*", as_of=before).lots["lot"].tolist() == ["Oat/dead", "Oat/poor"]
    bank.import_sheet([("lot", "germinated", "sown"), *((f"n{n}", 1, 2) for n in range(101))])
    with refused("finds 101 lots"):
        bank.compare("n*")


def test_the_advice_fits_a_lot_with_no_target(ledger):
    fresh = dated_lot(ledger, "fresh", [(0, "9/10")])
    poor = dated_lot(ledger, "poor", [(16, "1/100")])
    dated_lot(ledger, "valve", [(16, "1/100")], unit="valves")
    assert [row["due"] for row in ledger.due("fresh", "poor")] == [ago(16), ago(0)]
    assert "; test more seeds" in said(ledger.due("fresh"))
    assert "; regrow or replace" in said(ledger.due("poor"))
    assert "; test more valves" in said(ledger.due("valve"))
    assert "regrow" not in said(ledger.due("poor", above=0.01))
    assert "test more seeds" in said(fresh.report()) and "Regrow" in said(poor.report())
    assert "No lot here has a target, so there are no verdicts. Add `--above" in said(ledger.lots())


def test_a_fall_that_may_have_happened_already_is_worded_so(ledger):
    trend = dated_lot(ledger, "old", [(4, "18/20")], storage="room").trend()
    assert trend.half_on.low < ago(0) < trend.half_on.date
    assert re.search(
        r"expected to fall below 50% around [\w ]+\. That may have happened as early as [\w -]+, "
        f"or may not happen until {trend.half_on.high.year}",
        said(trend),
    )


def test_an_axis_that_all_but_reaches_zero_starts_there(ledger):
    assert re.search(r"interval 0 0\.\d", said(dated_lot(ledger, "a", [(16, "1/100")]).trend()))
