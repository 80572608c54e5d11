// @ts-check
// A sound and a vibration when it becomes the person's turn. They can turn both off.
import { Place } from "./places.js";

const place = new Place("localStorage", "havilering.signal", "havilering.signal/1");
const PITCH = 660;
const SECONDS = 0.25;

/** @type {AudioContext | undefined} */
let audio;

/**
 * Returns the function that gives the signal.
 * @param {HTMLInputElement} checkbox
 */
export function turnSignal(checkbox) {
  checkbox.checked = place.load()?.isOn ?? true;
  checkbox.addEventListener("change", () => place.save({ isOn: checkbox.checked }, false));
  // Browsers let a page make a sound only once it has been pressed.
  for (const press of ["click", "keydown"]) {
    addEventListener(press, () => {
      if (!checkbox.checked || !window.AudioContext) return;
      audio ??= new AudioContext();
      audio.resume().catch(() => {});
    });
  }
  return () => {
    if (!checkbox.checked || !audio) return;
    navigator.vibrate?.(150);
    const [tone, volume] = [audio.createOscillator(), audio.createGain()];
    tone.frequency.value = PITCH;
    volume.gain
      .setValueAtTime(0.15, audio.currentTime)
      .exponentialRampToValueAtTime(0.001, audio.currentTime + SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start();
    tone.stop(audio.currentTime + SECONDS);
  };
}
