// The viewer's form of constraints. Those in force show beside its heading, even while it is closed.
import { byId, setFields } from "./page.js";
import { Place } from "./places.js";

const form = byId("constraints");
const place = new Place("sessionStorage", "havilering.constraints", "havilering.constraints/1");

export const constraints = () => Object.fromEntries(new FormData(form));

function showInForce() {
  const given = [...form.querySelectorAll("input")].filter((input) => input.value.trim());
  byId("in-force").textContent = given.map((input) => ` · ${input.labels[0].textContent.trim()} ${input.value.trim()}`).join("");
  place.save({ fields: constraints() }, false);
}

setFields(form, place.load()?.fields ?? {});
showInForce();
form.addEventListener("input", showInForce);
form.addEventListener("reset", () => setTimeout(showInForce));
