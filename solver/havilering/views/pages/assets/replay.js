// Steps through records as the Python side describes them. It needs no server.
import { cardChip, cardFace, cardToPlay, download, element, fan, fanBySuit, fill, keepFocus, pointsText, scoredItems, trickOnTable } from "./cards.js";

export class Replay {
  // `onchange` is called after each move. With `onplay` and `onbarred`, the cards of the seat to play are buttons.
  // `onchoose` takes over the Record menu, `labelOf` words it, and `onclose` adds a button to it. `saved` gives what a
  // download holds. `isBare` leaves out the heading. `keepsLastTrick` tells of a trick until the next is complete.
  // `tools` is left for the caller to fill.
  constructor(root, options = {}) {
    const defaults = { onchange() {}, onchoose: (index) => this.show({ index, step: 0 }), labelOf: (record) => record.title, saved: () => this.record.json };
    Object.assign(this, defaults, options, { root, records: [], index: 0, variation: null, step: 0, players: null, marks: [] });
    this.annotations = {};
    this.tools = element("div", { class: "tools" });
    document.addEventListener("keydown", (event) => {
      if (event.target.closest("input, textarea:not([readonly]), select") || event.altKey || event.ctrlKey || event.metaKey) return;
      const to = { ArrowLeft: this.step - 1, ArrowRight: this.step + 1, Home: 0, End: 52 }[event.key];
      if (to === undefined || this.record?.kind !== "play") return;
      event.preventDefault();
      this.go(to);
    });
  }

  get game() {
    return this.records[this.index];
  }

  // What is on the table: the chosen record, or a variation of it.
  get record() {
    return this.variation ?? this.game;
  }

  get line() {
    return lineOf(this.record);
  }

  nameOf(seat) {
    return this.record.seats?.[seat] ?? `Seat ${seat}`;
  }

  get trickIndex() {
    return Math.ceil(this.step / 4) - 1;
  }

  get turn() {
    const trick = this.record.tricks[this.trickIndex];
    const count = this.step - 4 * this.trickIndex;
    return !trick ? this.record.leader : count === 4 ? trick.winner : (trick.seats[0] + count) % 4;
  }

  // `badges` are texts by card, and `best` the cards to mark. They last until the next move.
  annotate(annotations) {
    this.annotations = annotations;
    this.draw();
  }

  open(records) {
    this.show({ records, index: 0, variation: null, step: 0 });
  }

  show(changes) {
    Object.assign(this, changes);
    const hadFocus = this.root.contains(document.activeElement);
    const wasChoosing = hadFocus && document.activeElement.tagName === "SELECT";
    fill(this.root, !this.isBare && this.heading(), this.record.kind === "play" ? this.playLayout() : this.partitionLayout());
    if (this.record.kind === "play") this.go(this.step);
    else this.onchange();
    if (wasChoosing) this.root.querySelector("select")?.focus();
    if (hadFocus) this.refocus();
  }

  refocus() {
    keepFocus(this.root.querySelector(".felt"));
  }

  heading() {
    const { record, records } = this;
    const save = () => download(`havilering-${record.json.format.split(/[./]/)[1]}.json`, `${JSON.stringify(this.saved())}\n`);
    const chooser = element("select",
      { "aria-label": "Record", onchange: () => this.onchoose(chooser.selectedIndex) },
      records.map((each, index) => element("option", { selected: index === this.index }, `${index + 1} of ${records.length}: ${this.labelOf(each, index)}`)));
    return element("div", { class: "bar spread" },
      element("div", { class: "heading" }, element("h2", { id: "title" }, record.title), element("p", { class: "quiet" }, record.notes.join(". "))),
      element("div", { class: "bar" }, records.length > 1 && [chooser, this.onclose && element("button", { onclick: () => this.onclose() }, "Close record")],
        element("button", { onclick: save }, "Download JSON")));
  }

  partitionLayout() {
    const tricks = this.record.tricks.map((trick) =>
      element("div", { class: "group" }, element("div", { class: "row" }, trick.cards.map((card) => cardFace(card))), trick.score > 0 && scoredItems(trick)));
    return [this.tools, element("div", { class: "felt groups", tabindex: -1 }, tricks)];
  }

  playLayout() {
    this.felt = element("div", { class: "felt table open", tabindex: -1 });
    this.caption = element("div", { id: "caption", class: "caption", "aria-live": "polite", tabindex: 0 });
    this.list = element("tbody");
    const moves = { Start: () => 0, Back: () => this.step - 1, Next: () => this.step + 1, End: () => 52 };
    this.steppers = Object.entries(moves).map(([name, to]) => element("button", { class: name === "Next" && "primary", onclick: () => this.go(to()) }, name));
    const head = element("thead", {}, element("tr", {}, ["Trick", "Cards", "Points", "Total"].map((name) => element("th", {}, name))));
    return element("div", { class: "board" },
      element("div", { class: "story" }, element("div", { class: "bar centred steps" }, this.steppers), this.caption),
      element("div", { class: "baize" }, this.felt),
      element("div", { class: "side" }, this.tools,
        element("div", { class: "panel" }, element("table", { class: "tricks" }, head, this.list),
          element("p", { class: "quiet" }, "The arrow keys, Home and End also step."))));
  }

