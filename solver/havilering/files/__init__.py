"""Files as bytes: reading, replacing atomically, scratch folders and the cache."""
