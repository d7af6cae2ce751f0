"""The class page, used as a class would use it."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from browser import HOSTILE, LAPTOP, PHONE, unreadable
from scipy import stats

from tracker import Beta, Lot
from tracker.views import formatting

EXTREMES = ["adversarial", "flattering"]


def meridian(name="lot-meridian"):
    return Lot.from_counts("14/20,12/20", name=name, above=0.5).replay(EXTREMES)


def readout(page):
    script = """cards => cards.map(card =>
        [".count", ".beta", ".mean b"].map(part => card.querySelector(part).innerText))"""
    return [tuple(card) for card in page.eval_on_selector_all("#readout li", script)]


def reading(prior, successes, trials):
    posterior = prior.after(successes, trials)
    return f"{successes}/{trials}", str(posterior), formatting.rate(posterior.mean)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_it_opens_at_the_prior_and_keeps_its_ending_until_the_last_step(visit):
    page = visit(meridian())
    assert page.title() == "lot-meridian: does the order matter?"
    assert readout(page) == [("0/0", "Beta(2, 2)", "0.5000")] * 2
    press(page, *["ArrowRight"] * 14)
    assert readout(page) == [("0/14", "Beta(2, 16)", "0.1111"), ("14/14", "Beta(16, 2)", "0.8889")]
    press(page, "End")
    assert "Every route ends on Beta(28, 16)" in page.inner_text("body")
    assert "2 routes, one curve" in page.text_content("#right")
    press(page, "ArrowLeft")
    seen = page.inner_text("body")
    assert "39 of 40" in seen
    assert not [spoiler for spoiler in ("Beta(28, 16)", "0.6364", "ends on") if spoiler in seen]


def test_play_runs_to_the_end_and_pause_holds_it(visit):
    page = visit(meridian())
    page.clock.install()
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(1000)
    press(page, "Space")
    paused = readout(page)
    page.clock.run_for(1000)
    assert readout(page) == paused and paused[0][0] not in ("0/0", "26/40")
    press(page, "Space")
    page.clock.run_for(11_000)
    assert readout(page) == [("26/40", "Beta(28, 16)", "0.6364")] * 2


def test_a_route_tapped_out_on_a_phone_ends_where_the_others_do(visit):
    page = visit(Lot.from_counts("3/5").replay(), PHONE)
    page.tap("nav >> text=Your turn")
    for pile in ("failure", "success", "failure"):
        page.tap(f"[data-pile={pile}]")
    assert readout(page)[0] == ("1/3", "Beta(3, 4)", "0.4286")
    page.tap("[data-pile=failure]", force=True)  # that pile is empty
    assert readout(page)[0][0] == "1/3" and "Beta(5, 4)" not in page.inner_text("body")
    press(page, "s", "S")
    assert "Beta(5, 4) again" in page.inner_text(".story")
    assert "tried: 1. Possible orders: 10." in page.inner_text("footer")
    assert "Beta(2 + 3, 2 + 2)" in page.text_content("#right")
    sizes = [each.bounding_box() for each in page.locator("#piles button, #controls button").all()]
    assert min(min(size["width"], size["height"]) for size in sizes) >= 44


def test_every_path_follows_the_prior(visit):
    page = visit(meridian())
    press(page, *["ArrowRight"] * 3)

    def paths():
        return {each.get_attribute("d") for each in page.locator(".route").all()}

    before = paths()
    page.click("text=skeptical")
    assert len(before) == 4 and not before & paths()
    press(page, "ArrowRight")
    assert readout(page) == [reading(Beta(4, 16), 0, 4), reading(Beta(4, 16), 4, 4)]
    page.fill("[type=number][data-shape=alpha]", "0.25")
    page.fill("[type=number][data-shape=beta]", "-3")
    assert readout(page)[1] == reading(Beta(0.25, 16), 4, 4)
    assert "lie between 0.001 and" in page.inner_text("#prior")


def test_order_matters_once_old_counts_fade(visit, ledger):
    tests = {"2015-03-01": 24, "2018-03-01": 15, "2021-03-01": 2}
    for date, successes in tests.items():
        ledger.log("onion", f"{successes}/25", on=date)
    page = visit(ledger.lot("onion").replay())
    page.click("nav >> text=Add time")
    for date in ("2018", "2021", "2015"):
        page.click(f"#tests >> text={date}")
    for (count, _, mean), order in zip(
        readout(page), [(24, 15, 2), (2, 15, 24), (15, 2, 24)], strict=True
    ):
        weights = [Fraction(1, 16), Fraction(1, 4), 1]
        exact = (2 + np.dot(weights, order)) / (4 + 25 * sum(weights))
        assert (count, mean) == ("41/75", f"{float(exact):.4f}")
    assert "Now the order matters" in page.inner_text(".story")
    page.fill("#kept", "1")
    assert readout(page) == [reading(Beta(2, 2), 41, 75)] * 3
    assert "the routes meet again" in page.inner_text(".story")


def test_the_browsers_arithmetic_is_the_pythons(visit):
    lot = Lot.from_counts("5/9,0/4,7/7", prior=(1 / 3, 0.07))
    replay = lot.replay(["shuffle", "3,1,2"], ["batches", "3"], seed=4)
    page, shown = visit(replay), [[] for _ in replay.routes]
    for _ in range(12):
        for route, card in zip(shown, readout(page), strict=True):
            route.append(card)
        press(page, "ArrowRight")
    for cards, route in zip(shown, replay.routes, strict=True):
        steps = [
            (str(Beta(s["alpha"], s["beta"])), formatting.rate(s["mean"])) for s in route.steps
        ]
        assert [card[1:] for card in dict.fromkeys(cards)] == steps
    for alpha, beta in [(0.001, 0.5), (2, 2), (28, 16), (2, 400_002), (6e8, 4e8)]:
        exact = stats.beta(alpha, beta)
        rates = exact.mean() * np.array([0.99999, 1, 1.00002])
        script = "([shapes, rates]) => rates.map(rate => density(shapes, rate))"
        heights = page.evaluate(script, [{"alpha": alpha, "beta": beta}, rates.tolist()])
        assert heights == pytest.approx(exact.pdf(rates), rel=1e-4)


def test_a_million_steps_keep_the_dip_and_the_end_in_a_small_page(visit):
    replay = Lot.from_counts("600000/1000000").replay([*EXTREMES, "shuffle"], "seeds", 1)
    page = visit(replay)
    assert Path("page.html").stat().st_size < 100_000
    page.fill("#step", str(page.evaluate("lesson.stops.indexOf(400000)")))
    assert readout(page)[:2] == [reading(Beta(2, 2), won, 400_000) for won in (0, 400_000)]
    page.click("nav >> text=Your turn")
    press(page, "End")
    assert readout(page) == [reading(Beta(2, 2), 600_000, 1_000_000)] * 4


@pytest.mark.parametrize(
    "counts, name",
    [("14/20,12/20", HOSTILE + "x" * 120), ("1000000000/1000000000,0/7", None)],
)
def test_every_act_can_be_read_on_a_phone(visit, counts, name):
    page = visit(Lot.from_counts(counts, name=name, above=0.9).replay(), PHONE)
    for act in page.locator("nav button").all():
        act.tap()
        assert unreadable(page) == []
        press(page, "End")
        assert unreadable(page) == []


def test_every_act_fits_one_screen_of_a_laptop(visit):
    page = visit(meridian(), LAPTOP)
    for act in page.locator("nav button").all():
        act.click()
        assert page.evaluate("document.documentElement.scrollHeight") <= LAPTOP[1]
