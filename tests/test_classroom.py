import json
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from pytest import approx

from core import InputError, limits, update
from core.assumptions import parse_likelihood
from core.classroom.entries import pooled_prior
from core.classroom.rooms import Rooms
from core.data.reader import read_number


@pytest.fixture
def clock(monkeypatch):
    now = [time.monotonic()]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    return now


def coin_room(**settings):
    rooms = Rooms()
    return rooms, rooms.open("bernoulli", "beta(1,1)", **settings)


def test_the_join_code_gives_no_right_over_the_room():
    rooms, room = coin_room()
    assert rooms.held(room.code, room.code) is None
    rooms.close(room.code, room.code)
    assert rooms.reopen(room.record() | {"secret": room.code}) is not room
    assert room.secret not in repr(rooms.seat(room.code, "a")) + repr(room)
    assert rooms.held(room.code, room.secret) is room
    rooms.close(room.code, room.secret)
    with pytest.raises(InputError, match="No room with this code"):
        rooms.send(room.code, "a", 1, 1)


def test_a_code_is_read_as_people_type_it():
    rooms, room = coin_room()
    typed = f"{room.code[:4]} -{room.code[4:]}".lower().replace("0", "o").replace("1", "l")
    rooms.send(typed, "a", 1, 1)
    assert room.values() == [1]


def test_one_entry_a_round_unless_more_are_allowed(clock):
    rooms, room = coin_room()
    rooms.send(room.code, "a", 1, 1)
    with pytest.raises(InputError, match="already sent"):
        rooms.send(room.code, "a", 1, 1)
    room.change(allowance=2)
    with pytest.raises(InputError, match="too quick"):
        rooms.send(room.code, "a", 0, 1)
    clock[0] += 2
    rooms.send(room.code, "a", 0, 1)
    room.change(round=2, paused=True, without=room.entries[0].number)
    clock[0] += 2
    with pytest.raises(InputError, match="paused"):
        rooms.send(room.code, "a", 1, 2)
    room.change(paused=False)
    with pytest.raises(InputError, match="moved on"):
        rooms.send(room.code, "a", 1, 1)
    rooms.send(room.code, "a", 1, 2)
    assert room.values() == [0, 1]


def test_entries_sent_at_once_are_each_counted_once():
    rooms = Rooms()
    room = rooms.open("poisson", "gamma(1,1)")

    def send(student):
        try:
            rooms.send(room.code, str(student), student, 1)
        except InputError:
            return False
        return True

    with ThreadPoolExecutor(16) as pool:
        assert sum(pool.map(send, np.repeat(range(200), 3).tolist())) == 200
    assert sorted(room.values()) == list(range(200))


@pytest.mark.parametrize(
    ("likelihood", "value"), [("bernoulli", 2), ("poisson", 1.5), ("exponential", -1), ("binomial(trials=5)", 6)]
)
def test_an_impossible_value_is_refused_in_words(likelihood, value):
    rooms = Rooms()
    room = rooms.open(likelihood, "flat")
    with pytest.raises(InputError, match=r"is not possible here\. It must be"):
        rooms.send(room.code, "a", value, 1)
    assert not room.entries


@pytest.mark.parametrize(("text", "value"), [("1,7", 1.7), (" −3 ", -3), ("70%", 0.7), ("１２", 12), ("1e3", 1000)])
def test_numbers_as_typed_on_a_phone(text, value):
    assert read_number(text) == approx(value)


@pytest.mark.parametrize("text", ["", "tall", "1,234", "1 2", "inf", "nan", "9" * 500])
def test_what_is_not_one_number_is_refused(text):
    with pytest.raises(InputError):
        read_number(text)


@pytest.mark.parametrize(
    ("likelihood", "guesses"), [("bernoulli", [0.2, 0.5, 0.6]), ("poisson", [2, 3, 9]), ("normal(sd=1)", [-4, 0, 9])]
)
def test_the_pooled_prior_has_the_mean_and_sd_of_the_guesses(likelihood, guesses):
    model = parse_likelihood(likelihood)
    prior = update(likelihood, pooled_prior(model, np.array(guesses, float)), [])[model.names[0]]
    assert (prior.mean[0], prior.sd[0]) == approx((np.mean(guesses), np.std(guesses)), rel=1e-3)


def test_a_room_is_restored_whole_on_a_new_server():
    rooms, room = coin_room(guesses_first=True)
    rooms.send(room.code, "a", 0.3, 0)
    room.change(round=1)
    rooms.send(room.code, "b", 1, 1)
    restarted = Rooms()
    again = restarted.reopen(json.loads(json.dumps(room.record())))
    assert (again.code, again.values(), again.values(guesses=True)) == (room.code, [1], [0.3])
    with pytest.raises(InputError, match="already sent"):
        restarted.send(room.code, "b", 1, 1)


@pytest.mark.parametrize("damage", [{"entries": [[1, "a", 1, 7]]}, {"rules": 3}, {"secret": None}, {"entries": "x"}])
def test_a_damaged_record_is_refused(damage):
    with pytest.raises(InputError):
        Rooms().reopen(coin_room()[1].record() | damage)


def test_limits_and_expiry(monkeypatch, clock):
    monkeypatch.setattr(limits, "ROOMS", 1)
    monkeypatch.setattr(limits, "ROOM_ENTRIES", 1)
    rooms, room = coin_room()
    rooms.send(room.code, "a", 1, 1)
    with pytest.raises(InputError, match="room is full"):
        rooms.send(room.code, "b", 1, 1)
    with pytest.raises(InputError, match="rooms open"):
        rooms.open("bernoulli", "flat")
    clock[0] += limits.ROOM_IDLE_SECONDS + 1
    with pytest.raises(InputError, match="No room"):
        rooms.seat(room.code, "a")
    assert rooms.open("bernoulli", "flat").code != room.code
