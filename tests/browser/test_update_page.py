import io
import re

import openpyxl
import pytest
from playwright.sync_api import expect
from pytest import approx

from core.data.gallery import examples

COIN = {"likelihood": "bernoulli", "prior": "beta(4,2)", "data": "HTTHTTTH"}


def test_opens_whole_and_plays_without_the_server(open_app):
    app = open_app(settings={})
    assert app.page.title() == "Update · NextPrior"
    app.press("Step forward")
    expect(app.page).to_have_url(re.compile("step=1"))
    app.settle()
    box = app.player.bounding_box()
    assert box["y"] + box["height"] <= 768
    session = app.page.context.new_cdp_session(app.page)
    session.send("Network.enable")
    sent = []
    session.on("Network.webSocketFrameSent", sent.append)
    app.page.get_by_label("Speed").select_option("20×")
    app.press("Play")
    app.page.wait_for_function("document.querySelector('[data-step]').dataset.step >= 10")
    assert not sent
    app.press("Pause")
    expect(app.page).to_have_url(re.compile(r"step=\d\d"))


def test_the_posterior_turns_into_the_prior(open_app):
    app = open_app(**COIN, step=3)
    old_posterior = app.player.locator('.np-main [data-mark="posterior-curve.posterior.line"]').get_attribute("d")
    prior = app.player.locator('.np-main [data-mark="posterior-curve.prior.turned"]')
    colour = prior.get_attribute("stroke")
    app.press("Step forward")
    expect(app.player.locator(".np-now")).to_have_text("posterior becomes prior")
    app.at_step(4)
    assert prior.get_attribute("stroke") == colour
    assert re.findall(r"[ML]([\d.]+)", prior.get_attribute("d")) == re.findall(r"[ML]([\d.]+)", old_posterior)


def test_scrubbing_keys_and_markers(open_app):
    app = open_app(**COIN)
    app.page.get_by_label("Step", exact=True).fill("5")
    app.at_step(5)
    assert (app.on_axis("mle-rule"), app.on_axis("map-rule")) == approx((2 / 5, 5 / 9), abs=0.003)
    for key, step in (("End", 8), ("ArrowLeft", 7), ("Home", 0), ("ArrowRight", 1)):
        app.page.keyboard.press(key)
        app.at_step(step)
    expect(app.player.get_by_role("status")).to_contain_text(
        "Step 1 of 8: heads. Beta(4, 2) × P(H | p) → Beta(5, 2). MLE: 1. MAP: 0.8."
    )


def test_markers_follow_a_zoom_and_values_show_on_hover(open_app):
    app = open_app(**COIN, step=8)
    box, mouse = app.player.locator(".np-main").bounding_box(), app.page.mouse
    mouse.move(box["x"] + box["width"] * 0.53, box["y"] + 60)
    expect(app.player.locator(".np-main")).to_contain_text("posterior density ≈ 2.9")
    mouse.move(box["x"] + box["width"] * 0.3, box["y"] + 60)
    mouse.down()
    mouse.move(box["x"] + box["width"] * 0.7, box["y"] + 62, steps=5)
    mouse.up()
    expect(app.page.get_by_label("Lock the axes")).to_have_attribute("aria-pressed", "true")
    assert (app.on_axis("mle-rule"), app.on_axis("map-rule")) == approx((3 / 8, 6 / 12), abs=0.002)


def test_a_new_prior_keeps_data_and_position_and_the_link_restores_all(open_app):
    app = open_app(**COIN, step=5)
    with app.redrawing():
        app.enter("a: weight towards 1, exactly", "10")
    app.at_step(5)
    assert app.on_axis("map-rule") == approx(11 / 15, abs=0.003)
    app.pick("More options")
    with app.redrawing():
        app.pick("First prior × all data so far")
    assert app.query == COIN | {"prior": "beta(10,2)", "step": "5", "view": "all", "more": "yes"}
    again = open_app(**app.query)
    again.at_step(5)
    assert again.player.get_attribute("data-scene") == app.player.get_attribute("data-scene")


