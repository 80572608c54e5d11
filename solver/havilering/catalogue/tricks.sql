-- Every set of four cards, scored. `rules` is a one-row table of the points of each category and `wrap`.
-- A category that is worth nothing is counted as 0.
CREATE TEMP MACRO next_rank(low, high, wrap) AS high - low = 1 OR (wrap AND high - low = -12);
CREATE TEMP MACRO run_from(a, b, c, wrap) AS next_rank(a, b, wrap) AND next_rank(b, c, wrap);
-- Ranks arrive sorted, so a run that wraps starts in the middle.
CREATE TEMP MACRO run_of_3(a, b, c, wrap) AS
    run_from(a, b, c, wrap) OR run_from(b, c, a, wrap) OR run_from(c, a, b, wrap);
CREATE TEMP MACRO run_of_4(a, b, c, d, wrap) AS
    next_rank(a, b, wrap)::INT + next_rank(b, c, wrap)::INT + next_rank(c, d, wrap)::INT + next_rank(d, a, wrap)::INT = 3
    AND a < b AND b < c AND c < d;
CREATE TEMP MACRO is_15(total) AS (total = 15)::INT;
CREATE TEMP MACRO named(category, times) AS repeat(',' || category, times);

CREATE TABLE tricks AS
WITH facts AS (
    SELECT
        a.card AS card1, b.card AS card2, c.card AS card3, d.card AS card4,
        concat_ws(' ', a.name, b.name, c.name, d.name) AS cards,
        a.name[1] || b.name[1] || c.name[1] || d.name[1] AS pattern,
        is_15(a.value + b.value) + is_15(a.value + c.value) + is_15(a.value + d.value)
            + is_15(b.value + c.value) + is_15(b.value + d.value) + is_15(c.value + d.value)
            + is_15(a.value + b.value + c.value) + is_15(a.value + b.value + d.value)
            + is_15(a.value + c.value + d.value) + is_15(b.value + c.value + d.value)
            + is_15(a.value + b.value + c.value + d.value) AS fifteens,
        a.value + b.value + c.value + d.value = 31 AS makes_31,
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
        (rules."31" > 0 AND makes_31)::INT AS thirty_one,
        if(rules."Pair" > 0 AND equal_pairs < 3, equal_pairs, 0) AS pair,
        (rules."Prial" > 0 AND equal_pairs = 3)::INT AS prial,
        (rules."Morny" > 0 AND equal_pairs = 6)::INT AS morny,
        if(rules."3-run" > 0 AND NOT long_run, short_runs - short_ruffles, 0) AS run3,
        (rules."4-run" > 0 AND long_run AND NOT one_suit)::INT AS run4,
        if(rules."3-ruffle" > 0 AND NOT long_run, short_ruffles, 0) AS ruffle3,
        (rules."4-ruffle" > 0 AND long_run AND one_suit)::INT AS ruffle4,
        (rules."Flush" > 0 AND one_suit)::INT AS flush
    FROM facts, rules
)
SELECT
    (row_number() OVER (ORDER BY card1, card2, card3, card4) - 1)::INT AS id,
    t.cards,
    t.pattern,
    t.fifteen * r."15" + t.thirty_one * r."31" + t.pair * r."Pair" + t.prial * r."Prial" + t.morny * r."Morny"
        + t.run3 * r."3-run" + t.run4 * r."4-run" + t.ruffle3 * r."3-ruffle" + t.ruffle4 * r."4-ruffle"
        + t.flush * r."Flush" AS points,
    (named('15', t.fifteen) || named('3-ruffle', t.ruffle3) || named('3-run', t.run3) || named('31', t.thirty_one)
        || named('4-ruffle', t.ruffle4) || named('4-run', t.run4) || named('Flush', t.flush)
        || named('Morny', t.morny) || named('Pair', t.pair) || named('Prial', t.prial))[2:] AS categories,
    t.* EXCLUDE (cards, pattern)
FROM counted AS t, rules AS r
ORDER BY id;
