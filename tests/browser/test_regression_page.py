import re

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from core import update

LINE = {"likelihood": "linear(x)", "prior": "reference", "data": "table(x=[0,1,2,3],y=[1,2,2,4])", "step": 4}


def points_and_line(app):
    app.page.wait_for_timeout(900)
    outlines = (
        app.player.locator(f'[data-mark^="{name}"]').first.get_attribute("d") for name in ("ink-dots", "mle-lines")
    )
    return [np.array(re.findall(r"[ML]([-\d.]+) ([-\d.]+)", own), float) for own in outlines]


def test_a_clicked_point_moves_the_line_and_can_be_dragged(open_app):
    app = open_app("regression", **LINE)
    app.reads("x", "0.9")
    box, mouse = app.player.locator(".np-main").first.bounding_box(), app.page.mouse
    clicked = np.array([box["width"] * 0.8, box["height"] * 0.7])
    mouse.click(box["x"] + clicked[0], box["y"] + clicked[1])
    app.at_step(5)
    points, line = points_and_line(app)
    assert points[-1] == approx(clicked, abs=1.5)
    assert np.polyfit(*line.T, 1) == approx(np.polyfit(*points.T, 1), 0.01, 0.002)
    data = update("linear(x)", "reference", app.query["data"]).data
    assert data.y[:4].tolist() == [1, 2, 2, 4] and data.y[4] < 2
    with app.redrawing():
        mouse.down()
        mouse.move(box["x"] + clicked[0], box["y"] + box["height"] * 0.2, steps=4)
        mouse.up()
    app.settle()
    assert update("linear(x)", "reference", app.query["data"]).data.y[4] > 3
    with app.redrawing():
        app.press("Undo")
    assert update("linear(x)", "reference", app.query["data"]).data.y.tolist() == data.y.tolist()
    app.press("Undo")
    app.reads("x", "0.9")


def test_an_upload_gets_its_columns_from_menus(open_app):
    app = open_app("regression")
    app.upload("growth.csv", b"name,year,height\na,2001,5\nb,2002,7\nc,2003,\nd,2004,11\n")
    expect(app.page.get_by_test_id("stAlert")).to_contain_text("Skipped 1 row")
    app.press("Last step")
    app.reads("year", "2")
    assert "name" not in app.query["data"]


def test_the_challenger_forecast_and_a_link_to_the_wrong_page(open_app):
    app = open_app("regression", data='example("challenger")', step=23)
    expect(app.player).to_contain_text("At temperature = 31: chance 0.985 (0.8")
    expect(open_app(**LINE).page.get_by_test_id("stAlert")).to_contain_text("Regression page")
