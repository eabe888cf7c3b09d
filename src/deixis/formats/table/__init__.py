"""CSV tables: their headers, rows and numbers."""
