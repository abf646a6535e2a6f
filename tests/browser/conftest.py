import os

import pytest
from driver import App
from playwright.sync_api import sync_playwright

from benchmarks.harness import chromium_path, launch


# Not for the whole session: while Playwright runs, other tests cannot start an event loop.
@pytest.fixture(scope="module")
def browser():
    if chromium_path() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need Chromium or Chrome on the PATH.")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def open_app(browser, server):
    """Opens a page in a browser of its own. No test may cause a script error, a traceback or an outside request."""
    contexts, faults = [], []

    def open_app(path="", settings=None, server=server, **query):
        contexts.append(browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | (settings or {})))
        page = contexts[-1].new_page()
        page.set_default_timeout(30_000)
        page.on("pageerror", faults.append)
        page.on(
            "request",
            lambda request: (
                request.url.startswith(("http://127.0.0.1", "data:", "blob:")) or faults.append(request.url)
            ),
        )
        return App(page, server).visit(path, **query)

    yield open_app
    for context in contexts:
        faults += [text for page in context.pages for text in page.get_by_test_id("stException").all_inner_texts()]
        context.close()
    assert not faults
