// Draws a match as it stood after `shown` cards of the present hand.
import { SUITS, cardChip, cardFace, cardText, cardToPlay, element, fan, fill, pointsText, scoredItems, suitSymbol, trickOnTable, whyBarred } from "./cards.js";
import { inWords } from "./house.js";
import { byId, capital, notice, withCards } from "./page.js";
import { LEVELS } from "./storage.js";

export const NAMES = ["You", "West", "Partner", "East"];
const adviserName = (adviser) => `The ${adviser.includes(" ") ? adviser : capital(adviser)}`;
const notCounted = ({ isSpoilt }) =>
  `This match does not count in your statistics, since you ${isSpoilt ? "went back into a hand after all its cards were shown" : "have finished these cards against this level before"}.`;

export function scoresAt(state, shown) {
  const hand = state.tricks[Math.floor(shown / 4) - 1]?.scores ?? [0, 0];
  return state.before.map((points, side) => points + hand[side]);
}

function headline(state, shown) {
  if (state.hint) return `${adviserName(state.adviser)} would play ${cardText(state.hint)}.`;
  if (!state.finished) return "Your turn.";
  const [us, them] = scoresAt(state, shown);
  const hand = `This hand: us ${us - state.before[0]}, them ${them - state.before[1]}.`;
  return state.winner === null ? hand : `You ${state.winner ? "lose" : "win"} the match, ${us} to ${them}. ${hand}`;
}

function story(state, shown, settled) {
  const last = state.tricks[Math.floor(shown / 4) - 1];
  const mustFollow = settled && !state.finished && state.legal.length < state.hand.length;
  return [
    element("p", {}, element("strong", {}, settled ? headline(state, shown) : "The others are playing…"),
      mustFollow && ` ${whyBarred(state.tricks.at(-1).cards[0])}`),
    settled && state.why && element("p", { id: "why" }, withCards(state.why)),
    settled && state.winner !== null && !state.counts && element("p", {}, notCounted(state)),
    !last && state.last_hand && element("p", {}, `Last hand: us ${state.last_hand[0]}, them ${state.last_hand[1]}.`),
    last && [element("p", {}, `${NAMES[last.winner]} won the last trick, for ${pointsText(last.score)}.`),
      last.score > 0 && scoredItems(last), element("p", { class: "quiet" }, `Why it won: ${last.why}.`)],
  ];
}

export function drawMatch(state, shown, play) {
  const { options } = state;
  const line = state.moves.at(-1);
  const settled = shown === line.length;
  const seatsPlayed = state.tricks.flatMap((trick) => trick.seats);
  const turn = settled ? (state.finished ? null : 0) : seatsPlayed[shown];
  const own = state.hand.map((card) => {
    if (!settled || state.finished) return cardFace(card);
    const marks = [card === state.hint && "hinted"];
    return cardToPlay(card, { isLegal: state.legal.includes(card), ledCard: state.tricks.at(-1)?.cards[0], onplay: play, onbarred: notice, marks });
  });
  const seats = NAMES.map((name, seat) => {
    const held = state.hand_size - seatsPlayed.slice(0, shown).filter((other) => other === seat).length;
    const level = seat > 0 && element("span", { class: "level" }, ` · ${state.labels[seat === 2 ? options.partner : options.opponents]}`);
    return element("div", { class: `seat seat-${seat}` },
      element("div", { class: `name${seat === turn ? " turn" : ""}` }, name, level, seat === state.dealer && " (dealer)"),
      fan(seat ? Array.from({ length: held }, () => element("span", { class: "card back" })) : own));
  });
  const index = Math.ceil(shown / 4) - 1;
  fill(byId("felt"), seats, trickOnTable(state.tricks[index], shown - 4 * index));
  fill(byId("caption"), story(state, shown, settled));
  [byId("us").textContent, byId("them").textContent] = scoresAt(state, shown);
  byId("trumps").textContent = state.trumps;
  byId("about").textContent = `${state.date ? `The daily deal of ${state.date}. ` : ""}Deal ${options.deal}, hand ${state.moves.length}. ${capital(options.style)} dealing. ` +
    `${capital(SUITS[options.season].name)} are in season, so Jack Havel is the J${suitSymbol(options.season)}. ` +
    (options.finish === "trick" ? `The first side to reach ${state.target} wins.` : `A side must end a hand past ${state.target}.`) +
    ` ${inWords(state.house)}` + (state.counts ? "" : ` ${notCounted(state)}`);
  fill(byId("tricks"), state.tricks.slice(0, Math.floor(shown / 4)).map((trick, number) => element("tr", {},
    element("td", {}, number + 1),
    element("td", {}, NAMES[trick.winner]),
    element("td", {}, trick.cards.map((card, place) => cardChip(card, trick.seats[place] === trick.winner)), trick.score > 0 && scoredItems(trick)),
    element("td", {}, trick.score))));
  fill(byId("all-hands"), state.all_hands && element("div", { class: "felt" }, state.all_hands.map((hand, seat) =>
    element("div", { class: "seat" }, element("div", { class: "name" }, NAMES[seat]), fan(hand.map((card) => cardFace(card)))))));
  const ended = settled && state.finished;
  byId("hint").hidden = ended;
  byId("hint").disabled = !settled;
  for (const id of ["reveal", "review", "view"]) byId(id).hidden = !ended;
  byId("next").hidden = !ended || state.winner !== null;
  byId("replay-hand").disabled = !state.can_undo;
  byId("undo").disabled = !state.can_undo || state.winner !== null;
}

