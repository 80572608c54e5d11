"""The studies behind docs/findings.md."""
