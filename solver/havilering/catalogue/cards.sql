-- The pack. `card` is the place in deck order, and `value` the count value.
CREATE TABLE cards AS
SELECT
    card::INT AS card,
    (card // 4)::INT AS rank,
    (card % 4)::INT AS suit,
    '23456789TJQKA'[card // 4 + 1] || 'DHSC'[card % 4 + 1] AS name,
    getvariable('count_values')[card // 4 + 1]::INT AS value
FROM range(52) AS deck(card)
WHERE contains(getvariable('pack'), name[1]);
