"""Typed values, tables, simulation and the gallery."""
