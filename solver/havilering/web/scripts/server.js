// Questions to the server. On each channel the latest wins: the one before is aborted, which stops its search.
import { byId, capital, notice, showWorking } from "./page.js";

const SLOW_MILLISECONDS = 1200;
const POLL_MILLISECONDS = 1500;
const pending = new Map();
const slow = new Set();
let poll;

export const isPending = (channel) => pending.has(channel);

export function cancel(channel) {
  pending.get(channel)?.abort();
  pending.delete(channel);
}

/** @param {AbortSignal} [signal] */
export function post(name, question = {}, signal = undefined) {
  return fetch(`/api/${name}`, { method: "POST", body: question instanceof Blob ? question : JSON.stringify(question), signal });
}

// The answer; or undefined, if it was overtaken or once its problem has been shown, in the words of `refusal`.
export async function ask(name, question = {}, channel = name, refusal = capital) {
  cancel(channel);
  const controller = new AbortController();
  pending.set(channel, controller);
  notice("");
  const timer = setTimeout(() => {
    showWorking(slow.add(controller).size > 0);
    showCompiling();
  }, SLOW_MILLISECONDS);
  try {
    const response = await post(name, question, controller.signal);
    const answer = await response.json();
    if (controller.signal.aborted) return undefined;
    if (!response.ok) notice(refusal(answer.error), true);
    return response.ok ? answer : undefined;
  } catch {
    if (!controller.signal.aborted) notice("The server did not answer. Is `havilering web` still running?", true);
    return undefined;
  } finally {
    clearTimeout(timer);
    slow.delete(controller);
    showWorking(slow.size > 0);
    if (pending.get(channel) === controller) pending.delete(channel);
  }
}

// A slow question may have started a training, so it is asked again then.
async function showCompiling() {
  clearTimeout(poll);
  const status = await post("status").then((response) => response.json()).catch(() => ({}));
  const isBusy = status.compiling || status.training;
  byId("compiling").hidden = !isBusy;
  byId("compiling").textContent = status.training ? "The Master is learning these rules. That takes about a minute, once." : "Compiling the searches; first answers may be slow.";
  if (isBusy) poll = setTimeout(showCompiling, POLL_MILLISECONDS);
}

showCompiling();
