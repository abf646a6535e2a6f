"""Posteriors by adaptive quadrature, for one or two parameters. See docs/numerics.md."""
