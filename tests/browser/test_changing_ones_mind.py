"""Undo takes back any change, and no setting outlives its meaning."""

import re
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.harness import serve

COIN = {"likelihood": "bernoulli", "prior": "beta(1,1)"}


def test_undo_brings_back_typed_data_from_any_distance(open_app):
    app = open_app(**COIN, data="HHTH")
    app.pick("Simulate")
    with app.redrawing():
        app.press("Clear")
    app.choose("The data are", "Counts")
    for _ in range(3):
        with app.redrawing():
            app.press("Undo")
    assert app.query.items() >= (COIN | {"data": "HHTH"}).items()


def test_added_labels_stay_what_they_were(open_app):
    app = open_app(likelihood="categorical(red,green)", prior="flat", data="", added="0 0", step=2)
    with app.redrawing():
        app.press("+ red")
    with app.redrawing():
        app.enter("Labels, between commas", "black, red, green")
    assert app.query["added"] == '"red" "red" "red"'
    pets = open_app(**COIN, data="cat dog", success="cat", added="1 1", step=4)
    pets.choose("Counts as a success", "dog")
    pets.reads("MLE", "0.25")


def test_another_column_forgets_the_last_ones_labels(open_app):
    app = open_app(**COIN, data="pet,won\ncat,yes\ndog,no\ncat,no", column="pet", success="cat", step=3)
    app.choose("Observations are in", "won")
    app.reads("MLE", "0.333")


def test_the_player_and_the_address_agree_on_the_step(open_app):
    app = open_app(**COIN, data="HT" * 20, step=30)
    with app.redrawing():
        app.enter("Observations", "HHTH")
    app.at_step(4)
    expect(app.page).to_have_url(re.compile("step=4(&|$)"))


def test_a_click_on_the_plot_keeps_the_other_columns(open_app):
    data = "name,x,y\nAnn,0,1\nBob,1,NA\nCy,2,2\nDi,3,4"
    app = open_app("regression", likelihood="linear(x)", prior="auto", data=data, step=3)
    with app.redrawing():
        app.player.locator(".np-main").first.click(position={"x": 300, "y": 60})
    assert app.query["data"].startswith('table(name=[Ann,Bob,Cy,Di,""],x=[0,1,2,3,')
    with app.redrawing():
        app.press("Undo")
    assert app.query["data"] == data
    app.press("Undo")
    expect(app.page.get_by_text("There is nothing to undo")).to_be_visible()
    app.choose("Observations are in", "x")
    assert app.query["likelihood"] == "linear(y)"


def test_the_table_of_hypotheses_by_keyboard(open_app):
    app = open_app("bayes-rule")
    app.press("Edit hypotheses and outcomes")
    app.page.locator(".dvn-scroller").click(position={"x": 70, "y": 52})
    app.page.keyboard.press("ArrowRight")
    for value in ("0.3", "0.7"):
        app.page.keyboard.press("Enter")
        app.page.locator(".gdg-input").fill(value)
        with app.redrawing():
            app.page.keyboard.press("Enter")
    assert re.search(r"Rain%3A\+0\.3.*Dry%3A\+0\.7", app.page.url)


def test_a_link_holds_hidden_layers_and_guessing(open_app):
    app = open_app(**COIN, data="HHT", step=2)
    for key in "3g":
        app.page.keyboard.press(key)
    expect(app.page).to_have_url(re.compile("hide=posterior.*guess=yes"))
    again = open_app(**app.query)
    again.player.get_by_label("Layers").click()
    expect(again.player.get_by_role("checkbox", name="posterior")).not_to_be_checked()
    expect(again.player.get_by_role("checkbox", name="Guess first")).to_be_checked()


def test_a_saved_analysis_given_to_upload_opens(open_app):
    app = open_app("predict")
    app.upload("analysis.json", (Path(__file__).parents[1] / "saved/version-2.json").read_bytes())
    expect(app.page).to_have_title("Update · NextPrior")
    app.reads("MLE", "0.667")


def test_sharing_from_full_screen_under_a_base_path_that_holds_the_pages_name(open_app):
    with serve("app.py", "intro-regression") as server:
        app = open_app("regression", server=server.address)
        app.press("Present (F)")
        app.player.get_by_label("Share or save").dispatch_event("click")
        expect(app.page.get_by_role("dialog")).to_contain_text(f"{server.address}regression?")
        expect(app.player).not_to_have_class(re.compile("np-presenting"))


def test_the_other_pages_outlive_a_reload_and_an_error_or_an_example_can_be_undone(open_app):
    app = open_app(likelihood="bernoulli", prior="beta(3,2)", data="HHT")
    app.go_to("Regression")
    expect(app.player).to_be_visible()
    app.page.reload()
    expect(app.player).to_be_visible()
    app.go_to("Update")
    expect(app.page).to_have_url(re.compile("data=HHT"))
    app.settle()
    app.choose("The data are", "Counts")
    expect(app.page.get_by_test_id("stAlert")).to_be_visible()
    app.page.get_by_role("button", name="Undo").click()
    expect(app.page).to_have_url(re.compile("likelihood=bernoulli"))
    app.go_to("Examples")
    app.page.get_by_role("link", name="Prussian horse kicks").click()
    expect(app.page).to_have_url(re.compile("horse"))
    app.settle().press("Undo")
    expect(app.page).to_have_url(re.compile("data=HHT"))


def test_the_data_tab_by_keyboard_alone(open_app):
    app = open_app(likelihood="poisson", prior="gamma(1,1)", data="1 2 3 4", step=4)
    app.page.get_by_role("tab", name="Data").click()
    app.page.locator("[data-testid=stDataFrame] canvas[tabindex]").focus()
    app.page.keyboard.press("ArrowRight")
    for digit in "765":
        app.page.wait_for_timeout(300)
        app.page.keyboard.press(digit)
        app.page.wait_for_timeout(300)
        with app.redrawing():
            app.page.keyboard.press("Enter")
    assert app.query["data"] == "table(y=[7,6,5,4])" and "hide" not in app.query
