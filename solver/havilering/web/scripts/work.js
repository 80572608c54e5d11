// The one way in which a page changes the person's work.
//
// Changes wait their turn, so each starts from where the one before left off, however slow the server is. One takes
// effect only if its answer came, and only if no other tab has changed the same work meanwhile. A change is meant
// for what the person saw, so it is dropped if one before it failed, or is putting other work on show.
import { notice } from "./page.js";

const BURST_MILLISECONDS = 500; // Presses that are closer together than this were all decided on at once.

export class Work {
  // `stored` gives the part of the storage that holds this work. `catchUp` shows what another tab has put there.
  constructor({ stored = () => null, catchUp = () => {} } = {}) {
    Object.assign(this, { stored, catchUp, queue: Promise.resolve(), waiting: 0, replacing: 0, era: 0, failures: 0 });
    this.seen = this.text;
  }

  get isBusy() {
    return this.waiting > 0;
  }

  get text() {
    return JSON.stringify(this.stored());
  }

  // Forget the changes that have not yet taken effect.
  abandon() {
    this.era += 1;
  }

  // `ask` gives an answer, or undefined if there is none; `commit` then shows and stores it. Resolves to whether it did.
  // With `replaces`, the change does not build on what this tab has seen, so only a write during its request matters.
  // With `mayWait`, it is for whatever is being opened.
  change(ask, commit, { replaces = false, mayWait = false } = {}) {
    if (!replaces && this.isInAStaleBurst()) return Promise.resolve(false);
    if (this.replacing && !replaces && !mayWait) {
      notice("That was not done, since something else is being opened.");
      return Promise.resolve(false);
    }
    const { era, failures } = this;
    this.waiting += 1;
    this.replacing += replaces;
    const turn = this.queue.then(async () => {
      if (era !== this.era || (failures !== this.failures && !replaces)) return false;
      const basis = replaces ? this.text : this.seen;
      const answer = this.text === basis ? await ask() : null;
      if (answer === undefined) this.failures += 1;
      if (era !== this.era || answer === undefined) return false;
      if (this.text !== basis) return this.giveWay();
      commit(answer);
      this.seen = this.text;
      return true;
    }).finally(() => {
      this.waiting -= 1;
      this.replacing -= replaces;
    });
    this.queue = turn.catch(() => {});
    return turn;
  }

  // Whether this press goes on from one that was made before the page caught up with another tab.
  isInAStaleBurst() {
    const now = performance.now();
    this.isBurstStale &&= this.replacing > 0 || now - this.lastPress < BURST_MILLISECONDS;
    this.lastPress = now;
    return this.isBurstStale;
  }

  giveWay() {
    this.abandon();
    this.isBurstStale = true;
    Promise.resolve(this.catchUp()).then((isShown) => isShown && notice("This had moved on in another tab. Here is where it stands now.", true));
    return false;
  }
}
