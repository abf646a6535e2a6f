"""Doubts about the data are settled with buttons, and the answers last."""

from playwright.sync_api import expect

SURVEY = b"region,answer,count\nN,cat,30\nN,dog,10\nN,fish,90\nS,cat,5\nS,dog,15\nTotal,,150\n"


def test_a_table_of_frequencies_with_a_third_label(open_app):
    app = open_app(likelihood="bernoulli", prior="beta(1,1)")
    app.upload("pets.csv", SURVEY)
    for answer in ("answer", "Yes, count holds frequencies", "cat"):
        app.press(answer)
        app.settle()
    expect(app.page.get_by_test_id("stAlert")).to_contain_text("counts as a failure")
    app.press("dog")
    app.press("Skip 1 unusable row")
    app.press("Last step")
    app.reads("MLE", "0.583")
    app.page.get_by_role("tab", name="Data").click()
    expect(app.page.locator("tr", has_text="unusable").locator("td").first).to_have_text("4")
    again = open_app(**app.settle().query)
    again.press("Last step")
    again.reads("MLE", "0.583")
    again.choose("Counts as a success", "dog")
    again.reads("MLE", "0.417")


def test_a_code_for_a_gap_and_a_fraction(open_app):
    app = open_app(likelihood="normal(sd=1)", prior="normal(0,1)", data="4 5 -99 3")
    app.press("-99 means missing")
    app.press("Last step")
    app.reads("MLE", "4")
    app.enter("Known sd, exactly", "one half")
    expect(app.page.get_by_text("Not a number")).to_be_visible()
    expect(app.page.get_by_label("Known sd, exactly", exact=True)).to_have_value("one half")
    with app.redrawing():
        app.enter("Known sd, exactly", "1/2")
    assert (app.query["likelihood"], app.query["missing"]) == ("normal(sd=0.5)", "-99")


def test_answers_do_not_outlive_their_data(open_app):
    app = open_app(likelihood="normal(sd=1)", prior="normal(0,1)", data="4 5 -99 3", missing="none")
    app.enter("Observations", "20 21 999 22")
    expect(app.page.get_by_test_id("stAlert")).to_contain_text("999 may stand for")


def test_group_b_is_read_on_group_as_terms(open_app):
    given = {"compare": "groups", "likelihood": "bernoulli", "prior": "beta(1,1)", "data": "TTTF", "step": 4}
    app = open_app("compare", **given, other="true true maybe T")
    app.press("Skip 1 unusable row")
    app.press("Last step")
    app.reads("P(A > B)", "0.278")
