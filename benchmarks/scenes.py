"""From the three strings to an encoded scene, as the Update page does it but without Streamlit."""

from collections.abc import Iterator

from core import update
from core.scene.wire import encode
from core.views.update.scene import update_scene

from .models import COIN, ONE_NUMERIC, ONE_UNPOOLED, TWO_NUMERIC, TWO_UNPOOLED, Model
from .results import Row, Target, Yardstick, attempt
from .timing import Effort, side_by_side

_TARGETS = ((ONE_NUMERIC, 3), (ONE_UNPOOLED, 3), (TWO_NUMERIC, 15), (TWO_UNPOOLED, 15))


def _scene(model: Model) -> bytes:
    return encode(update_scene(update(model.likelihood, model.prior, model.query()["data"], steps=[0])))


def _against_exact(model: Model, ratio: float, effort: Effort) -> Iterator[Row]:
    ours, exact = side_by_side(effort, lambda: model, _scene, lambda _: _scene(COIN))
    yield Row(f"Scene, {model.name}", ours, "s", Yardstick("exact coin", exact), Target("within", ratio))


def measure(effort: Effort) -> Iterator[Row]:
    for model, ratio in _TARGETS:
        yield from attempt(f"Scene, {model.name}", _against_exact(model, ratio, effort))
