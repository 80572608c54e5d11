"""Games as rows of a spreadsheet."""
