"""Posteriors by sampling. Everything is seeded, and runs all its chains at once."""
