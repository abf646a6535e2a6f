"""The mathematics of the four lessons. Their pictures are in `views/lessons`."""
