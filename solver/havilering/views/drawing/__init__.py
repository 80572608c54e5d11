"""Cards as SVG, and plots."""
