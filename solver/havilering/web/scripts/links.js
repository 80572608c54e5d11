// A game as a link to the viewer. It is all in the fragment, so it works on any machine that serves the pages.

export function linkTo({ seasonal_suit, dealer, hands, rules }, line) {
  const fields = { season: seasonal_suit, dealer, hands: hands.map((hand) => hand.join("")).join("-"), line: line.join("") };
  return `/#${new URLSearchParams(rules ? { ...fields, rules: JSON.stringify(rules) } : fields)}`;
}

// The question that opens a link's game. It throws if the rules are not JSON; the server checks the rest.
export function linkedGame(fragment) {
  const { season, dealer, hands = "", line = "", rules } = Object.fromEntries(new URLSearchParams(fragment.slice(1)));
  const cards = (text) => text.match(/..?/g) ?? [];
  const record = { format: "havilering.deal/1", seasonal_suit: season, dealer: Number(dealer), hands: hands.split("-").map(cards) };
  return { record: rules ? { ...record, rules: JSON.parse(rules) } : record, line: cards(line) };
}