  go(step) {
    this.step = Math.max(this.record.given, Math.min(step, this.line.length));
    this.annotations = {};
    this.draw();
    this.onchange();
  }

  draw() {
    const { record, step, turn, trickIndex: index } = this;
    const focused = document.activeElement;
    const [wasInList, wasOnFelt, wasStepping] = [this.list.contains(focused), this.felt.contains(focused), this.steppers.includes(focused)];
    const trick = record.tricks[index];
    const count = step - 4 * index;
    fill(this.felt, record.hands.map((hand, seat) => this.seat(hand, seat, turn, trick)), trickOnTable(trick, count));
    fill(this.caption, this.story(count === 4 && trick, index, turn));
    fill(this.list, record.tricks.map((row, number) => this.trickRow(row, number, index)));
    const [start, back, next, end] = this.steppers;
    start.disabled = back.disabled = step === record.given;
    next.disabled = end.disabled = step === this.line.length;
    if (wasInList) this.list.querySelector(".current button")?.focus();
    if (wasOnFelt || wasStepping) keepFocus(this.felt);
  }

  seat(hand, seat, turn, trick) {
    const { record, step, onplay, onbarred } = this;
    const { badges = {}, best = [] } = this.annotations;
    const played = this.line.slice(0, step);
    const held = hand.filter((card) => !played.includes(card));
    const face = (card) => {
      const badge = { "data-badge": badges[card], marks: [best.includes(card) && "hinted"] };
      if (seat !== turn || !onplay) return cardFace(card, badge);
      const isLegal = record.legal[step - record.given].includes(card);
      return cardToPlay(card, { isLegal, ledCard: trick?.cards[0], onplay, onbarred, ...badge });
    };
    const name = [...new Set([this.nameOf(seat), (this.players ?? record.players)?.[seat], seat === record.dealer && "dealer"])].filter((part) => part && part !== "NA").join(" · ");
    return element("div", { class: `seat seat-${seat}` },
      element("div", { class: `name${seat === turn && held.length ? " turn" : ""}` }, name), (seat % 2 ? fanBySuit : fan)(held.map(face)));
  }

  story(won, index, turn) {
    const { record, step } = this;
    const [even, odd] = record.tricks[Math.floor(step / 4) - 1]?.scores ?? [0, 0];
    const sides = record.sides ?? ["seats 0 and 2", "seats 1 and 3"];
    const isStuck = step === this.line.length && step < record.hands.flat().length;
    return [
      element("p", {}, element("strong", {}, `Total ${even + odd}`), ` (${sides[0]}: ${even}, ${sides[1]}: ${odd})`,
        this.variation && element("span", { id: "variation", class: "variation" }, "Variation")),
      won ? [element("p", {}, `${this.nameOf(won.winner)} wins trick ${index + 1}, for ${pointsText(won.score)}.`), won.score > 0 && scoredItems(won),
        element("p", { class: "quiet" }, `Why it won: ${won.why}.`)] : element("p", {}, `${this.nameOf(turn)} to play.`),
      !won && this.keepsLastTrick && this.lastTrick(),
      this.markOf(this.line[step - 1]),
      isStuck && element("p", { class: "quiet" }, `No more cards have been played.${this.onplay ? " Pick one to go on." : ""}`),
    ];
  }

  lastTrick() {
    const number = Math.floor(this.step / 4);
    const trick = this.record.tricks[number - 1];
    return trick && element("p", { id: "last-trick" }, `${this.nameOf(trick.winner)} wins trick ${number}, for ${pointsText(trick.score)}: `,
      trick.cards.map((card, place) => cardChip(card, trick.seats[place] === trick.winner)));
  }

  // What a review said of a card, if anything.
  markOf(played) {
    const [card, loss, better, why, cost] = (this.record.marks ?? this.marks).find((mark) => mark[0] === played) ?? [];
    return card && element("div", { class: "mark" }, cardChip(card), ` cost ${cost ?? `about ${loss.toFixed(1)} points`}`,
      better ? ["; ", cardChip(better), " was better."] : ".", why && element("p", { class: "quiet" }, String(why)));
  }

  trickRow(trick, number, current) {
    return element("tr", { class: number === current ? "current" : number > current && "later" },
      element("td", {}, element("button", { class: "small", "aria-label": `Go to trick ${number + 1}`, onclick: () => this.go(4 * number + 4) }, number + 1)),
      element("td", {}, trick.cards.map((card, place) => cardChip(card, trick.seats[place] === trick.winner)), trick.score > 0 && scoredItems(trick),
        trick.cards.map((card) => this.markOf(card))),
      element("td", {}, trick.score),
      element("td", {}, trick.scores && trick.scores[0] + trick.scores[1]));
  }
}

export const lineOf = (record) => record.tricks.flatMap((trick) => trick.cards);
