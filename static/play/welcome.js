// Start takes a place in a condition, so it waits for the keyboard check.

import { find } from "./dom.js";
import { checkKeyboard } from "./keyboard.js";

checkKeyboard(find(document, ".keyboard")).then(() => {
  const start = find(document, "form :is(button, .button)");
  start.removeAttribute("disabled");
  start.scrollIntoView({ block: "nearest" });
});
