// The keyboard check. It finds the keys by their places, and learns what is printed on them.

import { fill } from "./dom.js";
import { withStorage } from "./storage.js";

/**
 * @param {HTMLElement} check
 * @returns {Promise<string[]>} The letters, once every key has been pressed.
 */
export function checkKeyboard(check) {
  const caps = [...`${check.dataset.keys}`].map((key) => ({
    key,
    element: /** @type {Element} */ (check.querySelector(`[data-code="Key${key}"]`)),
  }));
  const status = /** @type {HTMLElement} */ (check.nextElementSibling);
  return new Promise((resolve) => {
    addEventListener("keydown", function learn(event) {
      const cap = caps.find(({ key }) => event.code === `Key${key}`);
      if (!cap || isShortcut(event)) return;
      event.preventDefault();
      // A dead key or an input method has a name in place of a letter.
      cap.element.textContent = event.key.length === 1 ? event.key.toUpperCase() : cap.key;
      const letters = caps.map(({ element }) => `${element.textContent}`).filter(Boolean);
      const progress = { count: letters.length, total: caps.length };
      status.textContent = fill(`${status.dataset.text}`, progress);
      if (letters.length < caps.length) return;
      removeEventListener("keydown", learn);
      withStorage(() => sessionStorage.setItem(storedAs(check), JSON.stringify(letters)));
      resolve(letters);
    });
  });
}

/**
 * @param {HTMLElement} check
 * @returns {string[] | null} What an earlier page of this tab has learnt.
 */
export function learntLetters(check) {
  return JSON.parse(withStorage(() => sessionStorage.getItem(storedAs(check))) ?? "null");
}

/** @param {KeyboardEvent} event */
export const isShortcut = (event) => event.ctrlKey || event.metaKey || event.altKey;

/** @param {HTMLElement} check */
const storedAs = (check) => `letters on ${check.dataset.keys}`;
