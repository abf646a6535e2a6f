"""The first minute, for someone who knows only percentages."""

from ..analysis import update
from ..text.digits import show_percent
from .slides import Slide

OPENING = frozendict(likelihood="bernoulli", prior="beta(2,2)", data="simulate(p=0.7,n=50,seed=1)")
_LATER = ("interval", "true value", "trail")
_ESTIMATES = ("MLE", "MAP", *_LATER)
_FEW = 7


def tour() -> list[Slide]:
    """The words about the first two flips hold for `OPENING`, which a test checks."""
    coin = update(OPENING["likelihood"], OPENING["prior"], OPENING["data"])
    flips, heads, truth = coin.data.rows, int(coin.data.y[:_FEW].sum()), show_percent(coin.truth["p"])
    (mle, last_mle), (peak, last_peak) = (
        map(show_percent, found["p"][[_FEW, -1]].tolist()) for found in (coin.mle, coin.map)
    )
    low, high = map(show_percent, coin["p"].eti(0.95)[-1].tolist())
    return [
        Slide(
            t"We have not flipped it yet. The blue hill shows how believable each answer is, from 0 (never heads) "
            t"to 1 (always). We lean towards 0.5, a fair coin. This belief is called the *prior*.",
            0,
            _ESTIMATES,
            t"Flip the coin",
        ),
        Slide(
            t"Heads! A coin that often lands heads explains that better than one that rarely does. "
            t"The orange line scores each answer by how well it explains this flip. It is called the *likelihood*.",
            1,
            _ESTIMATES,
            t"Combine the two",
            before_the_update=True,
        ),
        Slide(
            t"Multiply blue by orange, height by height, and you get the shape of the pink hill. "
            t"It has moved towards heads. This is what we believe now: the *posterior*.",
            1,
            _ESTIMATES,
            t"Flip again",
        ),
        Slide(
            t"The pink hill held all that we knew, so it turned blue: each *posterior* is the *prior* for the "
            t"next flip. That flip was tails, so the orange line slopes the other way, and the new pink hill "
            t"moves back.",
            2,
            _ESTIMATES,
            t"Flip five more times",
        ),
        Slide(
            t"Two best guesses. The *MLE* (maximum likelihood estimate) trusts the flips alone: "
            t"{heads} heads in {_FEW} is {mle}. The *MAP* (maximum a posteriori) is the top of the pink hill, {peak}. "
            t"It counts our first belief too, which pulls it towards 50%.",
            _FEW,
            _LATER,
            t"Flip it {flips} times",
        ),
        Slide(
            t"After {flips} flips the data outweigh our first belief, and the guesses nearly agree: "
            t"{last_mle} and {last_peak}. We are 95% sure that the coin lands heads between {low} and {high} "
            t"of the time. In fact it was made to land heads {truth} of the time.",
            flips,
            ("trail",),
            links=(
                (t"Use my own data", "update"),
                (t"See real examples", "examples"),
                (t"Learn Bayes' rule", "bayes-rule"),
            ),
        ),
    ]
