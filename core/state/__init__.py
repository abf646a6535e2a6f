"""What a visitor has entered: the settings, the actions that change them, and their links and saved files."""
