import { svg } from "../play/dom.js";

/** @typedef {{x: number, y: number}} Point */

export const EMPTY = "_";
/** Where a character's feet stand at each place. */
export const PLACES = [
  { x: 210, y: 340 },
  { x: 790, y: 340 },
  { x: 790, y: 850 },
  { x: 210, y: 850 },
];
const HOUSE = { x: -130, y: -270, width: 260, height: 280 };
const PIECE = { x: -70, y: -170, width: 140, height: 170 };
// Small fingers miss, so a character is larger to the touch than to the eye.
const GRIP = { x: -110, y: -210, width: 220, height: 240 };
const DROP_REACH = 190;

/** The trees, the houses and the three characters. */
export class Scene {
  constructor() {
    this.houses = PLACES.map((_, place) => svg("use", { ...HOUSE, "data-place": place }));
    this.pieces = new Map(
      [..."GBC"].map((who) => [
        who,
        svg(
          "g",
          { class: "piece", "data-piece": who, role: "button", tabindex: 0 },
          svg("rect", { ...GRIP, rx: 60 }),
          svg("use", { ...PIECE, href: `#piece-${who}` }),
        ),
      ]),
    );
    this.element = /** @type {SVGSVGElement} */ (
      svg(
        "svg",
        { class: "scene resting", viewBox: "0 0 1000 1000" },
        svg("use", { href: "#scene", width: 1000, height: 1000 }),
        ...this.houses,
        ...this.pieces.values(),
      )
    );
    for (const [place, house] of this.houses.entries()) moveTo(house, PLACES[place]);
  }

  /** @param {string} goal */
  showHouses(goal) {
    for (const [place, house] of this.houses.entries()) {
      house.setAttribute("href", `#house-${goal[place]}`);
    }
  }

  /** @param {string} state */
  showPieces(state) {
    for (const [who, piece] of this.pieces) {
      piece.classList.remove("held");
      piece.dataset.at = `${state.indexOf(who)}`;
      moveTo(piece, PLACES[state.indexOf(who)]);
    }
  }

  /**
   * Marks a character as held, and draws them above the others.
   * @param {string} who
   */
  raise(who) {
    const piece = /** @type {SVGElement} */ (this.pieces.get(who));
    // Moving the held element itself would end a touch on some tablets.
    piece.before(...[...this.pieces.values()].filter((other) => other !== piece));
    piece.classList.add("held");
    return piece;
  }

  /**
   * Draws a character this far from their place.
   * @param {string} who
   * @param {number} right
   * @param {number} down
   */
  carry(who, right, down) {
    const piece = /** @type {SVGElement} */ (this.pieces.get(who));
    const { x, y } = PLACES[Number(piece.dataset.at)];
    moveTo(piece, { x: x + right, y: y + down });
  }

  /** @param {string} who */
  focus(who) {
    this.pieces.get(who)?.focus({ preventScroll: true });
  }

  /** @param {MouseEvent} event */
  pointOf({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.element.getScreenCTM()?.inverse());
  }

  /**
   * @param {Point} point
   * @returns {number} The place whose house is there, or -1.
   */
  placeAt(point) {
    const middle = HOUSE.y + HOUSE.height / 2;
    return PLACES.findIndex(
      ({ x, y }) => Math.hypot(point.x - x, point.y - y - middle) < DROP_REACH,
    );
  }
}

/**
 * @param {SVGElement} element
 * @param {Point} point
 */
function moveTo(element, { x, y }) {
  element.setAttribute("transform", `translate(${x} ${y})`);
}
