"""What each term means: once in general, and once in the picture on screen."""

from collections.abc import Iterable
from typing import NamedTuple

from .messages import Text, say

# The player fills this in, at each step.
value = "{value}"


class Term(NamedTuple):
    labels: tuple[Text, ...]
    """How pictures label it."""
    name: Text
    sentence: Text
    here: Text = ""


def glossary(subject: str = "", percent: str = "95%") -> dict[str, Term]:
    """`subject` is what is being learnt."""
    subject = subject or say(t"unknown value")
    return {
        "prior": Term(
            (t"prior", t"first prior"),
            t"Prior",
            t"What we believe before seeing an observation. The higher the curve, the more believable that value.",
            t"Here it is our belief about the {subject} just before this step.",
        ),
        "likelihood": Term(
            (t"likelihood", t"likelihood (rescaled)", t"likelihood of all data (rescaled)", t"this point"),
            t"Likelihood",
            t"How well each possible value would explain what was seen. Only its shape matters, not its height.",
            t"Here it is highest for the {subject} that makes the observation least surprising.",
        ),
        "posterior": Term(
            (t"posterior",),
            t"Posterior",
            t"What we believe after an observation: the prior times the likelihood, rescaled to a total of 100%.",
            t"Here it holds all that is known so far about the {subject}, so it is the prior for the next step.",
        ),
        "product": Term(
            (t"product",), t"Product", t"Prior times likelihood. Divided by their sum, these are the posterior."
        ),
        "mle": Term(
            (t"MLE", t"least squares"),
            t"MLE: maximum likelihood estimate",
            t"The value that explains the data best. It takes no notice of the prior.",
            t"Here the data alone point to {value}.",
        ),
        "map": Term(
            (t"MAP",),
            t"MAP: maximum a posteriori estimate",
            t"The most believable value, at the top of the posterior. It weighs the data and the prior together.",
            t"Here that is {value}.",
        ),
        "mean": Term(
            (t"Mean",),
            t"Posterior mean",
            t"The average of the possible values, each weighted by how believable it is.",
            t"Here the posterior balances at {value}.",
        ),
        "interval": Term(
            (t"{percent} interval", t"{percent} credible", percent),
            t"Credible interval",
            t"A range that holds {percent} of our belief, leaving out as much on each side.",
            t"Here it is {percent} probable that the value is in {value}.",
        ),
        "hdi": Term(
            (t"{percent} HDI",),
            t"HDI: highest-density interval",
            t"The most believable values, up to a total of {percent} of our belief.",
            t"Here those are {value}.",
        ),
        "density": Term(
            (t"density",),
            t"Density",
            t"Probability for each unit along the axis. The area under a stretch of the curve is its probability.",
            t"Here a narrower curve is taller, since the whole area is always 100%.",
        ),
        "marginal": Term(
            (t"marginal peak",),
            t"Marginal peak",
            t"The most believable value of one parameter, whatever the other may be. It can differ from the MAP.",
            t"Here it is {value}.",
        ),
        "truth": Term(
            (t"true",), t"True value", t"The value that made the simulated data. With real data it is unknown."
        ),
        "predictive": Term(
            (t"predictive", t"the predictive"),
            t"Predictive",
            t"What we expect to see next, averaged over every value that the parameter might have.",
        ),
        "confidence": Term(
            (t"Confidence", t"confidence"),
            t"Confidence interval",
            t"A range made by a method that catches the true value in {percent} of repeated experiments.",
        ),
        "bayes factor": Term(
            (t"Bayes factor",),
            t"Bayes factor",
            t"How many times better one hypothesis predicted the data than another did.",
            t"Here it is {value}.",
        ),
        "r-hat": Term(
            (t"R-hat",),
            t"R-hat",
            t"Whether separate chains of draws agree. It nears 1 when they do.",
            t"Here it is {value}.",
        ),
    }


def explained(labels: Iterable[str], subject: str, percent: str) -> dict[str, list[str]]:
    """The entries for those of a picture's labels that are terms."""
    present = set(labels)
    return {
        label: [say(term.name), say(term.sentence), say(term.here)]
        for term in glossary(subject, percent).values()
        for label in map(say, term.labels)
        if label in present
    }
