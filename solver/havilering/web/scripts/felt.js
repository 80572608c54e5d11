// Draws a match as it stood after `shown` cards of the present hand, as seat 0 sees it.
import { SUITS, cardChip, cardFace, cardText, cardToPlay, element, fan, fill, keepFocus, pointsText, scoredItems, suitSymbol, trickOnTable, whyBarred } from "./cards.js";
import { inWords } from "./house.js";
import { byId, capital, notice, withCards } from "./page.js";
import { LEVELS } from "./storage.js";
import { drawFacts } from "./teaching.js";

const WORST_SHOWN = 3;

export const NAMES = ["You", "West", "Partner", "East"];
const adviserName = (adviser) => `The ${adviser.includes(" ") ? adviser : capital(adviser)}`;
const notCounted = ({ isSpoilt }) =>
  `This match does not count in your statistics, since you ${isSpoilt ? "went back into a hand after all its cards were shown" : "have finished these cards against this level before"}.`;
const seatsPlayed = (state) => state.tricks.flatMap((trick) => trick.seats);

export function scoresAt(state, shown) {
  const hand = state.tricks[Math.floor(shown / 4) - 1]?.scores ?? [0, 0];
  return state.before.map((points, side) => points + hand[side]);
}

// Someone who only watches has no hand, and is on neither side.
const sidesOf = (state, names) => (state.hand ? ["us", "them"] : [0, 1].map((side) => `${names[side]} and ${names[side + 2]}`));
const bothSides = (state, names, scores) => sidesOf(state, names).map((side, index) => `${side} ${scores[index]}`).join(", ");
const thisHand = (state) => scoresAt(state, seatsPlayed(state).length).map((points, side) => points - state.before[side]);
const verdict = (state, names) => (state.hand ? `You ${state.winner ? "lose" : "win"}` : `${sidesOf(state, names)[state.winner]} win`);

function headline(state, shown, names) {
  if (state.hint) return `${adviserName(state.adviser)} would play ${cardText(state.hint)}.`;
  if (state.turn !== null) return state.turn === 0 && state.hand ? "Your turn." : `${names[state.turn]} to play.`;
  const scores = state.hand ? scoresAt(state, shown) : scoresAt(state, shown).toSorted((a, b) => b - a); // a watcher hears of the winners
  const hand = `This hand: ${bothSides(state, names, thisHand(state))}.`;
  return state.winner === null ? hand : `${verdict(state, names)} the match, ${scores.join(" to ")}. ${hand}`;
}

const trickChips = (trick) => trick.cards.map((card, place) => cardChip(card, trick.seats[place] === trick.winner));

function story(state, shown, settled, { names, remarks }) {
  const number = Math.floor(shown / 4);
  const latest = state.tricks[number - 1];
  const mustFollow = settled && state.legal.length > 0 && state.legal.length < state.hand.length;
  return [
    element("p", { class: "headline" }, element("strong", {}, settled ? headline(state, shown, names) : "The others are playing…"),
      mustFollow && ` ${whyBarred(state.tricks.at(-1).cards[0])}`),
    settled && remarks,
    !latest && state.earlier.length > 0 && element("p", {}, `Last hand: ${bothSides(state, names, state.earlier.at(-1))}.`),
    latest && element("div", { class: "latest" }, element("p", {}, `${names[latest.winner]} won trick ${number}, for ${pointsText(latest.score)}.`),
      trickChips(latest), latest.score > 0 && scoredItems(latest), element("p", { class: "quiet" }, `Why it won: ${latest.why}.`)),
  ];
}

// It lies where the person's cards were, so that the deciding trick stays in sight.
function matchEnd(state, shown, names) {
  const hands = [...state.earlier, thisHand(state)];
  const row = (side) => element("tr", {}, element("th", {}, capital(sidesOf(state, names)[side])), hands.map((scores) => element("td", {}, scores[side])));
  return element("div", { id: "match-end", class: `match-end${state.hand && state.winner ? " lost" : ""}` },
    element("div", {}, element("h2", {}, state.hand ? `${verdict(state, names)}!` : "Match over"), element("p", { class: "final" }, scoresAt(state, shown).join(" – "))),
    element("div", { class: "course", tabindex: 0 }, element("table", {},
      element("tr", {}, element("th", {}, "Hand"), hands.map((_, index) => element("th", {}, index + 1))), row(0), row(1))));
}

function ownHand(state, mayPlay, play) {
  const face = (card) => {
    if (!mayPlay) return cardFace(card);
    const marks = [card === state.hint && "hinted"];
    return cardToPlay(card, { isLegal: state.legal.includes(card), ledCard: state.tricks.at(-1)?.cards[0], onplay: play, onbarred: notice, marks });
  };
  const hand = fan(state.hand.map(face));
  hand.classList.add("own");
  return hand;
}

