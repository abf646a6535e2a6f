import re

import pytest
from playwright.sync_api import expect


def spoken(app):
    return app.player.get_by_role("status")


def test_bayes_rule_takes_a_second_observation_and_keeps_it_in_the_link(open_app):
    app = open_app("bayes-rule", frame=3)
    assert app.page.title() == "Bayes' rule · NextPrior"
    expect(spoken(app)).to_contain_text("P(umbrella | Rain) is 0.9, but P(Rain | umbrella) is 0.333")
    with app.redrawing():
        app.press("+ umbrella")
    app.press("Last step")
    expect(spoken(app)).to_contain_text("prior 0.333 × likelihood 0.9 ÷ evidence 0.433 = posterior 0.692")
    with app.redrawing():
        app.enter("Its prior, exactly", "0.5")
    expect(app.page).to_have_url(re.compile(r"Rain%3A\+0\.5"))
    app.page.reload()
    app.press("Last step")
    expect(spoken(app)).to_contain_text("posterior 0.953")


@pytest.mark.parametrize(
    ("path", "query", "words"),
    [
        ("likelihood", {"family": "bernoulli", "data": "H"}, "whole area is 0.5"),
        ("likelihood", {"show": "families", "family": "binomial"}, "Mean: 9. Variance: 0.9."),
        ("frequentist", {"show": "coverage", "truth": 0.05, "method": "wald"}, "Long run 63.9%"),
        ("frequentist", {"show": "stopping", "heads": 9, "tails": 3}, "P(p ≤ 0.5) = 0.0461"),
        ("monte-carlo", {"likelihood": "poisson", "prior": "gamma(3,2)", "data": "2 4 3"}, "Exact mean: 2.4."),
    ],
)
def test_a_cold_link_restores_its_settings(open_app, path, query, words):
    app = open_app(path, **query)
    app.press("Last step")
    expect(spoken(app)).to_contain_text(words)
    assert app.query.items() >= {name: str(value) for name, value in query.items()}.items()
    assert not app.page.locator(".katex-error").count()


def test_try_this_plays_and_a_lesson_leaves_the_analysis_alone(open_app):
    app = open_app(likelihood="poisson", prior="gamma(3,2)", data="2 4 3", step=3)
    app.go_to("Frequentist and Bayesian")
    with app.redrawing():
        app.page.get_by_role("button", name="A firm prior").click()
    app.press("Pause")
    app.go_to("Update")
    app.reads("Mean", "2.4")
