import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, limits, update
from core.inference.rivals import Rival
from core.lessons.bayes_rule import Hypothesis
from core.state import links
from core.state.events import Inbox
from core.state.saved import Saved
from core.state.settings import Upload
from pages.controls.state import State


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(0, 9), max_size=30))
def test_events_count_once_however_often_they_arrive(sent):
    inbox, events = Inbox(), [[number + 1, "add", number] for number in range(9)]
    reports = [{"client": "a", "session": inbox.session, "events": events[:count]} for count in sent]
    assert [value for report in reports for _, value in inbox.take(report)] == list(range(max(sent, default=0)))
    assert not [event for report in reports for event in Inbox().take(report)]


def refuse(state):
    state.set(prior="half done")
    raise InputError("No.")


ACTIONS = {
    "prior": lambda state: state.set(prior=state["prior"] + "1"),
    "swap": lambda state: state.swap(state["data"], state["data"] + "H", {"data": state["data"] + "H"}),
    "upload": lambda state: setattr(state, "upload", Upload.of("a", repr(state.upload).encode(), table=object())),
    "play": lambda state: state.set(step="3"),
}


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.sampled_from(list(ACTIONS)), max_size=12))
def test_undo_restores_the_settings_exactly(names):
    state, seen = State({"prior": "flat"}), []
    for name in names:
        before = state.settings
        with pytest.raises(InputError):
            state.perform(lambda: refuse(state))
        assert state.settings == before
        seen += [] if name == "play" else [before]
        state.perform(lambda name=name: ACTIONS[name](state))
    for before in reversed(seen):
        state.perform(state.undo)
        assert (state.settings.substance, state.settings.set_aside) == (before.substance, before.set_aside)
    with pytest.raises(InputError, match="nothing to undo"):
        state.undo()


def test_a_drag_is_undone_at_once_and_old_files_are_let_go():
    state = State({"prior": "flat"})
    for gesture in ("drag", "drag", "drag", None, "drag"):
        state.perform(lambda gesture=gesture: gesture and ACTIONS["prior"](state), gesture)
    assert [own.values["prior"] for own in state.history.past] == ["flat", "flat111"]
    for content in (b"1", b"2", b"3", b"4"):
        state.perform(lambda content=content: setattr(state, "upload", Upload.of("a", content)))
    assert [own.upload.content for own in state.history.past] == [b"3"]


def test_every_long_setting_is_left_out_of_a_link_and_comes_back_from_the_tab():
    long = "1 " * limits.LINK_LENGTH
    assert links.too_long({"data": "1", "other": long}) == ["other"]
    assert links.too_long({"data": "1", "added": long}) == ["added", "data"]
    assert links.too_long({"prior": long * 3, "ask": "p > 0"}) == ["prior"]
    text = links.packed(Saved("", {"other": long}, "a.csv", {"y": [1.5, ""]}))
    rest = links.unpacked(text, links.receipt(text))
    assert (rest.settings, rest.columns) == ({"other": long}, {"y": [1.5, ""]})
    assert links.unpacked(text, links.receipt("other")) is links.unpacked("junk", links.receipt("junk")) is None


def test_added_labels_by_name_or_by_position():
    found = update('categorical(a,"b c")', "flat", added='"b c" 1 0')
    assert found.data.y.tolist() == [1, 1, 0]
    with pytest.raises(InputError, match='"d" is not usable'):
        update("categorical(a,b)", "flat", added='"d"')


def test_a_hypothesis_is_renamed_only_if_its_name_states_it():
    assert Rival("p = 0.5", "point(0.5)").with_prior("point(0.8)").name == "p = 0.8"
    assert Rival("p > 0.5", "").with_prior("truncated(beta(2,2),0.6,1)").name == "p from 0.6 to 1"
    assert Rival("Fair", "point(0.5)").with_prior("point(0.8)").name == "Fair"


@pytest.mark.parametrize(
    ("new", "chances"), [("b a c", "0.3 1/2"), ("c a b", "0.2 1/2"), ("a b c d", "1/2 0.3 0.2"), ("z b c", "1/2 0.3")]
)
def test_chances_stay_with_their_outcomes(new, chances):
    changed = Hypothesis("H", "1", ("1/2", "0.3")).for_outcomes(["a", "b", "c"], new.split())
    assert changed.chances == tuple(chances.split())
