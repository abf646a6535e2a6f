"""Bayesian updating, step by step. Nothing in here imports Streamlit."""

from .analysis import update
from .errors import InputError
from .inference.report import summary, table
from .inference.trajectory import Trajectory

__all__ = ["InputError", "Trajectory", "summary", "table", "update"]
