import { find, html } from "./dom.js";

/** Shows the board, or one of the page's cards. */
export class Screens {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.board = find(root, "#board");
    this.isLocked = false;
  }

  /** @param {string} name A card's name, or "board". */
  show(name) {
    if (this.isLocked) return;
    this.root.dataset.showing = name;
    this.board.hidden = name !== "board";
    for (const card of this.root.querySelectorAll("section")) {
      card.hidden = card.dataset.screen !== name;
    }
  }

  /**
   * Shows a card that nothing but a reload replaces. Its button, if it has one, reloads.
   * @param {string} name
   */
  end(name) {
    this.isLocked = false;
    this.show(name);
    this.isLocked = true;
    const button = this.card(name).querySelector("button");
    button?.addEventListener("click", () => location.reload());
  }

  /**
   * Shows a card until its button is pressed.
   * @param {string} name
   */
  ask(name) {
    this.show(name);
    const button = find(this.card(name), "button");
    button.focus({ preventScroll: true });
    return new Promise((resolve) => button.addEventListener("click", resolve, { once: true }));
  }

  /** @param {{heading: string, lines: string[]}} briefing */
  brief({ heading, lines }) {
    const card = this.card("briefing");
    find(card, "h2").textContent = heading;
    find(card, ".lines").replaceChildren(...lines.map((line) => html("p", {}, line)));
    return this.ask("briefing");
  }

  /** @param {number | null} points */
  showScore(points) {
    const score = find(this.card("finished"), ".score");
    score.hidden = points === null;
    find(score, "strong").textContent = `${points}`;
  }

  /** @param {import("./types.js").Paperwork["way_back"]} back */
  showWayBack(back) {
    for (const box of back ? this.root.querySelectorAll(".way-back") : []) {
      box.removeAttribute("hidden");
      find(box, "a").setAttribute("href", `${back?.url}`);
      find(box, "a span").textContent = `${back?.service}`;
      find(box, ".code").hidden = !back?.code;
      find(box, "code").textContent = `${back?.code}`;
    }
  }

  /** @param {boolean} isOffline */
  showOffline(isOffline) {
    find(this.root, "#offline").hidden = !isOffline;
  }

  /** @param {string} name */
  card(name) {
    return find(this.root, `[data-screen="${name}"]`);
  }
}
