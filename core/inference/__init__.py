"""Likelihood + prior + data → Trajectory."""
