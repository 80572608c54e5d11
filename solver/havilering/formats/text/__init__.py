"""Deals, partitions and games as people type them, and as we print them.

One rule holds throughout: text that names a seat, a dealer, a leader or a season, or that holds cards, is either
understood or refused. Only other text, such as a title, is passed over. The stages are:

    names     players' names become their seats
    plays     the lines of a play, as `line_kinds` and `play_extents` find them, become one fact, a sheet.
              `sheet_lines` reads them, by the grammar of `trick_rows` and `trick_tables`
    columns   on the other lines, a header's names are put before the cells below it
    lines     each line becomes facts and tokens, by the grammar of `facts` and `tokens`
    rows      tokens become rows, which are hands or tricks
    grouping  rows are gathered into drafts, and each fact is given to the draft that it belongs to
    records   each draft becomes the object that JSON would hold
"""
