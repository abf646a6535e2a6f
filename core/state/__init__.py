"""What a visitor has entered: its history, its link, and the events that change it."""
