-- Summaries of `tricks`. Each is read with an ORDER BY of its own.
CREATE VIEW patterns AS
SELECT
    pattern,
    length(list_distinct(string_split(pattern, ''))) = 4 AS different_ranks,
    count(*) AS suitings,
    count(*) FILTER (points = 0) AS pointless_suitings,
    min(run3 + run4 + ruffle3 + ruffle4) > 0 AS has_run,
    max(thirty_one) > 0 AS has_31,
    max(fifteen) > 0 AS has_15,
    bool_or(list_has_any(string_split(categories, ','), getvariable('own_names'))) AS has_own
FROM tricks
GROUP BY pattern;

CREATE VIEW rank_frequencies AS
SELECT
    cards.rank AS place,
    cards.name[1] AS rank,
    count(patterns.pattern) AS pointless_patterns
FROM cards
LEFT JOIN patterns ON pointless_suitings > 0 AND contains(pattern, cards.name[1])
WHERE suit = 0
GROUP BY ALL;

CREATE VIEW funnel AS
SELECT row_number() OVER (ORDER BY step)::INT AS step, stage, count
FROM (VALUES
    (1, 'tricks', (SELECT count(*) FROM tricks)),
    (2, 'patterns of four different ranks', (SELECT count(*) FROM patterns WHERE different_ranks)),
    (3, 'without runs', (SELECT count(*) FROM patterns WHERE different_ranks AND NOT has_run)),
    (4, 'also without 31s', (SELECT count(*) FROM patterns WHERE different_ranks AND NOT (has_run OR has_31))),
    (5, 'also without 15s', (SELECT count(*) FROM patterns WHERE different_ranks AND NOT (has_run OR has_31 OR has_15))),
    (6, 'also without your own categories', (
        SELECT count(*) FROM patterns WHERE different_ranks AND NOT (has_run OR has_31 OR has_15 OR has_own)
    )),
    (7, 'pointless patterns', (SELECT count(*) FROM patterns WHERE pointless_suitings > 0)),
    (8, 'pointless tricks', (SELECT count(*) FROM tricks WHERE points = 0))
) AS stages(step, stage, count)
WHERE step <> 6 OR len(getvariable('own_names')) > 0;

CREATE VIEW tricks_by_points AS
SELECT points, count(*) AS tricks FROM tricks GROUP BY points;

CREATE VIEW tricks_by_category AS
SELECT category, count(DISTINCT id) AS tricks, count(*) AS times
FROM (SELECT id, unnest(string_split(categories, ',')) AS category FROM tricks WHERE categories <> '')
GROUP BY category;

-- The frequencies of a trick's ranks, rarest first: the key of the order `scarcest`.
CREATE VIEW scarcity AS
SELECT id, list_sort([a.pointless_patterns, b.pointless_patterns, c.pointless_patterns, d.pointless_patterns]) AS rarest
FROM tricks
JOIN rank_frequencies AS a ON a.place = card1 // 4
JOIN rank_frequencies AS b ON b.place = card2 // 4
JOIN rank_frequencies AS c ON c.place = card3 // 4
JOIN rank_frequencies AS d ON d.place = card4 // 4;
