// The viewer's answer to a question about best play. Every figure counts the points already scored.
import { cardChip, element } from "./cards.js";

export const GOALS = {
  min: "Least total from here",
  max: "Greatest total from here",
  duel: "Best play from here",
  side: "Most that this side can make",
};

// `sign` turns a value into one for the side to play.
function valueText({ sign, scored }, bounds, estimate) {
  const whole = (value) => sign * (scored + value);
  const [lower, upper] = bounds.map(whole).toSorted((a, b) => a - b);
  if (lower === upper) return `${lower}`;
  return estimate == null ? `${lower} to ${upper}` : `≈${whole(estimate)}`;
}

const cardValue = (answer, card) => valueText(answer, answer.cards[card], answer.card_estimates[card]);

// A range would not fit on a card.
export function annotationsOf(answer) {
  const values = Object.keys(answer.cards).map((card) => [card, cardValue(answer, card)]);
  return { badges: Object.fromEntries(values.filter(([, text]) => !text.includes(" to "))), best: answer.best };
}

export function answerPanel(answer, name, follow, close) {
  const bounds = [answer.lower, answer.upper];
  const isProven = answer.lower === answer.upper;
  const isEstimate = !isProven && answer.estimate !== null;
  const status = isProven ? "proven" : isEstimate ? "an estimate" : "stopped at the time limit";
  const proven = isEstimate ? `It is proven only to lie from ${valueText(answer, bounds)}. ` : "";
  const { best } = answer; // only those that are proven so
  const option = (card) => element("span", {}, cardChip(card, best.includes(card)), ` ${cardValue(answer, card)}`, best.includes(card) && " (best)");
  return element("div", { class: "panel" },
    element("div", { class: "titled" },
      element("h2", {}, `${answer.title}: ${valueText(answer, bounds, answer.estimate)} (${status})`),
      element("button", { class: "small", "aria-label": `Close: ${answer.title}`, onclick: close }, "×")),
    element("p", { class: "quiet" }, `${proven}That counts ${answer.sign * answer.scored} so far. If ${name.replace(/^Seat (?=\d)/, "seat ")} now plays:`),
    element("div", { class: "bar" }, Object.keys(answer.cards).map(option)),
    element("button", { onclick: follow }, isProven ? "Follow the best line" : "Follow the best line found"));
}