const percent = (share) => `${(100 * share).toFixed(0)}%`;
export const costOf = ({ loss, margin, chance_loss: chance, chance_margin: doubt }) =>
  (chance ? `${percent(chance)} ± ${percent(doubt)} of your chance of the match` : `${loss.toFixed(1)} ± ${margin.toFixed(1)}`);

export function drawReview({ cards, blamed }) {
  const verdict = ({ trick, card, better, reason, ...figures }) =>
    element("li", {}, `Trick ${trick}: `, cardChip(card), ` cost ${costOf(figures)}; `, cardChip(better), " was better.",
      reason && element("p", { class: "quiet" }, withCards(reason.why)));
  fill(byId("reviewed"), element("div", { class: "panel" },
    element("h2", {}, `${blamed.length || "None"} of your ${cards} cards clearly cost points`),
    element("p", { class: "quiet" }, `These are estimates, the costliest first, over many deals that fit what you could see.`),
    blamed.length > 0 && element("ul", {}, blamed.map(verdict))));
  byId("reviewed").scrollIntoView({ block: "nearest" });
}

function statisticsTables(statistics) {
  const table = (columns, rows) => element("table", {},
    element("tr", {}, columns.map((name) => element("th", {}, name))),
    rows.map((row) => element("tr", {}, row.map((cell) => element("td", {}, cell)))));
  const levels = { ...Object.fromEntries(LEVELS.map((level) => [level, { played: 0, won: 0 }])), ...statistics.levels };
  const records = [["all", statistics], ...Object.entries(levels)];
  return [
    table(["Opponents", "Played", "Won"], records.map(([level, record]) => [capital(level).replace("_", " "), record.played, record.won])),
    element("p", {}, `Best score ${statistics.bestScore}. Winning streak ${statistics.streak}, and at best ${statistics.bestStreak}.`),
    statistics.days.length > 0 && table(["Today's deal", "Result", "Score"], statistics.days.map((day) => [day.date, day.won ? "won" : "lost", `${day.us} to ${day.them}`])),
  ];
}

export function drawStatistics(statistics, variants) {
  const heading = (text) => element("p", { class: "house" }, text);
  fill(byId("statistics"), variants.length > 0 && heading("The standard rules"), statisticsTables(statistics),
    variants.map((variant) => [heading(`House rules: ${variant.house}`), statisticsTables(variant.statistics)]));
}
