import json

from driver import App
from playwright.sync_api import expect

from benchmarks.harness import serve

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


def code_of(lecturer):
    return lecturer.page.locator(".st-key-code h1").inner_text()


def send(student, text):
    student.page.get_by_role("textbox").fill(text)
    student.press("Send")


def test_guesses_become_the_prior_and_the_lecturer_is_in_charge(open_app):
    lecturer = open_app("classroom")
    expect(lecturer.page.get_by_text("Phones cannot reach this copy")).to_be_visible()
    lecturer.press("Open it with guesses first")
    students = [open_app("classroom", PHONE, room=code_of(lecturer)) for _ in range(2)]
    send(students[0], "1,5")
    expect(students[0].page.get_by_text("A guess must be from 0 to 1")).to_be_visible()
    expect(students[0].page.get_by_role("textbox")).to_have_value("1,5")
    for student, guess in zip(students, ("0,4", "60%"), strict=True):
        send(student, guess)
    expect(lecturer.page.get_by_text("2 guesses")).to_be_visible()
    expect(lecturer.player.locator('[data-mark^="ink-dots"]')).to_have_count(1)
    lecturer.pick("Show the code large")
    expect(lecturer.page.get_by_text(code_of(lecturer), exact=True)).to_have_count(2)
    lecturer.pick("Show the code large")
    with lecturer.redrawing():
        lecturer.press("Pool them into the prior")
    assert lecturer.query["prior"] == "p ~ beta(12,12)"

    lecturer.pick("Pause")
    students[0].press("Heads, or yes")
    expect(students[0].page.get_by_text("The room is paused")).to_be_visible()
    lecturer.pick("Pause")
    students[0].press("Heads, or yes")
    lecturer.at_step(1)
    lecturer.choose("Remove an entry", "H (step 1)")
    lecturer.at_step(0)

    secret = json.loads(lecturer.page.evaluate("localStorage['nextprior room']"))["secret"]
    assert all(secret not in app.page.content() + app.page.url for app in (lecturer, *students))
    assert students[0].page.evaluate("[window.Plotly, document.documentElement.scrollWidth]") == [None, 390]
    lecturer.press("Close the room")
    lecturer.press("Close it")
    expect(lecturer.player.locator('[data-mark^="ink-dots"]')).to_have_count(1)
    expect(lecturer.page.get_by_text("Join a class")).to_be_visible()
    expect(students[1].page.get_by_text("No room with this code")).to_be_visible()


def test_a_room_outlives_a_reload_and_a_restart(open_app):
    with serve("app.py") as first:
        lecturer = open_app("classroom", server=first.address, likelihood="poisson", prior="gamma(1,1)")
        lecturer.press("Open a room")
        code = code_of(lecturer)
        students = [open_app("classroom", PHONE, first.address, room=code) for _ in range(3)]
        send(students[0], "2.5")
        expect(students[0].page.get_by_text("2.5 is not possible here")).to_be_visible()
        send(students[0], "3")
        lecturer.at_step(1)
        students[0].page.reload()
        expect(students[0].page.get_by_text("Sent. Watch the screen.")).to_be_visible()
        lecturer.page.reload()
        lecturer.at_step(1)
        send(students[1], "5")
        lecturer.at_step(2)
        lecturer.page.get_by_label("Speed").select_option("5×")
    # With the server gone, the player still plays.
    lecturer.press("Play")
    lecturer.at_step(1)
    lecturer.at_step(2)
    with serve("app.py", port=first.port):
        lecturer.page.reload()
        lecturer.at_step(2)
        assert code_of(lecturer) == code
        for student in students[1:]:
            student.page.reload()
        expect(students[1].page.get_by_text("Sent. Watch the screen.")).to_be_visible()
        send(students[2], "7")
        lecturer.at_step(3)
        lecturer.reads("MAP", "3.75")
        lecturer.pick("Take these data to Update, Predict and Compare")
        expect(lecturer.page).to_have_title("Update · NextPrior")
        lecturer.press("Last step")
        lecturer.reads("MAP", "3.75")


def test_entries_outlive_a_restart_while_the_lecturer_is_on_another_page(open_app):
    with serve("app.py") as first:
        lecturer = open_app("classroom", server=first.address, likelihood="poisson", prior="gamma(1,1)")
        lecturer.press("Open a room")
        student = open_app("classroom", PHONE, first.address, room=code_of(lecturer))
        lecturer.go_to("Predict")
        send(student, "3")
        lecturer.page.wait_for_function("JSON.parse(localStorage['nextprior room']).entries.length")
        lecturer.press("Present (F)")
    with serve("app.py", port=first.port):
        student.page.reload()
        expect(student.page.get_by_text("Sent. Watch the screen.")).to_be_visible()
        assert lecturer.page.evaluate("Boolean(document.fullscreenElement)")


def test_two_tabs_share_one_prior_and_a_double_click_is_one_round(open_app):
    lecturer = open_app("classroom", {}, likelihood="bernoulli", prior="beta(1,1)")
    lecturer.press("Open a room")
    code_of(lecturer)
    second = App(lecturer.page.context.new_page(), lecturer.address).visit("classroom")
    code_of(second)
    second.enter("a: weight towards 1, exactly", "5")
    for tab in (lecturer, second):
        expect(tab.player).to_contain_text("Beta(5, 1)")
    lecturer.page.get_by_role("button", name="Next round").dblclick(delay=120)
    expect(second.page.get_by_text("Round 2:")).to_be_visible()
    expect(lecturer.settle().page.get_by_text("Round 2:")).to_be_visible()