def test_calling_out_results(open_app):
    app = open_app()
    with app.redrawing():
        app.press("Clear")
    for name in ("+ heads", "+ heads", "+ tails", "+ heads", "+ tails", "Undo"):
        app.press(name)
    expect(app.page).to_have_url(re.compile(r"added=1(\+|%20)1(\+|%20)0(\+|%20)1(&|$)"))
    app.at_step(4)
    app.reads("MLE", "0.75")
    with app.redrawing():
        app.press("Shuffle")
    app.reads("MLE", "0.75")


def test_reduced_motion_shows_only_whole_steps(open_app):
    app = open_app(settings={"reduced_motion": "reduce"}, **COIN)
    app.press("Step forward")
    app.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert app.player.get_attribute("data-step") == "1"


def test_uploading_real_data(open_app):
    app = open_app(likelihood="poisson", prior="gamma(2,1)")
    rows = "".join(f"secret{index},{deaths}\n" for index, deaths in enumerate(examples()["horse-kicks"].data.split()))
    app.upload("kicks.csv", f"corps,deaths\n{rows}".encode())
    app.press("deaths")
    app.press("Last step")
    app.at_step(200)
    assert (app.on_axis("mle-rule"), app.on_axis("map-rule")) == approx((122 / 200, 123 / 201), abs=0.001)
    expect(app.page).to_have_url(re.compile("step=200"))
    assert "secret" not in app.page.url
    open_app(**app.query).reads("MLE", "0.61")


def test_a_messy_workbook(open_app):
    book = openpyxl.Workbook()
    book.active.title = "Spring"
    for row in (
        ["Wing lengths"],
        [],
        ["specimen", " Length "],
        ["a", 1.5],
        ["b", "2,5"],
        ["c", None],
        ["d", "lost"],
        ["e", 5],
        ["Total", 9],
    ):
        book.active.append(row)
    for row in (["specimen", "Length"], ["z", 100], ["w", 200]):
        (book["Autumn"] if "Autumn" in book else book.create_sheet("Autumn")).append(row)
    book.save(content := io.BytesIO())
    app = open_app(likelihood="normal(sd=1)", prior="normal(0,1)")
    app.upload("wings.xlsx", content.getvalue())
    app.press("Spring")
    app.press("Length")
    expect(app.page.get_by_test_id("stAlert")).to_contain_text('Row 7, column "Length"')
    app.press("Skip 1 unusable row")
    app.press("Last step")
    app.reads("MLE", "3")
    app.reads("Mean", "2.25")
    expect(app.page.get_by_test_id("stAlert")).to_contain_text("Skipped 1 row with a missing value (row 6)")


def test_a_file_too_large_for_a_link_says_so(open_app):
    app = open_app(**COIN)
    app.upload("flips.csv", b"flip\n" + b"H\nT\nH\nH\n" * 5000)
    expect(app.page.get_by_test_id("stAlert")).to_contain_text("too large for a link")
    app.press("Last step")
    app.reads("MLE", "0.75")
    expect(open_app(**app.settle().query).page.get_by_test_id("stAlert")).to_contain_text("Upload or paste them again")


def test_users_text_stays_text(open_app):
    labels = ["![x](http://127.0.0.1:9/a.png)", "<img src=x>", "**b** :smile:"]
    data = 'table(y=["' + '","'.join(labels) + '"])'
    app = open_app(likelihood="categorical", prior="dirichlet(1,1,1)", data=data, step=3)
    for label in labels:
        expect(app.player.get_by_role("rowheader", name=label)).to_be_visible()
    assert app.page.locator("[data-testid=stApp] img").count() == 0
    app.visit(likelihood="poisson", prior="flat", data=data)
    assert labels[0] in app.page.get_by_test_id("stAlert").inner_text().replace("\u2060", "")
    assert app.page.locator("[data-testid=stAlert] :is(img, a)").count() == 0


