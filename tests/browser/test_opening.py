import re

from playwright.sync_api import expect


def test_the_tour_brings_in_one_thing_at_a_time(open_app):
    app = open_app(settings={"reduced_motion": "reduce"})
    expect(app.player.get_by_role("heading")).to_contain_text("This coin may be bent")
    main, onwards = app.player.locator(".np-main"), app.player.locator(".np-onwards")
    for new in ("likelihood-curve", "posterior-curve.posterior", "posterior-curve.prior", "mle-rule"):
        if new != "posterior-curve.prior":
            expect(main.locator(f'[data-mark^="{new}"]')).to_have_count(0)
        onwards.click()
        expect(main.locator(f'[data-mark^="{new}"]').first).to_be_attached()
    app.player.locator("b", has_text="MLE").focus()
    expect(app.page.get_by_role("tooltip")).to_contain_text("maximum likelihood estimate")
    app.page.keyboard.press("PageDown")
    app.at_step(50)
    app.press("Use my own data")
    expect(app.page.get_by_role("textbox", name="Observations")).to_be_visible()
    app.page.go_back()
    expect(app.player).to_contain_text("6 of 6")
    app.press("See the rule behind it")
    expect(app.page).to_have_url(re.compile("bayes-rule.*hypotheses"))
    app.page.go_back()
    expect(app.player).to_contain_text("6 of 6")
    app.go_to("Start")
    expect(onwards).to_have_text("Flip the coin →")


def test_play_and_the_plus_buttons_work_at_once(open_app):
    app = open_app()
    with app.redrawing():
        app.press("+ tails")
    app.at_step(1)
    app.reads("MLE", "0")
    app.player.get_by_role("rowheader", name="MAP").hover()
    expect(app.page.get_by_role("tooltip")).to_contain_text("Here that is 0.333.")
    app.go_to("Start")
    expect(app.player.locator(".np-slide")).to_be_visible()
    app.press("Play")
    expect(app.player.locator(".np-readout")).to_be_visible()
    app.at_step(2)
