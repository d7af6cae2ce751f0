"""The report, the collection's page and the pages of pictures, as their readers see them."""

import re
from pathlib import Path

import pytest
from browser import HOSTILE, PHONE, printed, unreadable

from tracker import Lot

TODAY = "2026-06-01"
DYING = {2012: "25/25", 2015: "39/41", 2018: "26/42", 2021: "7/42", 2024: "0/42"}
LONG = (
    "Triticum aestivum landrace from the upper valley, accession %s, regenerated in the wet season"
)


@pytest.fixture
def dying(ledger):
    ledger.new("onion", above=0.8)
    for year, count in DYING.items():
        ledger.log("onion", count, on=f"{year}-03-01")
    return ledger


def test_a_dying_lots_report_says_on_its_first_screen_that_it_is_dead(dying, visit):
    page = visit(dying.report("onion", on=TODAY), PHONE)
    first, box = page.inner_text("#answer"), page.locator("#answer").bounding_box()
    assert box["y"] + box["height"] < 700 and page.title() == "onion: test report"
    for saying in ("Reject: the seed appears to be dead", "0/42", "2024-03-01", "Replace the lot"):
        assert saying in first
    assert "0.5051" not in first and "0.5051" in page.inner_text("body")
    assert page.locator("figure h3").all_inner_texts() == ["The rate over time"]


def test_accept_and_reject_look_different(meridian, visit):
    def banner(**target):
        page = visit(meridian.report("lot-meridian", on=TODAY, **target))
        look = "h => [getComputedStyle(h).color, getComputedStyle(h, '::before').content]"
        return page.inner_text(".banner h2"), *page.eval_on_selector(".banner h2", look)

    accept, reject = banner(), banner(above=0.9)
    assert accept[0].startswith("Accept") and reject[0].startswith("Reject")
    assert not set(accept) & set(reject)


@pytest.mark.parametrize(
    "counts, on, terms, headline, next_step",
    [
        ("14/20,12/20", "2026-03-03", {"above": 0.5}, "Accept", "test it again by 2027-"),
        ("46/50", "2019-01-02", {"above": 0.8}, "Retest: its last test", "due since 2020-"),
        ("1/12", TODAY, {"below": 0.1, "unit": "valves"}, "Undecided: the", "valves would settle"),
        ("20/20", TODAY, {"above": 0.99}, "Undecided: there are too few", "Test more"),
        ("98/100,70/100", TODAY, {"above": 0.5}, "Retest: its replicates", "Repeat the test"),
        ("10/50", TODAY, {"above": 0.8}, "Reject: it misses", "Regrow or replace"),
        ("10/50", TODAY, {}, "No verdict", "Set a target"),
        ("10/50", "2026-07-01", {"above": 0.8}, "Untested", "Test a first batch"),
    ],
)
def test_each_verdict_has_plain_words_and_a_next_step(
    ledger, counts, on, terms, headline, next_step
):
    ledger.log("rye", *counts.split(","), on=on)
    words = " ".join(str(ledger.report("rye", on=TODAY, **terms)).split())
    assert words.startswith(f"rye {headline}")
    assert next_step in words.partition("What to do next:")[2][:120]
    assert not re.findall(r"`|--|\w_\w", words.partition("tracker report")[0])


def test_a_lot_with_no_target_is_still_seen_to_be_dying(ledger):
    for year, count in DYING.items():
        ledger.log("onion", count, on=f"{year}-03-01")
    assert "Failing: the seed appears to be dead" in str(ledger.report("onion", on=TODAY))


