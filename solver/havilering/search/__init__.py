"""One folder or file for each question."""
