// The viewer's answer to a question about best play. Every figure counts the points already scored.
import { cardChip, element } from "./cards.js";

export const GOALS = {
  min: { button: "Least total from here", title: "Least total" },
  max: { button: "Greatest total from here", title: "Greatest total" },
  duel: { button: "Best play from here", title: "Lead of seats 0 and 2 at best play" },
};

function valueText({ scored }, [lower, upper], estimate) {
  if (lower === upper) return `${scored + lower}`;
  return estimate == null ? `${scored + lower} to ${scored + upper}` : `≈${scored + estimate}`;
}

const cardValue = (answer, card) => valueText(answer, answer.cards[card], answer.card_estimates[card]);

// A range would not fit on a card.
export function badgesOf(answer) {
  const values = Object.keys(answer.cards).map((card) => [card, cardValue(answer, card)]);
  return Object.fromEntries(values.filter(([, text]) => !text.includes(" to ")));
}

export function answerPanel(answer, follow) {
  const bounds = [answer.lower, answer.upper];
  const isEstimate = answer.lower < answer.upper && answer.estimate !== null;
  const status = answer.lower === answer.upper ? "proven" : isEstimate ? "an estimate" : "stopped at the time limit";
  const proven = isEstimate ? `It is proven only to lie from ${valueText(answer, bounds)}. ` : "";
  return element("div", { class: "panel" },
    element("h2", {}, `${GOALS[answer.goal].title}: ${valueText(answer, bounds, answer.estimate)} (${status})`),
    element("p", { class: "quiet" }, `${proven}That counts ${answer.scored} so far. If seat ${answer.seat} now plays:`),
    element("div", { class: "bar" }, Object.keys(answer.cards).map((card) => element("span", {}, cardChip(card), ` ${cardValue(answer, card)}`))),
    element("button", { onclick: follow }, "Follow the best line"));
}
