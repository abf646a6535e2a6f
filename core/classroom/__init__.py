"""Rooms in which a class sends guesses and observations. They live in the server's memory."""
