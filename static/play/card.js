// A card's QR code carries its code after #, which is in no request or log.

function takeCodeFromAddress() {
  const input = /** @type {HTMLInputElement} */ (document.querySelector("[name=code]"));
  if (location.hash.length < 2) return;
  input.value = location.hash.slice(1);
  // The Back button must not bring the next child to this one's code.
  history.replaceState(null, "", location.pathname);
  input.form?.submit();
}

addEventListener("hashchange", takeCodeFromAddress);
addEventListener("pageshow", (event) => event.persisted && location.replace(location.pathname));
takeCodeFromAddress();
