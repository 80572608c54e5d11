// Elements and cards. Text only ever enters the page as text nodes.

export const SUITS = {
  D: { symbol: "♦", name: "diamonds" },
  H: { symbol: "♥", name: "hearts" },
  S: { symbol: "♠", name: "spades" },
  C: { symbol: "♣", name: "clubs" },
};
const RANK_NAMES = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) made.setAttribute(name, value === true ? "" : value);
  }
  fill(made, ...children);
  return made;
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(3).filter((child) => child !== false && child != null));
}

export const suitSymbol = (suit) => `${SUITS[suit].symbol}\uFE0E`;
export const cardName = (card) => `${RANK_NAMES[card[0]] ?? card[0]} of ${SUITS[card[1]].name}`;
export const cardText = (card) => card[0].replace("T", "10") + suitSymbol(card[1]);
export const pointsText = (points) => `${points} point${points === 1 ? "" : "s"}`;

// Each item that a trick scores, as in "fifteen: 5♦ K♣, 1 point".
export function scoredItems(trick) {
  const text = ({ name, cards, points }) => `${name}${cards.length ? ": " : ""}${cards.map(cardText).join(" ")}, ${pointsText(points)}`;
  if (!trick.items.length) return element("div", { class: "items" }, "No points.");
  return element("ul", { class: "items", "aria-label": pointsText(trick.score) }, trick.items.map((item) => element("li", {}, text(item))));
}

export const whyBarred = (ledCard) => `You must follow suit: ${SUITS[ledCard[1]].name} were led, and this hand holds one.`;

// A card that may not be played is still a button, so that it can say why.
export function cardToPlay(card, { isLegal, ledCard, onplay, onbarred, marks = [], ...attributes }) {
  if (isLegal) return cardFace(card, { onclick: () => onplay(card), marks: ["playable", ...marks], ...attributes });
  const title = whyBarred(ledCard);
  return cardFace(card, { onclick: () => onbarred(title), marks: ["barred"], title, "aria-disabled": "true", tabindex: -1, ...attributes });
}

// After a redraw: if the focused control is gone, focus the first of these that can take it. Give only the same control,
// drawn afresh, or something that does not act, since the next press of Enter may already be on its way.
export function keepFocus(...candidates) {
  const isUsable = (control) => control && control !== document.body && !control.disabled && control.getClientRects().length > 0 &&
    !control.closest("details:not([open]) > :not(summary)");
  if (!isUsable(document.activeElement)) candidates.find(isUsable)?.focus({ preventScroll: true });
}

// With `onclick` the card is a button. `marks` are extra classes.
export function cardFace(card, { marks = [], ...attributes } = {}) {
  const classes = ["card", `suit-${card[1]}`, ...marks.filter(Boolean)].join(" ");
  return element(
    attributes.onclick ? "button" : "span",
    { class: classes, "data-card": card, role: !attributes.onclick && "img", "aria-label": cardName(card), ...attributes },
    element("span", { class: "index" }, card[0].replace("T", "10"), element("br"), suitSymbol(card[1])),
    element("span", { class: "pip" }, suitSymbol(card[1])),
  );
}

export const cardChip = (card, won = false) =>
  element("span", { class: `chip suit-${card[1]}${won ? " won" : ""}`, role: "img", "aria-label": cardName(card) }, cardText(card));

export const fan = (faces) => element("div", { class: "fan" }, faces.map((face) => element("span", { class: "slot" }, face)));

// A row for each suit, where there is room.
export function fanBySuit(faces) {
  const rows = Object.keys(SUITS).map((suit) => faces.filter((face) => face.dataset.card[1] === suit));
  return element("div", { class: "fan by-suit" }, rows.map((row) => element("div", {}, row.map((face) => element("span", { class: "slot" }, face)))));
}

// The middle of the table: the first `count` cards of a trick, each before its seat.
export function trickOnTable(trick, count) {
  const faces = (trick?.cards ?? []).slice(0, count).map((card, place) => {
    const seat = trick.seats[place];
    const isWinning = count < 4 && trick.leading?.[count - 1] === place;
    const marks = [`from-${seat}`, count === 4 && seat === trick.winner && "won", isWinning && "winning"];
    return cardFace(card, { marks, ...(isWinning && { "aria-label": `${cardName(card)}, winning so far` }) });
  });
  return element("div", { class: "middle" }, faces);
}

export function download(name, text, type = "application/json") {
  const address = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 10000);
}
