"""Slides: a picture's settings, with words to go with them."""