def test_the_report_fits_a_phone_and_paper_with_no_number_split(ledger, visit, lacking):
    ledger.new(HOSTILE, above=0.6)
    for place, count in enumerate(["25/100", "91/100", "450000/1000000"]):
        ledger.log(HOSTILE, count, on=TODAY, tray=f"{'W' * 150}{place}", note="<i id=loud>")
    ledger.amend(HOSTILE, 1, "68/100", why="<u id=loud>")
    page = visit(ledger.report(HOSTILE, on=TODAY, level=0.9), PHONE)
    assert unreadable(page) == []
    text = page.inner_text("body")
    for saying in (
        "from 25/100 to 68/100",
        "from 450000/1000000 to 91/100",
        "<i id=loud>",
        "--level 0.9",
    ):
        assert saying in text
    assert page.locator("figure h3").all_inner_texts() == ["How the batches differ"]
    numbers = set(re.findall(r"\d[\d./-]+\d", text))
    assert {"68/100", TODAY} < numbers
    for paper in ("A4", "Letter"):
        sheets = printed(page, paper, lacking)
        assert "What to do next" in sheets[0]
        assert set(re.findall(r"\d[\d./-]+\d", " ".join(sheets))) == numbers


@pytest.fixture
def collection(ledger):
    """Two hundred lots, which get worse down the alphabet."""
    names = [f"lot {number}" for number in range(198)] + [LONG % "7", LONG % "8"]
    rows = [(name, TODAY, 200 - place, 200) for place, name in enumerate(names)]
    ledger.import_sheet([("lot", "date", "germinated", "sown"), *rows], above=0.75)
    return ledger


def test_the_collection_shows_every_lot_and_can_be_sorted_and_searched(collection, visit):
    page = visit(collection.lots(on=TODAY), PHONE)

    def names():
        return page.locator(".name").all_text_contents()

    assert len(names()) == 200 and names()[:3] == [LONG % "8", LONG % "7", "lot 197"]
    bar, line = (page.locator(part).first.bounding_box() for part in (".bar", ".bar i"))
    assert (line["x"] - bar["x"]) / bar["width"] == pytest.approx(0.75, abs=0.01)
    assert unreadable(page) == []
    page.select_option("select", label="By name")
    assert names()[:3] == ["lot 0", "lot 1", "lot 2"]
    page.select_option("select", label="Lowest estimate first")
    page.fill("[type=search]", "LOT 19")
    assert names()[0] == "lot 197" and names()[-2:] == ["lot 119", "lot 19"]
    page.tap("label[data-verdict=reject]")
    assert names() == ["lot 19"] and page.inner_text("output") == "1 shown"


def test_the_work_list_says_what_to_do(dying, visit):
    dying.log(HOSTILE, "46/50", on="2019-01-02")
    page = visit(dying.due(on=TODAY))
    old, dead = page.locator("tbody tr").all_inner_texts()
    assert all(part in old for part in ("retest", "46/50", "7 years old", "above 78%*"))
    assert all(part in dead for part in ("onion", "0/42", "regrow or replace", "above 80%"))
    assert visit(dying.due(by="2000-01-01")).title() == "0 of 2 lots due by 2000-01-01"


def test_a_still_picture_has_the_worst_lots_and_keeps_their_names_apart(collection):
    collection.lots(on=TODAY).plot("lots.svg")
    words = " ".join(re.findall(r">([^<]+)<", Path("lots.svg").read_text("utf-8")))
    for saying in (LONG % "7", LONG % "8", "175 more are left out", "target: above 0.75"):
        assert saying in words
    assert "lot 0:" not in words


@pytest.mark.parametrize("view", ["history", "sensitivity", "decide", "trend"])
def test_a_pictures_page_can_be_read_on_a_phone(dying, visit, view):
    dying.set("onion", name=LONG % "7", rivals=[f"{LONG % 8}:3,4", "flat"])
    page = visit(getattr(dying.lot(LONG % "7", last=3, on=TODAY), view)(), PHONE)
    assert page.title().startswith(LONG % "7")
    assert "Only the last 3 batches" in page.inner_text("figcaption")
    assert "target" in page.text_content("figure .narrow")
    assert unreadable(page) == []


def test_no_caption_is_clipped_in_a_wider_font(visit):
    lot = Lot.from_counts("600000/1000000", name=LONG % "7", above=0.9)
    page = visit(lot.predict(50), file="forecast.svg")
    page.set_viewport_size({"width": int(page.get_attribute("svg", "width")), "height": 900})
    page.evaluate("""document.querySelectorAll("text").forEach(text =>
        text.setAttribute("font-family", "DejaVu Sans, Verdana"))""")
    assert unreadable(page) == []
