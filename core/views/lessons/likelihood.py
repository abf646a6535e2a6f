"""What a likelihood is, and where conjugate priors come from."""

from dataclasses import replace

from ...analysis import update
from ...assumptions import parse_likelihood
from ...errors import InputError
from ...inference.starting_points import offered
from ...lessons.exponential import ExponentialFamily, exponential_families, find_exponential
from ...notation import Call, write
from ...state.kinds import PriorText, Setting, Words
from ...state.settings import Settings
from .conjugacy_scenes import family_scene, two_scales_scene
from .lesson import lesson_view
from .likelihood_scenes import product_scene, sequence_or_count_scene, two_readings_scene

_BELIEFS = {
    "p": {"belief": "p", "prior": "beta(4,2)", "sample": "HHTHHHHTHHHHTHHHHHTH"},
    "variance": {"belief": "variance", "prior": "variance ~ inverse_gamma(3,3)", "sample": "simulate(sd=1.2,n=30)"},
}
OPENING = frozendict(family="binomial", data="7 5 8 6 9 7 8 4 7 8", flips="HHTHTHHHTH", **_BELIEFS["p"])


def _choose_family(settings: Settings, name: str) -> Settings:
    """The data stay if they can. Otherwise they are set aside for a sample that suits the new family."""
    family = find_exponential(name)

    def observed(data: str) -> str:
        return " ".join(f"{y:.3g}" for y in update(family.likelihood, f"{family.parameter} ~ flat", data).data.y)

    try:
        observed(settings.data)
    except InputError:
        sample = observed(write(Call("simulate", (), {family.parameter: float(family.usual), "n": 15.0})))
        settings = settings.swapped(settings[FAMILY], name, {"data": sample})
    return settings.but(family=name)


FAMILY = Words(
    "family",
    t"Family",
    titles={name: family.title for name, family in exponential_families().items()},
    action=_choose_family,
)
_DATA = Words("data", t"Observations", many_lines=True)
_FLIPS = Words("flips", t"Flips", many_lines=True)
_SAMPLE = Words("sample", t"Observations", many_lines=True)
_BELIEF = Words(
    "belief",
    t"The two scales",
    titles={"p": t"p, log-odds", "variance": t"Variance, precision"},
    side_by_side=True,
    action=lambda settings, name: settings.swapped(
        ("belief", settings.text("belief")), ("belief", name), _BELIEFS[name]
    ),
)


def _family(settings: Settings) -> ExponentialFamily:
    return find_exponential(settings[FAMILY])


def _likelihood(settings: Settings) -> str:
    return "normal(mean=0)" if settings[_BELIEF] == "variance" else "bernoulli"


def _scale_controls(settings: Settings) -> list[Setting]:
    likelihood = parse_likelihood(_likelihood(settings))
    forms = offered(likelihood, likelihood.scale_named("variance") or likelihood.scales[0]).keys()
    prior = PriorText("prior", t"Prior", likelihood=_likelihood(settings), forms=forms - {"discrete", "spike"})
    return [_BELIEF, prior, _SAMPLE]


TWO_READINGS = lesson_view(
    t"Two readings",
    lambda settings: two_readings_scene(_family(settings), settings.data),
    (FAMILY, replace(_DATA, label=t"Observations (the first is used)")),
    watch=t"Watch the marked height as the parameter moves. It is one number, p(y | θ), on two different curves.",
    tries=(
        (t"One flip: an area of a half", {"family": "bernoulli", "data": "H T H H"}),
        (t"A short wait: an area of four", {"family": "exponential", "data": "0.5 1.2 0.3 2.1"}),
    ),
)
PRODUCT = lesson_view(
    t"Many observations",
    lambda settings: product_scene(_family(settings), settings.data),
    (FAMILY, _DATA),
    watch=t"Watch the product narrow as curves pile up, while the sum of logarithms keeps the same peak.",
    tries=(
        (t"Straight lines make a bell", {"family": "bernoulli", "data": "HHTHTHHHTHHTHHHTHTHH"}),
        (t"One outlier drags the peak", {"family": "normal", "data": "1.2 0.4 0.9 1.6 0.7 1.1 12"}),
    ),
)
COUNT = lesson_view(
    t"Sequence or count",
    lambda settings: sequence_or_count_scene(find_exponential("bernoulli"), settings[_FLIPS]),
    (_FLIPS,),
    watch=t"Watch the two vertical axes drift apart, while the shapes and the posterior stay the same.",
    tries=((t"184,756 orders, one shape", {"flips": "HT" * 10}), (t"All heads: only one order", {"flips": "H" * 8})),
)
FAMILIES = lesson_view(
    t"Exponential families",
    lambda settings: family_scene(_family(settings)),
    (FAMILY,),
    watch=t"Watch the slope of M(t) at zero follow the mean. The formulas and the conjugate prior are below.",
    tries=(
        (t"Bernoulli: what does β count?", {"family": "bernoulli", "data": "H T H H"}),
        (t"Poisson: variance equals mean", {"family": "poisson", "data": "2 4 3 1 5"}),
    ),
)
SCALES = lesson_view(
    t"Two scales",
    lambda settings: two_scales_scene(update(_likelihood(settings), settings.prior, settings[_SAMPLE])),
    (_BELIEF, Settings.prior, _SAMPLE),
    offer=_scale_controls,
    watch=t"Watch the MAP land in a different place on each scale, while the MLE and the median agree.",
    tries=(
        (t"Flat on p has a peak in log-odds", _BELIEFS["p"] | {"prior": "beta(1,1)"}),
        (t"Variance against precision", _BELIEFS["variance"]),
    ),
)
