"""Every trick, enumerated and scored by DuckDB, and the tables that searches take from it."""
