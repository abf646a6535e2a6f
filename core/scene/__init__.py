"""A picture as plain data: marks, camera, palette and the wire format."""
