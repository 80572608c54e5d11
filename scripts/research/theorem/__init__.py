"""Whether every partition can be played, by searching every multiset of kinds of trick. See docs/findings.md."""
