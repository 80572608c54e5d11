"""Deals, partitions and games as people type them, and as we print them. docs/formats.md gives the grammar.

The text is read in one pass, a line at a time:

    lexer       cuts a line into tokens, by the one `vocabulary`. `players` tells it which names stand for seats.
    statements  gives each line to one reader: `tables` under a heading, and otherwise `forms` or `hands`.
    leftovers   passes over or refuses each token that no reader marked, so that none can be dropped unseen.
    drafts      is the state machine that gathers statements into records.
    records     makes each draft a deal, a partition or a play. `evenings` carries facts from hand to hand.
"""
