"""Controls that the pages share, and the component that hosts the player."""
