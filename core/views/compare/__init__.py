"""Rival priors, rival hypotheses, and two groups."""
