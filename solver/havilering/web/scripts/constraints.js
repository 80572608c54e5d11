// The viewer's form of constraints, and its season. The constraints in force show beside its heading, even while it is closed.
import { byId, onReturn, setFields } from "./page.js";
import { Place } from "./places.js";

const form = byId("constraints");
const place = new Place("sessionStorage", "havilering.constraints", "havilering.constraints/1");

export let chosenSeason = ""; // until the menu is touched, a file that names no season is said to have none
export const constraints = () => Object.fromEntries(new FormData(form));

function showInForce() {
  const given = [...form.querySelectorAll("input")].filter((input) => input.value.trim());
  byId("in-force").textContent = given.map((input) => ` · ${input.labels[0].textContent.trim()} ${input.value.trim()}`).join("");
  place.save({ fields: constraints(), season: chosenSeason }, false);
}

function restore() {
  const { fields = {}, season = "" } = place.load() ?? {};
  setFields(form, fields);
  chosenSeason = season;
  if (season) byId("season").value = season;
  showInForce();
}

restore();
onReturn(restore);
byId("season").addEventListener("change", () => {
  chosenSeason = byId("season").value;
  showInForce();
});
form.addEventListener("input", showInForce);
form.addEventListener("reset", () => setTimeout(showInForce));
