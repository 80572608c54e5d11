"""Our JSON objects. Every other format is read into these, and checked here."""
