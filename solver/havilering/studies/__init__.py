"""Questions that take many games or searches to answer."""
