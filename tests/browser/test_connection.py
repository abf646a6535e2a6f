"""Nothing is lost or counted twice when the connection or the server goes away."""

import re

from playwright.sync_api import expect

from benchmarks.harness import serve

COIN = {"likelihood": "bernoulli", "prior": "beta(1,1)", "data": ""}
MANY = b"name,flip\n" + b"Ann,H\nBob,T\nCy,H\nDi,H\n" * 5000
# Lets a test cut the page's websocket, and refuse new ones for a while.
CUTTABLE = """
const Real = WebSocket;
window.sockets = [];
window.WebSocket = class extends Real {
  constructor(...given) {
    super(...given);
    sockets.push(this);
    if (window.cut) this.close();
  }
};
"""


def added(app, words):
    expect(app.page).to_have_url(re.compile("added=" + r"(\+|%20)".join(words) + "(&|$)"))


def test_a_restart_between_presses(open_app):
    with serve("app.py") as server:
        app = open_app(server=server.address, **COIN)
        for name in ("+ heads", "+ heads", "+ tails"):
            app.press(name)
        added(app, "110")
        large = open_app(server=server.address, **COIN)
        large.upload("flips.csv", MANY)
        large.press("flip")
        expect(large.page).to_have_url(re.compile("kept="))
    expect(app.player).to_contain_text("Offline")
    app.player.locator("button", has_text="+ tails").dispatch_event("click")
    with serve("app.py", port=server.port):
        added(app, "1100")
        expect(app.player).not_to_contain_text("Offline")
        app.press("+ heads")
        added(app, "11001")
        app.at_step(5)
        app.reads("MLE", "0.6")
        large.press("Last step")
        large.press("+ tails")
        large.at_step(20_001)


def test_a_press_during_a_drop_counts_once(open_app):
    app = open_app(settings={}, **COIN)
    app.page.add_init_script(CUTTABLE)
    app.visit(**COIN).press("+ heads")
    added(app, "1")
    app.page.evaluate("window.cut = true; sockets.forEach((own) => own.close())")
    expect(app.player).to_contain_text("Offline")
    app.player.locator("button", has_text="+ tails").dispatch_event("click")
    app.page.evaluate("window.cut = false")
    added(app, "10")
    app.press("+ heads")
    added(app, "101")


def test_a_tab_keeps_data_that_are_too_large_for_a_link(open_app):
    app = open_app(**COIN)
    app.enter("Observations", "HTHH" * 5000)
    expect(app.page).to_have_url(re.compile("kept="))
    app.press("Last step")
    app.press("+ tails")
    added(app, "0")
    assert app.page.evaluate("Object.keys(localStorage).filter((own) => own.startsWith('nextprior'))") == []
    app.page.reload()
    app.at_step(20_001)
    app.reads("MLE", "0.75")
    elsewhere = open_app(**app.query)
    expect(elsewhere.page.get_by_test_id("stAlert")).to_contain_text("Upload or paste them again")
    expect(elsewhere.player).to_have_count(0)


def test_a_second_visit_fetches_none_of_the_player_again(open_app):
    app, fetched = open_app(settings={}), []
    app.page.on("request", lambda request: fetched.append(request.url))
    app.visit()
    expect(app.player.locator(".xtick text").first).to_be_visible()
    assert fetched and not [address for address in fetched if "/component/" in address]
