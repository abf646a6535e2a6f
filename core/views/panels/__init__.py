"""Panels and narration that several views share."""
