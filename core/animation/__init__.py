"""Trajectory → Scene, and the player that draws it."""
