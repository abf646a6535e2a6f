"""The scene of the Regression page."""
