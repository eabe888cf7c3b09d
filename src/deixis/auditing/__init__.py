"""Which of many sentences are ambiguous or wrong. See docs/guides/audit.md."""