def test_bad_input_is_explained_and_kept(open_app):
    app = open_app(**COIN)
    app.enter("Observations", "H T X H T")
    expect(app.page.get_by_test_id("stAlert")).to_contain_text('Value 3: "X"')
    expect(app.page.get_by_label("Observations", exact=True)).to_have_value("H T X H T")
    app.enter("Observations", "H T H H T")
    app.press("Last step")
    app.reads("MLE", "0.6")


def test_dragging_the_prior(open_app):
    app = open_app(**COIN)
    handle = app.page.get_by_role("slider", name="The first prior's median")
    box, mouse = handle.bounding_box(), app.page.mouse
    mouse.move(box["x"] + 16, box["y"] + 16)
    mouse.down()
    with app.redrawing():
        mouse.move(box["x"] - 200, box["y"], steps=8)
    mouse.up()
    expect(app.page).not_to_have_url(re.compile("beta%284%2C2"))
    app.settle()
    moved = float(handle.get_attribute("aria-valuenow"))
    assert moved == approx(0.4, abs=0.03)
    with app.redrawing():
        handle.press("ArrowRight")
    assert float(handle.get_attribute("aria-valuenow")) == approx(moved + 0.02, abs=0.005)


def test_a_drawn_region_of_zero_never_recovers(open_app):
    app = open_app(likelihood="bernoulli", prior="beta(2,2)", data="H" * 30)
    with app.redrawing():
        app.choose("Prior for p", "Drawn by hand")
    box, mouse = app.player.locator(".np-main").bounding_box(), app.page.mouse
    with app.redrawing():
        mouse.move(box["x"] + box["width"] * 0.53, box["y"] + box["height"] - 20)
        mouse.down()
        mouse.move(box["x"] + box["width"] - 2, box["y"] + box["height"] - 20, steps=6)
        mouse.up()
    expect(app.page).to_have_url(re.compile(r"(%2C0){20}%5D"))
    app.press("Last step")
    assert 0.4 < app.on_axis("map-rule") < 0.5


def test_stating_a_belief(open_app):
    app = open_app(**COIN, more="yes")
    app.press("State a belief")
    app.choose("How to say it", "Two quantiles")
    app.enter("is at", "0.3")
    app.enter("lies at", "0.5")
    with app.redrawing():
        app.press("Use this prior")
    assert app.query["prior"] == "beta(3.26374,7.18513)"


def test_the_tabs(open_app):
    app = open_app(**COIN, step=8, ask="p < 0.5")
    expect(app.page.get_by_test_id("stMetricValue").last).to_have_text("0.5")
    app.pick("Formula")
    expect(app.page.locator(".katex")).to_contain_text("Beta(6+1")
    app.pick("What the prior expects")
    expect(app.page.get_by_test_id("player").nth(1)).to_contain_text("will number 2 to 10")
    app.pick("Steps")
    with app.page.expect_download() as download:
        app.page.get_by_test_id("stDownloadButton").locator("button").click()
    assert download.value.path().read_text("utf-8-sig").splitlines()[-1].startswith("8,H,8,0.375,0.5,")
    app.pick("Python")
    scope = {"print": (printed := []).append}
    exec(app.page.get_by_test_id("stCode").inner_text().replace("nextprior.core", "core"), scope)
    assert printed[0]["parameters"]["p"]["mean"] == 0.5


@pytest.mark.parametrize("kind", ["Counts", "Waiting times", "Measurements", "Categories"])
def test_each_kind_of_data_opens_ready_to_play(open_app, kind):
    app = open_app()
    with app.redrawing():
        app.choose("The data are", kind)
    app.press("Last step")
    app.at_step(50)


def test_an_example_is_one_click_away(open_app):
    app = open_app("examples")
    assert app.page.title() == "Examples · NextPrior"
    expect(app.page.get_by_test_id("stImage")).to_have_count(len(examples()))
    app.page.get_by_role("link", name="Globe tossing").click()
    app.press("Last step")
    app.reads("MAP", "0.667")
