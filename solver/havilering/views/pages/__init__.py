"""HTML files that need no server."""
