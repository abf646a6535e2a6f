"""Pure functions from settings to settings. Each puts right whatever depends on what it changed."""
