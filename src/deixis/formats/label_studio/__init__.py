"""Label Studio: its full JSON, its minimal JSON and its CSV."""
