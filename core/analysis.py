"""From the three strings to a trajectory."""

from collections.abc import Sequence

from .assumptions import Likelihood, parse_likelihood, parse_prior
from .assumptions.regression import Regression
from .data.arrangement import arranged
from .data.observations import Observations
from .data.reader import ReadOptions
from .data.selection import Selection
from .data.sources import Source, load
from .inference.regression.trajectory import RegressionTrajectory
from .inference.trajectory import Trajectory


def update(
    likelihood: str,
    prior: str,
    data: Source = "",
    *,
    column: str = "",
    counts: str = "",
    success: str = "",
    failure: str = "",
    missing: str = "",
    case: str = "",
    skip: bool = False,
    added: str = "",
    shuffle: str = "",
    steps: Sequence[int] | None = None,
    **reading: str,
) -> Trajectory:
    """The posterior after every row of the data, or after each of `steps` rows.

    `data` is a string in the notation, a list or array, a dict or DataFrame of columns, or a `pathlib.Path`.
    `missing` is a code for a gap, and `case` says whether to "match" or "ignore" it in labels.
    `skip` leaves out rows that the likelihood cannot produce, with a note, instead of refusing them.
    `added` appends observations, and `shuffle` is a seed that reorders the rows.
    `reading` overrides how a file is read: encoding, separator, decimal, header, sheet, doubtful or hidden.
    Bad input raises `InputError`.
    """
    selection = Selection(column, counts, str(success), str(failure), str(missing), case, skip)
    model, observations = load(data, parse_likelihood(likelihood), selection, ReadOptions(**reading))
    return trajectory_of(model, prior, arranged(model, observations, added, str(shuffle)), steps)


def trajectory_of(model: Likelihood, prior: str, data: Observations, steps: Sequence[int] | None = None) -> Trajectory:
    kind = RegressionTrajectory if isinstance(model, Regression) else Trajectory
    return kind(model, parse_prior(prior, model), data, steps)
