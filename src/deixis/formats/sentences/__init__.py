"""Files of sentences about objects, for an audit. docs/guides/audit.md lists the layouts."""
