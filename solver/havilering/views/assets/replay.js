// Steps through records as the Python side describes them. It needs no server.
import { cardChip, cardFace, download, element, fan, fill, scoredText, trickOnTable } from "./cards.js";

export class Replay {
  // `onchange` is called after each move; `tools` is left for the caller to fill.
  constructor(root, onchange = () => {}) {
    Object.assign(this, { root, onchange, records: [], record: null, step: 0, badges: {} });
    this.tools = element("div");
    document.addEventListener("keydown", (event) => {
      if (event.target.closest("input, textarea, select") || event.altKey || event.ctrlKey || event.metaKey) return;
      const to = { ArrowLeft: this.step - 1, ArrowRight: this.step + 1, Home: 0, End: 52 }[event.key];
      if (to === undefined || this.record?.kind !== "play") return;
      event.preventDefault();
      this.go(to);
    });
  }

  get line() {
    return this.record.tricks.flatMap((trick) => trick.cards);
  }

  open(records) {
    this.records = records;
    this.chooser = element(
      "select",
      { "aria-label": "Record", onchange: () => this.show(records[this.chooser.selectedIndex]) },
      records.map((record, index) => element("option", {}, `${index + 1} of ${records.length}: ${record.title}`)),
    );
    this.show(records[0]);
  }

  show(record, step = 0) {
    this.record = record;
    const save = () => download(`havilering-${record.json.format.split(/[./]/)[1]}.json`, `${JSON.stringify(record.json)}\n`);
    this.heading ??= element("div");
    fill(this.heading, element("h2", { id: "title" }, record.title), element("p", { class: "quiet" }, record.notes.join(". ")));
    const chooserHadFocus = document.activeElement === this.chooser;
    const bar = element("div", { class: "bar spread" }, this.heading,
      element("div", { class: "bar" }, this.records.length > 1 && this.chooser, element("button", { onclick: save }, "Download JSON")));
    fill(this.root, bar, record.kind === "play" ? this.playLayout() : this.partitionLayout());
    if (chooserHadFocus) this.chooser.focus();
    if (record.kind === "play") this.go(step);
    else this.onchange();
  }

  partitionLayout() {
    const tricks = this.record.tricks.map((trick) =>
      element("div", { class: "group" }, element("div", { class: "row" }, trick.cards.map((card) => cardFace(card))), trick.score > 0 && scoredText(trick)));
    return [element("div", { class: "felt groups" }, tricks), this.tools];
  }

  playLayout() {
    this.felt = element("div", { class: "felt table open" });
    this.caption = element("p", { id: "caption", class: "caption", "aria-live": "polite" });
    this.list = element("tbody");
    const moves = { Start: () => 0, Back: () => this.step - 1, Next: () => this.step + 1, End: () => 52 };
    const buttons = Object.entries(moves).map(([name, to]) => element("button", { class: name === "Next" && "primary", onclick: () => this.go(to()) }, name));
    const head = element("thead", {}, element("tr", {}, ["Trick", "Cards", "Points", "Total"].map((name) => element("th", {}, name))));
    return element("div", { class: "columns" },
      element("div", {}, this.felt, element("div", { class: "bar centred" }, buttons), this.caption, this.tools),
      element("div", { class: "panel" }, element("table", { class: "tricks" }, head, this.list),
        element("p", { class: "quiet" }, "The arrow keys, Home and End also step.")));
  }

  go(step) {
    this.step = Math.max(this.record.given, Math.min(step, this.line.length));
    this.badges = {};
    this.draw();
    this.onchange();
  }

  draw() {
    const { record, step } = this;
    const played = new Set(this.line.slice(0, step));
    const index = Math.ceil(step / 4) - 1;
    const [trick, count] = [record.tricks[index], step - 4 * index];
    const turn = !trick ? record.leader : count === 4 ? trick.winner : (trick.seats[0] + count) % 4;
    const seats = record.hands.map((hand, seat) => {
      const held = hand.filter((card) => !played.has(card));
      const name = [`Seat ${seat}`, record.players?.[seat], seat === record.dealer && "dealer"].filter(Boolean).join(" · ");
      return element("div", { class: `seat seat-${seat}` },
        element("div", { class: `name${seat === turn && held.length ? " turn" : ""}` }, name),
        fan(held.map((card) => cardFace(card, { "data-badge": this.badges[card] }))));
    });
    fill(this.felt, seats, trickOnTable(trick, count));
    const [even, odd] = record.tricks[Math.floor(step / 4) - 1]?.scores ?? [0, 0];
    const story = trick && count === 4 ? `Seat ${trick.winner} wins trick ${index + 1}, for ${scoredText(trick)}. Why: ${trick.why}.` : `Seat ${turn} to play.`;
    fill(this.caption, element("strong", {}, `Total ${even + odd}`), ` (seats 0 and 2: ${even}, seats 1 and 3: ${odd})`, element("br"), story);
    const focused = this.list.contains(document.activeElement);
    fill(this.list, record.tricks.map((row, number) => this.trickRow(row, number, index)));
    if (focused) this.list.querySelector(".current button")?.focus();
  }

  trickRow(trick, number, current) {
    return element("tr", { class: number === current ? "current" : number > current && "later" },
      element("td", {}, element("button", { class: "small", "aria-label": `Go to trick ${number + 1}`, onclick: () => this.go(4 * number + 4) }, number + 1)),
      element("td", {}, trick.cards.map((card, place) => cardChip(card, trick.seats[place] === trick.winner)),
        trick.score > 0 && element("div", { class: "quiet" }, trick.categories.join(", "))),
      element("td", {}, trick.score),
      element("td", {}, trick.scores && trick.scores[0] + trick.scores[1]));
  }
}
