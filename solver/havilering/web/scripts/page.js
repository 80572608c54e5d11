// What every page has: a notice, which stands in the flow of the page and so covers nothing.
import { cardText, element, fill } from "./cards.js";

const NOTICE_MILLISECONDS = 8000;
export const byId = (id) => document.getElementById(id);
export const click = (id, handler) => byId(id).addEventListener("click", handler);

const box = byId("notice");
let timer;

// Below the row of controls in use, or else at the page's own place for notices.
function place() {
  const anchors = [document.activeElement.closest(".bar"), ...document.querySelectorAll("[data-notices]")];
  const anchor = anchors.find((each) => each?.checkVisibility() && !each.closest("details:not([open])"));
  if (anchor) anchor.after(box);
  else document.querySelector("main").prepend(box);
  box.scrollIntoView({ block: "nearest" });
}

// A problem stays until the next question, a click on it, or Escape. Any other notice also goes by itself.
export function notice(text, isProblem = false) {
  clearTimeout(timer);
  fill(box, text && element("span", {}, text.replace(/\b[2-9TJQKA][DHSC]\b/g, cardText)) || null);
  box.className = isProblem ? "problem" : "";
  if (text) place();
  if (text && !isProblem) timer = setTimeout(() => notice(""), NOTICE_MILLISECONDS);
}

export const noticeText = () => box.textContent;

export async function copy(field, text) {
  Object.assign(field, { value: text, hidden: false });
  field.select();
  try {
    await navigator.clipboard.writeText(text);
    notice("Copied.");
  } catch {
    notice("Copy the selected text.");
  }
}

box.addEventListener("click", () => notice(""));
document.addEventListener("keydown", (event) => event.key === "Escape" && notice(""));
