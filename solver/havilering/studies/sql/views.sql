-- A store or files as tables. `stored_games` and `stored_analyses` are the rows, with `position` counting from 1.
-- The sides' scores are worked out here, since the first release's parts have no columns for them.
CREATE MACRO suit_lengths_of(hands) AS
    [[(len(hand) - len(replace(hand, suit, '')))::INT FOR suit IN ['D', 'H', 'S', 'C']] FOR hand IN hands];
CREATE MACRO voids_in(hands) AS len([size FOR size IN flatten(suit_lengths_of(hands)) IF size = 0])::INT;

CREATE VIEW games AS
SELECT
    position AS game, total,
    (total - list_sum([
        ('J. Havel' IN names)::INT * coalesce(json_extract(rules, '$.points."J. Havel"')::INT, jack)
        + ('J. Havel (d)' IN names)::INT * coalesce(json_extract(rules, '$.points."J. Havel (d)"')::INT, dealers_jack)
        + ('Last' IN names)::INT * coalesce(json_extract(rules, '$.points.Last')::INT, last)
        + ('Trick' IN names)::INT * coalesce(json_extract(rules, '$.points.Trick')::INT, 0)
        FOR names IN [string_split(text, ',') FOR text IN categories]
    ]))::INT AS reduced_total,
    list_sum([scores[trick] * (1 - winners[trick] % 2) FOR trick IN range(1, len(scores) + 1)])::INT AS score_02,
    list_sum([scores[trick] * (winners[trick] % 2) FOR trick IN range(1, len(scores) + 1)])::INT AS score_13,
    dealer, seasonal_suit, players, hands, suit_lengths_of(hands) AS suit_lengths, voids_in(hands) AS voids,
    number, hand, style, reward, part, engine, store,
    format, tricks, leaders, winners, scores, categories, ranks, rules -- so that a row can be read back as a game
FROM stored_games, extras;

CREATE VIEW played_tricks AS
SELECT
    position AS game,
    generate_subscripts(tricks, 1) AS trick,
    unnest(tricks) AS cards,
    unnest(leaders) AS leader,
    unnest(winners) AS winner,
    unnest(scores) AS score,
    unnest(categories) AS categories
FROM stored_games;

-- Earlier releases kept the deal in `extra` alone, and the limits and the release with the part.
CREATE VIEW analyses AS
WITH whole AS (
    SELECT * REPLACE (
        coalesce(lower, least(value, bound)) AS lower,
        coalesce(upper, greatest(value, bound)) AS upper,
        coalesce(seasonal_suit, json_extract_string(extra, '$.game.seasonal_suit')) AS seasonal_suit,
        coalesce(dealer, json_extract(extra, '$.game.dealer')::INT) AS dealer,
        coalesce(hands, [array_to_string(cards, ' ') FOR cards IN json_extract(extra, '$.game.hands')::VARCHAR[][]]) AS hands,
        coalesce(seconds, part_seconds) AS seconds,
        coalesce(nodes, part_nodes) AS nodes,
        coalesce(release, part_release) AS release
    )
    FROM stored_analyses
)
SELECT
    position AS analysis, goal, status, value, bound, lower, upper, line, number, hand, style, seasonal_suit, dealer,
    hands, suit_lengths_of(hands) AS suit_lengths, voids_in(hands) AS voids, coalesce(leader, (dealer + 1) % 4) AS leader,
    trick, seconds, nodes, release, rules, part, engine, store
FROM whole;
