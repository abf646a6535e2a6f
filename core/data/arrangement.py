"""Observations added one at a time, and the order that data come in."""

import re

import numpy as np

from ..errors import InputError, quoted
from ..model import Likelihood
from .observations import Observations
from .selection import allowed_values, impossible
from .simulation import LARGEST_SEED


def can_add(likelihood: Likelihood, data: Observations) -> bool:
    return data.summary is None and not likelihood.columns


def arranged(likelihood: Likelihood, data: Observations, added: str = "", shuffle: str = "") -> Observations:
    """`added` holds numbers, or indices of labels. `shuffle` is a seed, or `seed:rows` to leave later rows in place."""
    if added.strip():
        if not can_add(likelihood, data):
            raise InputError(
                "Single observations cannot be added to a summary, or to rows that carry their own constants."
            )
        words = added.split()
        values = np.array(
            [float(word) if re.fullmatch(r"-?[0-9]+\.?[0-9]*(e[-+]?[0-9]+)?", word) else np.nan for word in words]
        )
        if (bad := impossible(likelihood, values, {})).any():
            raise InputError(
                f"The added value {quoted(words[bad.argmax()])} is not usable; "
                f"{likelihood.family.name} needs {allowed_values(likelihood)}."
            )
        data = data.extended(values.tolist())
    if shuffle:
        order = re.fullmatch(r"([0-9]{1,10})(?::([0-9]{1,10}))?", shuffle)
        if not order or int(order[1]) > LARGEST_SEED:
            raise InputError(f"shuffle must be a seed from 0 to {LARGEST_SEED:,}, not {quoted(shuffle)}.")
        data = data.shuffled(int(order[1]), int(order[2] or data.rows))
    return data
