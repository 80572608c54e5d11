// Where the person had got to, as a versioned object in one of the browser's stores.

export class Place {
  // `area` is "localStorage" or "sessionStorage".
  constructor(area, key, format) {
    Object.assign(this, { area, key, format, hasUnsavedWork: false });
    addEventListener("beforeunload", (event) => this.hasUnsavedWork && event.preventDefault());
  }

  load() {
    try {
      const kept = JSON.parse(window[this.area].getItem(this.key));
      return kept?.format === this.format ? kept : null;
    } catch {
      return null;
    }
  }

  // If the store is blocked or full, and `isWork`, the browser asks before the page is left.
  save(fields, isWork = true) {
    try {
      window[this.area].setItem(this.key, JSON.stringify({ format: this.format, ...fields }));
      this.hasUnsavedWork = false;
    } catch {
      this.hasUnsavedWork = isWork;
    }
  }
}
