"""Pages in a real browser, and what a reader sees of them."""

import shutil
import subprocess
from pathlib import Path

import pytest

PHONE, LAPTOP = (390, 844), (1366, 768)
HOSTILE = "</script><b id=loud>種子 & 'co\" ${x} {{ y }} \x07"

# Each piece of text that is shown: its size on the screen, and whether an edge cuts it.
_TEXTS = """() => {
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_TEXT), found = [];
  while (walker.nextNode()) {
    const node = walker.currentNode, parent = node.parentElement, range = new Range();
    range.selectNode(node);
    const box = range.getBoundingClientRect();
    if (!node.data.trim() || !box.width) continue;
    const matrix = parent.getScreenCTM?.() ?? {a: 1, b: 0};
    const size = parseFloat(getComputedStyle(parent).fontSize) * Math.hypot(matrix.a, matrix.b);
    let cut = box.left < 0 || box.right > innerWidth;
    for (let frame = parent; frame; frame = frame.parentElement) {
      const edge = frame.getBoundingClientRect();
      if (getComputedStyle(frame).overflowX !== "visible")
        cut ||= box.left < edge.left - 1 || box.right > edge.right + 1;
    }
    found.push({text: node.data, size, cut});
  }
  return found;
}"""


def unreadable(page):
    """The text that is under 12 px, or is cut off at either side."""
    texts = page.evaluate(_TEXTS)
    assert texts
    return [each for each in texts if each["size"] < 12 or each["cut"]]


def printed(page, paper, lacking):
    """The text of each sheet of paper."""
    if not shutil.which("pdftotext"):
        lacking("no pdftotext: install poppler-utils to test printing")
    page.pdf(path="printed.pdf", format=paper)
    command = ["pdftotext", "-layout", "printed.pdf", "-"]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode().split("\f")[:-1]


@pytest.fixture(scope="module")
def chromium(lacking):
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        lacking("no browser: install Chromium to test the pages")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(chromium):
    """Opens a result's page, which must ask for nothing else, raise no error and stay text."""
    context, troubles = chromium.new_context(offline=True, has_touch=True), []
    context.set_default_timeout(10_000)
    page = context.new_page()
    page.on("console", lambda message: troubles.append(message.text))
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("request", lambda asked: asked.is_navigation_request() or troubles.append(asked.url))

    def visit(result, size=LAPTOP, file="page.html"):
        result.plot(file)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto(Path(file).absolute().as_uri())
        assert page.locator("#loud").count() == 0
        return page

    yield visit
    context.close()
    assert troubles == []
