"""Every picture, and the files that pictures are saved in."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import vl_convert
from support import refused

from tracker import Lot

AGEING = "25/25,39/41,26/42,7/42,0/42"


def picture_text(result):
    result.chart().to_dict()  # checked against Vega-Lite's schema
    result.plot("out.svg")
    return Path("out.svg").read_text("utf-8")


def test_each_picture_says_what_it_shows(meridian):
    lot, dying = meridian.lot("lot-meridian", on="2026-03-06"), Lot.from_counts(AGEING, above=0.4)
    for result, saying in [
        (lot.history(), "batch 2: Beta(28, 16)"),
        (lot.show(), "median 0.6384"),
        (lot.replay(), "lowest 0.1111"),
        (lot.sensitivity(), "skeptical: 0.5000"),
        (lot.decide(), "Further seeds"),
        (lot.predict(50), "22 to 41"),
        (lot.sow(50), "101: 0.9507"),
        (lot.compare(dying), "counts 2 (97/192)"),
        (dying.decide(), "Verdict: undecided"),
        (lot.trend(), "Dots are tests"),
        (meridian.lots(on="2026-03-06"), "lot-meridian: accept"),
    ]:
        assert saying in picture_text(result)


@pytest.mark.parametrize(
    "counts, prior",
    [
        ("", "0.001,0.001"),
        ("0/12", "jeffreys"),
        ("1/100000", "flat"),
        ("1000000000/1000000000", "1e9,0.5"),
    ],
)
def test_extreme_shapes_give_finite_pictures(counts, prior):
    lot = Lot.from_counts(counts, prior=prior, below=1e-5)
    for result in (
        lot.show(),
        lot.history(),
        lot.sensitivity(),
        *([lot.replay()] if counts else []),
    ):
        assert json.dumps(result.chart().to_dict(validate=False), allow_nan=False)


@pytest.mark.parametrize("kind, start", [("png", b"\x89PNG"), ("PDF", b"%PDF")])
def test_picture_files(cli, kind, start):
    cli(f"show --prior 30,30 --plot out.{kind}")
    assert Path(f"out.{kind}").read_bytes().startswith(start)


def test_no_output_option_overwrites_a_ledger(cli, meridian):
    meridian.backup("ledger.html")
    for line in ("history lot-meridian --plot", "report lot-meridian -o"):
        assert "is a database" in cli.refusal(f"{line} ledger.html")
    assert "names no picture" in cli.refusal("show lot-meridian --plot ledger.db")
    assert cli.json("verify --db ledger.html")["events"] == meridian.verify().events == 3


def test_the_reports_own_command_makes_it_again(cli, meridian):
    report = meridian.report(
        "lot-meridian", rivals=["bench:2,20"], since="2026", pooled=True, level=0.9
    )
    report.plot("first.html")
    meridian.log("lot-meridian", "0/50")
    cli(str(report).splitlines()[-1].strip().removeprefix("tracker "))
    assert Path("first.html").read_bytes() == Path("report.html").read_bytes()


def test_without_the_extra_the_message_says_how_to_get_it():
    script = "import sys; sys.modules['altair'] = None; from tracker.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "show", "--prior", "2,2", "--plot", "a.png"],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and 'pip install ".[plot]"' in done.stderr


def marks(result, kind):
    """The marks of one kind as they are drawn, with the height of the frame that holds them."""
    found = []

    def search(node, height):
        for item in node.get("items", []):
            if node.get("marktype") == kind and node["role"] == "mark":
                found.append(item | {"frame": height})
            search(item, item.get("height") or height)

    search(
        vl_convert.vegalite_to_scenegraph(result.chart().to_dict(validate=False))["scenegraph"], 0
    )
    return found


def test_no_curve_is_cut_off():
    points = marks(Lot.from_counts("6/10", prior="7,50").show(), "line")
    assert len({point["stroke"] for point in points}) == 3
    assert all(0 <= point["y"] <= point["frame"] and 0 <= point["x"] <= 560 for point in points)


def test_priors_that_now_agree_are_seen_to_agree():
    means = [dot["x"] for dot in marks(Lot.from_counts("600/1000").sensitivity(), "symbol")]
    assert len(means) == 4 and max(means) - min(means) < 0.02 * 560


def test_a_file_is_written_whole_or_not_at_all():
    resource = pytest.importorskip("resource")
    picture, limits = Lot.from_counts("6/10").show(), resource.getrlimit(resource.RLIMIT_FSIZE)
    Path("old.svg").write_text("as it was")
    picture.chart()  # loads the libraries while there is room
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))  # a write fails partway
    try:
        for name in ("old.svg", "new.svg"):
            with refused(f"Cannot write .{name}"):
                picture.plot(name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {file.name: file.read_text() for file in Path().iterdir()} == {"old.svg": "as it was"}


def test_saving_through_a_link_keeps_the_link_and_the_mode():
    Path("real.svg").touch(0o600)
    Path("link.svg").symlink_to("real.svg")
    Lot.from_counts("6/10").show().plot("link.svg")
    assert Path("link.svg").is_symlink() and Path("real.svg").stat().st_mode & 0o777 == 0o600
    assert "Beta(8, 6)" in Path("real.svg").read_text("utf-8")


@pytest.mark.parametrize(
    "options, opening",
    [
        ({}, "Of 40 seeds, 26 germinated (65%). The seeds were modelled"),
        ({"unit": "valves", "last": 1}, "The observed rate was 12 in 20 valves (60%). Only the"),
    ],
)
def test_the_paragraph_for_a_report_says_what_was_seen(options, opening):
    assert Lot.from_counts("14/20,12/20", **options).sensitivity().text.startswith(opening)
