import os

import pytest
from driver import App
from playwright.sync_api import sync_playwright

from benchmarks.harness import chromium_path, launch

LAPTOP = {"width": 1366, "height": 768}


# Not for the whole session: while Playwright runs, other tests cannot start an event loop.
@pytest.fixture(scope="module")
def browser():
    if chromium_path() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need Chromium or Chrome on the PATH.")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="module")
def warm_tab(browser):
    """A tab that has compiled the app's scripts opens it with two fifths less work."""
    return browser.new_page(viewport=LAPTOP)


@pytest.fixture
def open_app(browser, server, warm_tab):
    """Opens a page as a new visitor. No test may cause a script error, a traceback or an outside request.

    With `settings`, even empty ones, or another server, the browser too is new.
    """
    pages, faults, usual = [], [], server

    def failed(error):
        faults.append(error)

    def requested(request):
        if not request.url.startswith(("http://127.0.0.1", "data:", "blob:")):
            faults.append(request.url)

    def open_app(path="", settings=None, server=server, **query):
        fresh = settings is not None or server != usual or warm_tab in pages
        page = browser.new_context(**{"viewport": LAPTOP} | (settings or {})).new_page() if fresh else warm_tab
        pages.append(page)
        page.set_default_timeout(30_000)
        page.on("pageerror", failed)
        page.on("request", requested)
        return App(page, server).visit(path, **query)

    yield open_app
    for page in pages:
        faults += [text for tab in page.context.pages for text in tab.get_by_test_id("stException").all_inner_texts()]
        if page is not warm_tab:
            page.context.close()
            continue
        page.remove_listener("pageerror", failed)
        page.remove_listener("request", requested)
        page.goto(f"{usual}_stcore/health")
        page.evaluate("localStorage.clear(), sessionStorage.clear()")
        page.mouse.up()
        page.mouse.move(0, 0)
    assert not faults
