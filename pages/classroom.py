"""A class sends guesses and observations from their phones."""

import streamlit as st

import pages
from core import InputError
from core.assumptions.likelihood import with_labels
from core.classroom.entries import takes_guesses
from core.classroom.room import Room
from core.classroom.rooms import tidy_code
from core.data.arrangement import added_words, named
from core.notation import write
from pages.controls import analysis, frame, lecturer, sharing
from pages.controls.inputs import acting, button, plain, show_refusal
from pages.controls.likelihood_controls import likelihood_controls
from pages.controls.prior_controls import prior_controls
from pages.controls.state import OPENING, State
from pages.controls.student import student_page
from pages.host import address
from pages.host.room import POLL_SECONDS, keep_record, own_room, rooms


def _copy_the_analysis(state: State) -> None:
    if (own := st.session_state["states"].get("analysis")) and (model := analysis.likelihood(own)):
        state.set(likelihood=with_labels(model.names) if model.has_labels else own["likelihood"], prior=own["prior"])


def _open(state: State, guesses_first: bool) -> None:
    state.set(added="", guesses="")
    analysis.trajectory(state)
    st.session_state["room"] = rooms().open(state["likelihood"], state["prior"], guesses_first)
    state.move(0)


def _close(room: Room) -> None:
    rooms().close(room.code, room.secret)


def _follow(state: State, room: Room) -> None:
    """The room's entries are the analysis's data, and a new one is played as the next step."""
    # Only a change made in this tab goes to the room, or two tabs would overwrite each other without end.
    if state["prior"] != st.session_state.get("room prior", state["prior"]) and state.acted:
        room.change(prior=state["prior"])
    state.set(prior=room.prior)
    st.session_state["room prior"] = room.prior
    st.session_state["room version"], values = room.version, room.values()
    before = added_words(state["added"])
    added = added_words(named(" ".join(map(write, values)), room.model.names if room.model.has_labels else ()))
    state.set(likelihood=room.likelihood, data="", added=" ".join(added))
    state.set(guesses=" ".join(map(write, room.values(guesses=True))))
    if added != before:
        state.move(len(added), "step" if len(added) > len(before) else "")


@st.fragment(run_every=POLL_SECONDS)
def _watch(room: Room) -> None:
    rooms().held(room.code, room.secret)
    if room.version != st.session_state["room version"]:
        # As a widget would, so that the address is not taken for a new link.
        acting(bool)()
        st.rerun()


def _picture(state: State, room: Room | None = None) -> None:
    state.set(code=room.code if room else "")
    frame.picture(state, ("level", "guesses", "code"), lambda: lecturer.room_scene(state, room))
    query = state.pick("likelihood", "prior", "added") | {"data": ""}
    st.page_link(pages.page("update"), label="Take these data to Update, Predict and Compare", query_params=query)


def _in_session(state: State, room: Room) -> None:
    with frame.toolbar():
        lecturer.round_controls(state, room)
        st.space("stretch")
        enlarged = st.toggle("Show the code large", key="room/large", on_change=acting(bool))
        with st.popover("Close the room"):
            st.markdown("Nobody can send any more. What was sent stays on this page.")
            button("Close it", _close, room, type="primary")
    with st.container():
        if warning := sharing.unreachable():
            st.warning(warning, icon=":material/phonelink_off:")
    with st.container():
        if enlarged:
            with st.container(horizontal=True, vertical_alignment="center", gap="large", key="invitation"):
                lecturer.invitation(room, 520, "large-code")
        else:
            _picture(state, room)
    with st.sidebar:
        lecturer.invitation(room, 270, "code")
        lecturer.entry_controls(state, room)
        st.header("Prior", anchor=False)
        with st.container(key="prior"):
            prior_controls(room.model, state["prior"], state.setter("prior"))
    _watch(room)


def _join() -> None:
    st.query_params.from_dict({"room": tidy_code(st.session_state["join"])})


def _lobby(state: State) -> None:
    model = analysis.likelihood(state)
    students, teacher = st.columns(2, gap="large", border=True)
    with students, st.form("joining", border=False):
        st.subheader("Join a class", anchor=False)
        st.text_input("The code on the screen", key="join", autocomplete="off")
        st.form_submit_button("Join", on_click=_join, type="primary")
    with teacher:
        st.subheader("Open a room", anchor=False)
        st.markdown(
            plain(f"Each student sends an observation for {state['likelihood']}, and it plays as the next step.")
        )
        with st.container(horizontal=True):
            button("Open a room", _open, state, False, type="primary")
            if model and takes_guesses(model):
                button("Open it with guesses first", _open, state, True)
        if warning := sharing.unreachable():
            st.warning(warning, icon=":material/phonelink_off:")
    if state["added"]:
        st.caption("What the last room collected. Save it through the player's Share button: a new room starts empty.")
        _picture(state)
    with st.sidebar:
        st.header("1 · Likelihood", anchor=False)
        likelihood_controls(state)
        st.header("2 · Prior", anchor=False)
        if model and model.names:
            with st.container(key="prior"):
                prior_controls(model, state["prior"], state.setter("prior"))


def show() -> None:
    if "room" in st.query_params:
        student_page(rooms(), st.query_params["room"])
        return
    arriving = st.session_state.get("page", "classroom") != "classroom"
    state, room = address.enter("classroom", OPENING | {"data": ""}), None
    state.source = "Type"
    try:
        room = own_room()
    except InputError as error:
        st.error(plain(str(error)))
    if room:
        _follow(state, room)
    elif arriving and not state["added"]:
        _copy_the_analysis(state)
    state.set(data="")
    keep_record(room)
    _in_session(state, room) if room else _lobby(state)
    show_refusal()
    address.write(state, ("guesses",))


if __name__ == "__main__":
    pages.run()
