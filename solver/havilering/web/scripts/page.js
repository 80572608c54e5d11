// What every page has: a notice, which floats at the foot of the window so that it moves nothing.
import { cardText, element, fill } from "./cards.js";

const NOTICE_MILLISECONDS = 8000;
const WORKING = "Working…";
export const byId = (id) => document.getElementById(id);
export const click = (id, handler) => byId(id).addEventListener("click", handler);

const box = byId("notice");
let timer;
let isWorking = false;

// Messages put a command or a key between backticks.
const withCode = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));

// A problem stays until the next question, its button, or Escape. Any other notice also goes by itself.
export function notice(text, isProblem = false) {
  clearTimeout(timer);
  const close = element("button", { class: "small close", "aria-label": "Close the notice", onclick: () => notice("") });
  fill(box, text ? [element("span", {}, withCode(withCards(text))), close] : isWorking && element("span", {}, WORKING));
  box.className = isProblem ? "problem" : "";
  if (text && !isProblem) timer = setTimeout(() => notice(""), NOTICE_MILLISECONDS);
}

// While a slow question is out, the notice says so whenever it has nothing else to say.
export function showWorking(isOut) {
  isWorking = isOut;
  if (["", WORKING].includes(box.textContent)) notice("");
}

// The one guard before anything that cannot be undone. It says what would be lost, and returns whether to go on.
export const mayDiscard = (question) => confirm(question);

export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const noticeText = () => box.textContent;

// The server's sentences write a card as "TD" or as "T♦".
export const withCards = (text) => text.replace(/\b([2-9TJQKA])([DHSC]\b|[♦♥♠♣](?!\uFE0E))/g, (_, rank, suit) => cardText(rank + ("DHSC"["♦♥♠♣".indexOf(suit)] ?? suit)));

export function today() {
  const now = new Date();
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, "0")).join("-");
}

export function setFields(form, values) {
  for (const [name, value] of Object.entries(values)) {
    const field = form.elements.namedItem(name);
    if (field && (!field.options || [...field.options].some((option) => option.value === String(value)))) field.value = value;
  }
}

export async function copy(field, text) {
  Object.assign(field, { value: text, hidden: false });
  field.select();
  try {
    await navigator.clipboard.writeText(text); // which plain HTTP does not have
    notice("Copied.");
  } catch {
    notice("Copy the selected text.");
  }
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") notice("");
  // The focus moves on after a press, so a held key would go on to press the next button.
  if (event.repeat && event.key === "Enter" && event.target.closest("button")) event.preventDefault();
});

// A double click counts once. Only Undo and the buttons that step through a game are meant to be pressed quickly.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button") || event.target.closest(".steps, #undo")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

// A page that comes back from the browser's back/forward cache may have missed changes to what is stored.
export const onReturn = (handler) => addEventListener("pageshow", (event) => event.persisted && handler());
