"""Results for people: text, drawings and pages."""
