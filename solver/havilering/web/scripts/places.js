// Where the person had got to, as a versioned object in one of the browser's stores.

export class Place {
  // `area` is "localStorage" or "sessionStorage". `upgrades` turn an object of an earlier format into this one.
  constructor(area, key, format, upgrades = {}) {
    Object.assign(this, { area, key, format, upgrades, unsaved: null, hasUnsavedWork: false });
    addEventListener("beforeunload", (event) => this.hasUnsavedWork && event.preventDefault());
  }

  load() {
    if (this.unsaved) return this.unsaved;
    try {
      const kept = JSON.parse(window[this.area].getItem(this.key));
      return kept?.format === this.format ? kept : this.upgrades[kept?.format]?.(kept) ?? null;
    } catch {
      return null;
    }
  }

  // If the store is blocked or full, and `isWork`, the browser asks before the page is left.
  save(fields, isWork = true) {
    const kept = { ...fields, format: this.format };
    try {
      window[this.area].setItem(this.key, JSON.stringify(kept));
      Object.assign(this, { unsaved: null, hasUnsavedWork: false });
    } catch {
      Object.assign(this, { unsaved: kept, hasUnsavedWork: isWork });
    }
  }
}
