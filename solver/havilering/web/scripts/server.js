// Questions to the local server, and notices to the person.

const SLOW_MILLISECONDS = 1200;
const noticeBox = document.getElementById("notice");
noticeBox.addEventListener("click", () => notice(""));
document.addEventListener("keydown", (event) => event.key === "Escape" && notice(""));

export const byId = (id) => document.getElementById(id);

export function notice(text, isProblem = false) {
  noticeBox.textContent = text;
  noticeBox.className = isProblem ? "problem" : "";
}

// The answer; or undefined, once the problem has been shown.
export async function ask(name, question = {}) {
  notice("");
  const timer = setTimeout(() => notice("Working… The first use of each search also compiles it, which takes a while."), SLOW_MILLISECONDS);
  try {
    const body = question instanceof Blob ? question : JSON.stringify(question);
    const response = await fetch(`/api/${name}`, { method: "POST", body });
    const answer = await response.json();
    notice(response.ok ? "" : answer.error[0].toUpperCase() + answer.error.slice(1), true);
    return response.ok ? answer : undefined;
  } catch {
    notice("The server did not answer. Is `havilering web` still running?", true);
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}
