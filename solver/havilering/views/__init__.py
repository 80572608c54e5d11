"""Terminal tables, SVG and plots."""
