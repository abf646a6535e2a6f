"""The scenes of the four lessons."""
