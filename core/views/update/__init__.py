"""Each posterior becomes the next prior."""
