from pathlib import Path

import pytest
from playwright.sync_api import expect

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
SERIOUS = """async () => {
  document.querySelector(".np-tools details").open = true;
  const { violations } = await axe.run(".np-player");
  return violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => [id, html, failureSummary]));
}"""


@pytest.mark.skipif(not AXE.exists(), reason="`make lint` installs axe-core")
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_our_markup_has_no_serious_violations(theme, open_app):
    app = open_app(settings={"color_scheme": theme, "reduced_motion": "reduce"}, data="H")
    app.page.add_script_tag(path=AXE)
    for page, query in (
        ("", {"step": 5}),
        ("", {"data": 'example("election")', "step": 1}),
        ("", {"likelihood": "normal(sd=1)", "prior": "drawn([0,1,2],[0,1,0])", "data": "1 2"}),
        ("compare", {"compare": "models", "step": 9}),
        ("regression", {"step": 9}),
        ("bayes-rule", {}),
    ):
        assert app.follow(page, **query).page.evaluate(SERIOUS) == []


def test_every_control_of_the_player_is_reached_by_tab(open_app):
    app = open_app(step=3)
    app.player.focus()
    wanted = app.player.locator(
        ':is(button, select, input, summary, [role=slider], [tabindex="0"]):visible:not(:disabled)'
    ).count()
    reached = 0
    while app.page.keyboard.press("Tab") or app.page.evaluate("document.activeElement.matches('.np-player *')"):
        reached += 1
    assert reached == wanted > 10
    term = app.player.locator('th[data-term="MAP"]')
    term.focus()
    scene = app.player.get_attribute("data-scene")
    app.player.get_by_role("button", name="+ heads").evaluate("button => button.click()")
    expect(app.player).not_to_have_attribute("data-scene", scene)
    expect(term).to_be_focused()
