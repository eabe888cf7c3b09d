"""A room from above: where its footprints go on a canvas, and its picture."""
