import { svg } from "../play/dom.js";

const CELL = 100;

/** @param {string} name */
const figure = (name) => svg("use", { href: `#${name}`, class: name, width: CELL, height: CELL });

/** The cells, the frog and the clover. */
export class Grid {
  /** @param {number} size */
  constructor(size) {
    /** @type {Map<string, SVGElement>} */
    this.cells = new Map();
    for (let column = 0; column < size; column++) {
      for (let row = 1; row <= size; row++) {
        const name = `${String.fromCharCode(97 + column)}${row}`;
        const box = { x: column * CELL, y: (size - row) * CELL, width: CELL, height: CELL };
        this.cells.set(name, svg("rect", { ...box, "data-cell": name }));
      }
    }
    this.clover = figure("clover");
    this.frog = figure("frog");
    this.element = svg(
      "svg",
      {
        class: "grid resting",
        "aria-hidden": "true",
        viewBox: `-3 -3 ${size * CELL + 6} ${size * CELL + 6}`,
      },
      ...this.cells.values(),
      this.clover,
      this.frog,
    );
  }

  /**
   * @param {SVGElement} piece
   * @param {string} name
   */
  place(piece, name) {
    const cell = this.cells.get(name);
    for (const axis of ["x", "y"]) piece.setAttribute(axis, `${cell?.getAttribute(axis)}`);
    piece.dataset.at = name;
  }

  /** @param {string[]} names */
  shade(names) {
    for (const cell of this.element.querySelectorAll(".shaded")) cell.classList.remove("shaded");
    for (const name of names) this.cells.get(name)?.classList.add("shaded");
  }

  /** A blink, which unlike a bump does not tell which way the key would have jumped. */
  showWallHit() {
    this.frog.animate({ opacity: [0.2, 1] }, 200);
  }
}
