// What the pages of all three kinds of puzzle do alike: choose one, keep the steps taken in it, and ask about them.
import { keepAttempt, puzzleWork } from "./attempts.js";
import { download } from "./cards.js";
import { STANDARD_RULES, linkToRules } from "./house.js";
import { byId, click, mayDiscard, notice, setFields, today } from "./page.js";
import { ask } from "./server.js";
import { applySettings } from "./storage.js";
import { Work } from "./work.js";

export class PuzzlePage {
  // `name` is the page and its route. `draw` is given each new state, and whether it is of a puzzle just opened.
  // `onShow` gives whatever else a question needs, to be about what the person is looking at.
  constructor(name, draw, onShow = () => ({})) {
    Object.assign(this, { name, draw, state: null });
    this.work = new Work({ stored: () => puzzleWork().attempts[this.state?.key], catchUp: () => this.open(this.state.choice) });
    const form = byId("choose");
    const chosen = () => ({ season: this.state?.choice.season, rules: this.state?.choice.rules, ...Object.fromEntries(new FormData(form)) });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.open(chosen());
    });
    click("random", () => this.open({ ...chosen(), number: 1 + Math.floor(Math.random() * 9999) }));
    byId("today")?.addEventListener("click", () => this.open({ ...chosen(), date: today() }));
    for (const question of ["check", "hint"]) click(question, () => this.change((steps) => steps, { ask: question, ...onShow() }));
    click("restart", () => mayDiscard("Clear your work on this puzzle?") && this.change(() => []));
    applySettings();
  }

  start() {
    const linked = Object.fromEntries(new URLSearchParams(location.search));
    const first = this.name === "puzzle" ? { number: 1 } : { date: today() };
    return this.open("number" in linked ? linked : { ...(puzzleWork().latest[this.name] ?? first), rules: linked.rules });
  }

  // Opening a puzzle never writes its steps.
  open(choice) {
    const opened = async () => {
      const fresh = await ask(this.name, { ...choice, ask: "open" });
      const steps = fresh && puzzleWork().attempts[fresh.key];
      return steps === undefined ? fresh : ask(this.name, { ...fresh.choice, steps, ask: "open" });
    };
    return this.work.change(opened, (state) => {
      const stored = puzzleWork().attempts[state.key] ?? [];
      this.show(state, true);
      keepAttempt(this.name, state);
      setFields(byId("choose"), state.choice);
      linkToRules(JSON.parse(state.choice.rules ?? JSON.stringify(STANDARD_RULES)));
      history.replaceState(null, "", `?${new URLSearchParams(state.choice)}`);
      if (!Array.isArray(stored) || stored.length > state.steps.length) notice("Your saved work on this puzzle was damaged. It is open as far as it could be read.", true);
    }, { replaces: true });
  }

  // `edit` makes the new steps from those that there are when its turn comes.
  change(edit, question = { ask: "state" }) {
    const asked = () => (this.state ? ask(this.name, { ...this.state.choice, steps: edit(this.state.steps), ...question }) : undefined);
    return this.work.change(asked, (state) => {
      this.show(state, false);
      keepAttempt(this.name, state, state.steps);
    }, { mayWait: !this.state && question.ask !== "state" });
  }

  show(state, isNew) {
    this.state = state;
    this.draw(state, isNew);
  }

  async saveBooklet(kind) {
    const { choice } = this.state ?? {};
    const answer = choice && await ask("booklet", { ...choice, kind });
    if (answer) download(`havilering-${kind}-${choice.number}.html`, answer.html, "text/html");
  }
}
