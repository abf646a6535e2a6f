"""Each view turns settings into a scene. `registry` holds them all."""
