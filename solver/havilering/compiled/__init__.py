"""The rules as kernels see them, and the packed layouts that searches and bots share, each in its own file."""
