"""One-parameter exponential families: their formulas, and the conjugate prior that follows from them."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..arrays import Floats, Values
from ..assumptions import Likelihood, parse_likelihood
from ..errors import quoted, unknown
from ..families import FAMILIES
from ..inference.exact.closed_form import ClosedForm
from ..notation.expressions import evaluate, latex
from ..text.messages import Text, say, worded_entries

_SYMBOLS = {
    **{name: f"\\{name}" for name in ("alpha", "beta", "eta", "pi")},
    **{"rate": r"\lambda", "mean": r"\mu", "meanlog": r"\mu", "sd": r"\sigma", "precision": r"\tau"},
    **{"scale": "s", "shape": "k"},
}


def _typeset(formula: str) -> str:
    return latex(formula, _SYMBOLS, times=r"\,")


@dataclass(frozen=True)
class ExponentialFamily:
    """The fields are explained in exponential.toml."""

    title: Text
    likelihood: str
    parameter: str
    usual: float
    density: str
    mean: str
    variance: str
    statistic: str
    natural: str
    normaliser: str
    base: str
    substituted: str
    slope: str
    kernel: str
    conjugate: Sequence[str]
    constants: Mapping[str, float] = field(default_factory=dict)
    mgf: str = ""
    mgf_within: str = ""
    remark: Text = t"So β counts the pseudo-observations, and α is their total of T(y)."
    moments_need: Text = ""

    @property
    def model(self) -> Likelihood:
        likelihood = parse_likelihood(self.likelihood)
        return likelihood.on_scales((likelihood.family.spellings[self.parameter],))

    def value(self, formula: str, parameter: Values, **others: Values) -> Values:
        return evaluate(formula, {**self.constants, self.parameter: parameter, **others})

    def members(self, parameters: Floats) -> ClosedForm:
        return ClosedForm(self.model.family, self.model.arguments([parameters]))

    def sweep(self, including: float = np.nan, steps: int = 41) -> Floats:
        """Round values of the parameter, about its usual one, or else about a value that they must include."""
        allowed = self.model.parameters[0].range
        if allowed.upper == 1:
            return np.linspace(0.1, 0.9, steps).round(6)
        spread = np.linspace(0.4, 2.4, steps) if allowed.lower == 0 else np.linspace(-1, 3, steps)
        if including > allowed.lower and not spread[0] <= including / self.usual <= spread[-1]:
            return np.asarray(
                float(f"{including:.2g}") * spread if allowed.lower == 0 else np.round(including) - 1 + spread
            )
        return np.asarray((self.usual * spread).round(6))

    def facts(self) -> dict[str, str]:
        """Titles, and their formulas as LaTeX."""
        theta = _typeset(self.parameter)
        within = rf",\quad |t| < {_typeset(self.mgf_within)}" if self.mgf_within else ""
        law = t"Mass" if self.model.family.discrete else t"Density"
        formulas = {
            law: rf"p(y \mid {theta}) = {_typeset(self.density)}",
            t"Mean and variance": rf"E[y] = {_typeset(self.mean)},\quad \mathrm{{Var}}[y] = {_typeset(self.variance)}",
            **({t"Moment generating function": f"M(t) = {_typeset(self.mgf)}{within}"} if self.mgf else {}),
            t"Canonical form": rf"p(y \mid {theta}) = h(y) \exp\!\left(\eta\, T(y) - A(\eta)\right)",
            t"Statistic and natural parameter": (
                rf"T(y) = {_typeset(self.statistic)},\quad "
                rf"\eta = {_typeset(self.natural)}"
            ),
            t"Log normaliser": rf"A(\eta) = {_typeset(self.normaliser)}",
            t"Base measure": f"h(y) = {_typeset(self.base)}",
        }
        return {say(title): formula for title, formula in formulas.items()}

    def derivation(self) -> dict[str, str]:
        """The steps to the conjugate prior, in words and as LaTeX."""
        theta, (name, *arguments) = _typeset(self.parameter), self.conjugate
        member = rf"\text{{{say(FAMILIES[name].title)}}}\left(" + r",\; ".join(map(_typeset, arguments)) + r"\right)"
        steps = {
            t"Give the prior the likelihood's shape in η": (
                r"p(\eta) \propto \exp\!\left(\alpha \eta - \beta A(\eta)\right)"
            ),
            t"Data then only add to α and β": r"\alpha \to \alpha + \textstyle\sum T(y),\quad \beta \to \beta + n",
            t"Write η in the parameter": rf"p(\eta) \propto {_typeset(self.substituted)}",
            t"A density changes scale by the slope": (
                rf"\left|\frac{{d\eta}}{{d{theta}}}\right| = {_typeset(self.slope)}"
            ),
            t"Multiply the two": rf"p({theta}) \propto {_typeset(self.kernel)}",
            t"Recognise the family": rf"{theta} \sim {member}",
        }
        return {say(words): formula for words, formula in steps.items()}


@functools.cache
def exponential_families() -> dict[str, ExponentialFamily]:
    entries = worded_entries(Path(__file__).with_suffix(".toml"))
    return {name: ExponentialFamily(**entry) for name, entry in entries.items()}


def find_exponential(name: str) -> ExponentialFamily:
    if name not in exponential_families():
        raise unknown(t"There is no exponential family {quoted(name)}.", name, exponential_families())
    return exponential_families()[name]
