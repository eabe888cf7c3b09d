"""The natural language in a room: boxes in 3D, a viewer, and things that have a front."""
