import base64
import json
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import pytest
from driver import App
from playwright.sync_api import expect

from core.cli import main
from core.scene.palette import PALETTE

COIN = {"likelihood": "bernoulli", "prior": "beta(4,2)", "data": "HTTHTTTH"}
POSTERIOR = '.np-main [data-mark="posterior-curve.posterior.line"]'


def download(app, name):
    with app.page.expect_download() as started:
        app.page.get_by_text(name, exact=True).click()
    return started.value


def test_presenting_by_keyboard(open_app):
    app = open_app(**COIN, step=2, more="yes")
    app.pick("First prior × all data so far")
    app.pick("Last posterior × this observation")
    keys = app.page.keyboard
    keys.press("f")
    app.page.wait_for_function("document.fullscreenElement && document.querySelector('.np-presenting:popover-open')")
    for beat in ("posterior becomes prior", "observe", "update"):
        keys.press("PageDown")
        expect(app.player.locator(".np-now")).to_contain_text(beat)
    app.at_step(3)
    for _ in range(3):
        keys.press("PageUp")
    app.at_step(2)
    keys.press("3")
    expect(app.player.locator(POSTERIOR)).to_have_count(0)
    keys.press("3")
    expect(app.player.locator(POSTERIOR)).to_have_count(1)
    keys.press("f")
    expect(app.player).not_to_have_class(re.compile("np-presenting"))


def test_a_guess_stays_beside_the_answer(open_app):
    app = open_app(**COIN, step=2)
    app.page.keyboard.press("g")
    app.player.get_by_text("Next observation").click()
    box, mouse = app.player.get_by_title("Sketch your guess").bounding_box(), app.page.mouse
    mouse.move(box["x"] + 200, box["y"] + 250)
    mouse.down()
    mouse.move(box["x"] + 400, box["y"] + 80, steps=5)
    mouse.up()
    app.page.wait_for_timeout(2500)
    app.at_step(2)
    expect(app.player.locator(POSTERIOR)).to_have_count(0)
    app.player.get_by_text("Reveal").click()
    app.at_step(3)
    expect(app.player.get_by_text("your guess")).to_be_visible()
    expect(app.player.locator(POSTERIOR)).to_have_count(1)


@pytest.mark.parametrize("source", ["page", "command"])
def test_an_exported_file_plays_with_no_network(source, open_app, browser, tmp_path):
    path = tmp_path / "coin.html"
    if source == "page":
        app = open_app(**COIN)
        app.press("Share or save")
        download(app, "Offline player").save_as(path)
    else:
        main(["update", *(f"--{name}={value}" for name, value in COIN.items()), f"--html={path}"])
    with browser.new_context(offline=True) as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        offline = App(page, "")
        page.get_by_label("Speed").select_option("20×")
        offline.press("Play")
        offline.at_step(8)
        offline.reads("MAP", "0.5")
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]


def test_exported_pictures_hold_the_curves(open_app):
    app = open_app(**COIN, step=3)
    app.page.wait_for_timeout(700)
    outline = app.player.locator(POSTERIOR).get_attribute("d")
    menu = app.player.get_by_label("Save a picture or a video")
    menu.click()
    svg = ElementTree.parse(download(app, "This frame as SVG").path())
    assert outline in [node.get("d") for node in svg.iter()]
    words = " ".join(node.text or "" for node in svg.iter())
    assert all(word in words for word in ("prior", "likelihood", "posterior", "MLE", "MAP", "0.8"))
    menu.click()
    png = base64.b64encode(download(app, "This frame as PNG").path().read_bytes()).decode()
    for role in ("prior", "likelihood", "posterior"):
        assert app.page.evaluate(COUNT_PIXELS, [png, PALETTE[role].light]) > 3_000


COUNT_PIXELS = """async ([png, colour]) => {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))]));
  const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
  pen.drawImage(image, 0, 0);
  const wanted = parseInt(`${colour.slice(1)}ff`, 16);
  const pixels = new DataView(pen.getImageData(0, 0, image.width, image.height).data.buffer);
  let count = 0;
  for (let i = 0; i < pixels.byteLength; i += 4) count += pixels.getUint32(i) === wanted;
  return count;
}"""


def test_a_video_is_recorded(open_app):
    app = open_app(**COIN)
    app.page.get_by_label("Speed").select_option("20×")
    app.player.get_by_label("Save a picture or a video").click()
    video = download(app, "Record a video")
    app.at_step(8)
    content = video.path().read_bytes()
    assert len(content) > 10_000
    assert content[4:8] == b"ftyp" if video.suggested_filename.endswith("mp4") else b"webm" in content[:64]


@pytest.mark.parametrize(("page", "place"), [("", "step"), ("monte-carlo", "frame"), ("bayes-rule", "frame")])
def test_the_shared_link_and_the_embed_restore_the_step(page, place, open_app):
    app = open_app(page)
    app.page.keyboard.press("End")
    expect(app.player).not_to_have_attribute("data-step", "0")
    step = app.player.get_attribute("data-step")
    app.press("Share or save")
    expect(app.page.get_by_alt_text("QR code of the link")).to_be_visible()
    snippets = app.page.get_by_role("dialog").locator("code")
    link, embed = (snippets.filter(has_text=re.compile(start)).inner_text() for start in ("^http", "^<iframe"))
    assert link.startswith(f"{app.address}{page}?")
    assert parse_qs(urlsplit(link).query)[place] == [step]
    app.page.goto(f"{app.address}_stcore/health")
    app.page.set_content(embed)
    player = app.page.frame_locator("iframe").get_by_test_id("player")
    expect(player).to_have_attribute("data-step", step)
    assert player.bounding_box()["height"] == 680


def test_a_saved_analysis_comes_back_whole(open_app):
    app = open_app(likelihood="bernoulli", prior="beta(4,2)", ask="p > 0.5")
    app.upload("flips.csv", "name;side\nA;表\nB;裏\nC;\nD;表\nE;表\n".encode())
    app.choose("Observations are in", "side")
    app.settle()
    app.page.keyboard.press("End")
    app.at_step(4)
    app.press("Share or save")
    saved = download(app, "Save the analysis").path()
    expected = json.loads((Path(__file__).parents[1] / "saved/version-1.json").read_bytes()) | {"version": 2}
    del expected["settings"]["success"]
    assert json.loads(saved.read_bytes()) == expected

    other = open_app("predict")
    before, field = other.query, other.page.get_by_role("dialog").locator("input[type=file]")
    other.press("Share or save")
    field.set_input_files({"name": "cut.json", "mimeType": "application/json", "buffer": saved.read_bytes()[:-5]})
    expect(other.page.get_by_text("This file is damaged")).to_be_visible()
    assert other.query == before
    field.set_input_files(saved)
    expect(other.page).to_have_title("Update · NextPrior")
    other.at_step(4)
    other.reads("MAP", "0.75")