// `seating` has the seats' `names`, a few words of `notes` beside each, any `remarks` for under the headline, and the `rules`.
export function drawFelt(state, shown, play, seating) {
  const { names, notes } = seating;
  const played = seatsPlayed(state);
  const settled = shown === played.length;
  const turn = settled ? state.turn : played[shown];
  const seats = names.map((name, seat) => {
    const held = state.hand_size - played.slice(0, shown).filter((other) => other === seat).length;
    const backs = () => fan(Array.from({ length: held }, () => element("span", { class: "card back" })));
    return element("div", { class: `seat seat-${seat}` },
      element("div", { class: `name${seat === turn ? " turn" : ""}` }, name, notes[seat], seat === state.dealer && " (dealer)"),
      seat === 0 && state.hand ? ownHand(state, settled && turn === 0, play) : backs());
  });
  const index = Math.ceil(shown / 4) - 1;
  const focused = document.activeElement.closest("#felt .playable")?.dataset.card;
  fill(byId("felt"), seats, trickOnTable(state.tricks[index], shown - 4 * index), settled && state.winner !== null && matchEnd(state, shown, names));
  fill(byId("caption"), story(state, shown, settled, seating));
  const scores = scoresAt(state, shown);
  fill(byId("score"), sidesOf(state, names).map((side, place) => element("div", {}, capital(side), element("strong", { id: ["us", "them"][place] }, scores[place]))));
  const partner = names[2] === NAMES[2] ? "Your partner sits opposite" : `Your partner is ${names[2]}`;
  drawFacts(state, seating.rules, state.hand ? partner : sidesOf(state, names).join(" against "));
  if (focused) keepFocus(byId("felt").querySelector(`.playable[data-card="${focused}"]`), byId("felt"));
  fill(byId("tricks"), state.tricks.slice(0, Math.floor(shown / 4)).map((trick, number) => element("tr", {},
    element("td", {}, number + 1),
    element("td", {}, names[trick.winner]),
    element("td", {}, trickChips(trick), trick.score > 0 && scoredItems(trick)),
    element("td", {}, trick.score))));
}

export function moveByArrowKeys() {
  byId("felt").addEventListener("keydown", ({ key, target }) => {
    const cards = [...byId("felt").querySelectorAll(".playable")];
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const from = cards.includes(target) ? cards.indexOf(target) : Math.min(0, -step);
    if (step) cards.at((from + step) % cards.length)?.focus();
  });
}

export const seasonInWords = (season) => `${capital(SUITS[season].name)} are in season, so Jack Havel is the J${suitSymbol(season)}.`;

// A match of one person with three bots.
export function drawMatch(state, shown, play) {
  const { options } = state;
  const settled = shown === state.moves.at(-1).length;
  const notes = NAMES.map((_, seat) => seat > 0 && element("span", { class: "level" }, ` · ${state.labels[seat === 2 ? options.partner : options.opponents]}`));
  const remarks = [
    state.why && element("p", { id: "why" }, withCards(state.why)),
    state.winner !== null && !state.counts && element("p", {}, notCounted(state)),
    state.all_hands && state.winner === null && state.counts && element("p", {}, "Now that you have seen the hands, Undo would stop this match counting."),
  ];
  drawFelt(state, shown, play, { names: NAMES, notes, remarks, rules: options.rules });
  byId("about").textContent = `${state.date ? `The daily deal of ${state.date}. ` : ""}Deal ${options.deal}, hand ${state.moves.length}. ${capital(options.style)} dealing. ` +
    `${seasonInWords(options.season)} ` +
    (options.finish === "trick" ? `The first side to reach ${state.target} wins.` : `A side must end a hand past ${state.target}.`) +
    ` ${inWords(state.house)}` + (state.counts ? "" : ` ${notCounted(state)}`);
  fill(byId("all-hands"), state.all_hands && element("div", { class: "felt" }, state.all_hands.map((hand, seat) =>
    element("div", { class: "seat" }, element("div", { class: "name" }, NAMES[seat]), fan(hand.map((card) => cardFace(card)))))));
  const ended = settled && state.finished;
  // Each control keeps its place, and is disabled while it does not apply.
  byId("hint").disabled = ended || !settled;
  byId("next").disabled = !ended || state.winner !== null;
  byId("again").disabled = !ended || state.winner === null;
  byId("reveal").disabled = byId("view").disabled = !ended;
  listHandsToReview(state.earlier.length + ended);
  byId("replay-hand").disabled = !state.can_undo;
  byId("undo").disabled = !state.can_undo || state.winner !== null;
}

const percent = (share) => `${(100 * share).toFixed(0)}%`;
export const costOf = ({ loss, margin, chance_loss: chance, chance_margin: doubt }) =>
  (chance ? `${percent(chance)} ± ${percent(doubt)} of your chance of the match` : `${loss.toFixed(1)} ± ${margin.toFixed(1)} points`);

// The menu beside Review has every finished hand, with the latest chosen.
export function listHandsToReview(count) {
  const menu = byId("hand");
  byId("review").disabled = menu.disabled = count === 0;
  if (menu.dataset.count === String(count)) return;
  menu.dataset.count = count;
  fill(menu, Array.from({ length: count || 1 }, (_, index) => element("option", { value: index + 1, selected: index + 1 === count }, `Hand ${index + 1}`)));
}

export function drawReview({ cards, blamed, hand }) {
  const blame = ({ trick, card, better, reason, ...figures }) =>
    element("li", {}, `Trick ${trick}: `, cardChip(card), ` cost ${costOf(figures)}; `, cardChip(better), " was better.",
      reason && element("p", { class: "quiet" }, withCards(reason.why)));
  fill(byId("reviewed"), element("div", { class: "panel" },
    element("h2", {}, `Hand ${hand}: ${blamed.length > WORST_SHOWN ? "the three worst" : blamed.length || "none"} of your ${cards} cards${blamed.length > WORST_SHOWN ? "" : " clearly cost points"}`),
    blamed.length > 0 && element("ul", {}, blamed.slice(0, WORST_SHOWN).map(blame)),
    blamed.length > WORST_SHOWN && element("details", {}, element("summary", {}, `${blamed.length - WORST_SHOWN} more that cost less`),
      element("ul", {}, blamed.slice(WORST_SHOWN).map(blame))),
    element("p", { class: "quiet" }, "These are estimates, the costliest first, over many deals that fit what you could see.")));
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
