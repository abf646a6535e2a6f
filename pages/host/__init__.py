"""The app's dealings with the browser and the server: the address, the player's component, taking turns."""
