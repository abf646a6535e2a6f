"""Widgets that show settings and send actions."""
