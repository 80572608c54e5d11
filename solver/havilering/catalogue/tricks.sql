-- Every set of four cards, scored. `rules` is a one-row table of the points of each category and `wrap`.
-- `own_categories` has a row for each of the designer's. A category that is worth nothing is counted as 0.
CREATE TEMP MACRO next_rank(low, high, wrap) AS high - low = 1 OR (wrap AND high - low = -12);
CREATE TEMP MACRO run_from(a, b, c, wrap) AS next_rank(a, b, wrap) AND next_rank(b, c, wrap);
-- Ranks arrive sorted, so a run that wraps starts in the middle.
CREATE TEMP MACRO run_of_3(a, b, c, wrap) AS
    run_from(a, b, c, wrap) OR run_from(b, c, a, wrap) OR run_from(c, a, b, wrap);
CREATE TEMP MACRO run_of_4(a, b, c, d, wrap) AS
    next_rank(a, b, wrap)::INT + next_rank(b, c, wrap)::INT + next_rank(c, d, wrap)::INT + next_rank(d, a, wrap)::INT = 3
    AND a < b AND b < c AND c < d;
CREATE TEMP MACRO named(category, times) AS repeat(',' || category, times);

CREATE TABLE tricks AS
WITH one_of_each AS (SELECT rank, name[1] AS letter, value FROM cards WHERE suit = 0),
-- Each set of one to four cards of each pattern. `chosen` has a bit for each card.
card_sets AS (
    SELECT
        a.letter || b.letter || c.letter || d.letter AS pattern,
        a.value * (chosen & 1) + b.value * (chosen >> 1 & 1) + c.value * (chosen >> 2 & 1) + d.value * (chosen >> 3)
            AS count,
        repeat(a.letter, chosen & 1) || repeat(b.letter, chosen >> 1 & 1) || repeat(c.letter, chosen >> 2 & 1)
            || repeat(d.letter, chosen >> 3) AS ranks
    FROM range(1, 16) AS subsets(chosen), one_of_each AS a
    JOIN one_of_each AS b ON a.rank <= b.rank
    JOIN one_of_each AS c ON b.rank <= c.rank
    JOIN one_of_each AS d ON c.rank <= d.rank
),
counts AS (
    SELECT pattern, count_if(count = 15)::INT AS fifteens, count_if(count = 31)::INT AS thirty_ones
    FROM card_sets GROUP BY pattern
),
own AS (
    SELECT pattern, sum(points)::INT AS points, list(name) AS names
    FROM card_sets JOIN own_categories ON card_sets.count = own_categories.count OR card_sets.ranks = own_categories.ranks
    WHERE points > 0 GROUP BY pattern
),
facts AS (
    SELECT
        a.card AS card1, b.card AS card2, c.card AS card3, d.card AS card4,
        concat_ws(' ', a.name, b.name, c.name, d.name) AS cards,
        a.name[1] || b.name[1] || c.name[1] || d.name[1] AS pattern,
        -- 1 for a pair, 2 for two pairs, 3 for a prial, 6 for a morny
        (a.rank = b.rank)::INT + (a.rank = c.rank)::INT + (a.rank = d.rank)::INT
            + (b.rank = c.rank)::INT + (b.rank = d.rank)::INT + (c.rank = d.rank)::INT AS equal_pairs,
        a.suit = b.suit AND b.suit = c.suit AND c.suit = d.suit AS one_suit,
        run_of_4(a.rank, b.rank, c.rank, d.rank, wrap) AS long_run,
        run_of_3(a.rank, b.rank, c.rank, wrap) AS abc,
        run_of_3(a.rank, b.rank, d.rank, wrap) AS abd,
        run_of_3(a.rank, c.rank, d.rank, wrap) AS acd,
        run_of_3(b.rank, c.rank, d.rank, wrap) AS bcd,
        abc::INT + abd::INT + acd::INT + bcd::INT AS short_runs,
        (abc AND a.suit = b.suit AND b.suit = c.suit)::INT + (abd AND a.suit = b.suit AND b.suit = d.suit)::INT
            + (acd AND a.suit = c.suit AND c.suit = d.suit)::INT + (bcd AND b.suit = c.suit AND c.suit = d.suit)::INT
            AS short_ruffles
    FROM rules, cards AS a
    JOIN cards AS b ON a.card < b.card
    JOIN cards AS c ON b.card < c.card
    JOIN cards AS d ON c.card < d.card
),
counted AS (
    SELECT
        card1, card2, card3, card4, cards, pattern,
        if(rules."15" > 0, fifteens, 0) AS fifteen,
        if(rules."31" > 0, thirty_ones, 0) AS thirty_one,
        if(rules."Pair" > 0 AND equal_pairs < 3, equal_pairs, 0) AS pair,
        (rules."Prial" > 0 AND equal_pairs = 3)::INT AS prial,
        (rules."Morny" > 0 AND equal_pairs = 6)::INT AS morny,
        if(rules."3-run" > 0 AND NOT long_run, short_runs - short_ruffles, 0) AS run3,
        (rules."4-run" > 0 AND long_run AND NOT one_suit)::INT AS run4,
        if(rules."3-ruffle" > 0 AND NOT long_run, short_ruffles, 0) AS ruffle3,
        (rules."4-ruffle" > 0 AND long_run AND one_suit)::INT AS ruffle4,
        (rules."Flush" > 0 AND one_suit)::INT AS flush
    FROM facts JOIN counts USING (pattern), rules
),
named AS (
    SELECT
        *,
        (named('15', fifteen) || named('3-ruffle', ruffle3) || named('3-run', run3) || named('31', thirty_one)
            || named('4-ruffle', ruffle4) || named('4-run', run4) || named('Flush', flush)
            || named('Morny', morny) || named('Pair', pair) || named('Prial', prial))[2:] AS names
    FROM counted
)
SELECT
    (row_number() OVER (ORDER BY card1, card2, card3, card4) - 1)::INT AS id,
    t.cards,
    t.pattern,
    t.fifteen * r."15" + t.thirty_one * r."31" + t.pair * r."Pair" + t.prial * r."Prial" + t.morny * r."Morny"
        + t.run3 * r."3-run" + t.run4 * r."4-run" + t.ruffle3 * r."3-ruffle" + t.ruffle4 * r."4-ruffle"
        + t.flush * r."Flush" + coalesce(own.points, 0) AS points,
    CASE
        WHEN own.names IS NULL THEN t.names
        ELSE array_to_string(list_sort(own.names || [name FOR name IN string_split(t.names, ',') IF name <> '']), ',')
    END AS categories,
    t.* EXCLUDE (cards, pattern, names)
FROM named AS t LEFT JOIN own USING (pattern), rules AS r
ORDER BY id;
