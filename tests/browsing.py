"""A real browser, in which any error, dialog or request to elsewhere fails the test."""

import shutil

import pytest
from playwright.sync_api import sync_playwright
from tools import needed

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium-browser") or needed("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def browse(browser):
    troubles = []

    def open_page(address, home=None, beside=None, **options):
        page, home = (
            (beside.context if beside else browser.new_context(**options)).new_page(),
            home or address.partition("#")[0],
        )
        page.set_default_timeout(60_000)
        page.on(
            "console",
            lambda message: "Failed to load resource" in message.text or troubles.append(message.text),
        )
        page.on("pageerror", lambda error: troubles.append(error))
        page.questions, page.agrees = [], True

        def answer(dialog):
            (page.questions if dialog.type == "confirm" else troubles).append(dialog.message)
            dialog.accept() if page.agrees else dialog.dismiss()

        page.on("dialog", answer)
        page.on(
            "request",
            lambda request: request.url.startswith((home, "data:", "blob:")) or troubles.append(request.url),
        )
        page.goto(address)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert troubles == []


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


PHONE = {"width": 360, "height": 700}
FLAWS_IN = """(table) => {
  const flaws = [...table.querySelectorAll("tbody td:not(:empty)")]
    .filter((cell) => cell.parentElement.checkVisibility() && !cell.checkVisibility())
    .map((cell) => `hidden: ${cell.textContent}`);
  const texts = document.createTreeWalker(table, NodeFilter.SHOW_TEXT);
  const words = new Intl.Segmenter("th", { granularity: "word" });
  const edge = Math.min(table.parentElement.getBoundingClientRect().right, innerWidth) + 1;
  while (texts.nextNode()) {
    const node = texts.currentNode;
    for (const { segment, index, isWordLike } of words.segment(node.data)) {
      if (!isWordLike || node.parentElement.closest("svg")) continue;
      const word = new Range();
      word.setStart(node, index);
      word.setEnd(node, index + segment.length);
      const boxes = [...word.getClientRects()];
      const isBroken = boxes.some((box) => Math.abs(box.top - boxes[0].top) > 4);
      if (isBroken && segment.length < 36) flaws.push(`broken: ${segment}`);
      if (boxes.some((box) => box.right > edge)) flaws.push(`out of sight: ${segment}`);
    }
  }
  return flaws;
}"""


def flaws_in_tables(page):
    """Words that are broken or beyond the edge. The grid of every pair of bots scrolls by design."""
    tables = page.locator("table:not(.heat):visible, dl:visible").all()
    return [flaw for table in tables for flaw in table.evaluate(FLAWS_IN)]
