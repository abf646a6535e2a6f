from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, limits, update
from core.inference.rivals import Rival
from core.lessons.bayes_rule import Hypothesis
from core.state import links
from core.state.actions.data import receive
from core.state.events import Inbox
from core.state.saved import Saved
from core.state.settings import Upload
from core.views.registry import open_link
from core.views.visit import Visit


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(0, 9), max_size=30))
def test_events_count_once_however_often_they_arrive(sent):
    inbox, events = Inbox(), [[number + 1, "add", number] for number in range(9)]
    reports = [{"client": "a", "session": inbox.session, "events": events[:count]} for count in sent]
    assert [value for report in reports for _, value in inbox.take(report)] == list(range(max(sent, default=0)))
    assert not [event for report in reports for event in Inbox().take(report)]


def test_a_drag_is_undone_at_once_and_old_files_are_let_go():
    visit = Visit(*open_link("/?likelihood=bernoulli&prior=flat"))
    for gesture in ("drag", "drag", "drag", None, "drag"):
        visit.perform(lambda now, gesture=gesture: now.but(prior=now.prior + "1") if gesture else now, gesture)
    assert [settings.prior for settings in visit.history.past] == ["flat", "flat111"]
    for content in (b"1", b"2", b"3", b"4"):
        visit.perform(partial(receive, upload=Upload.of("a", content)))
    assert [settings.upload.content for settings in visit.history.past] == [b"3"]


def test_a_link_has_no_history_but_its_added_observations_can_be_taken_back():
    visit = Visit(*open_link("/?likelihood=bernoulli&data=HH&added=1+0"))
    for left in ("1", ""):
        visit.undo()
        assert (visit.settings.data, visit.settings.added) == ("HH", left)
    with pytest.raises(InputError, match="nothing to undo"):
        visit.undo()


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
