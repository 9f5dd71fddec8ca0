// The faces of the 34 tiles, each drawn on 60 by 80, over a body that is 9 deep.
import { svg } from "./dom.js";

/** @type {Record<string, string>} */
const INKS = { r: "#c5221f", g: "#14753c", b: "#1b3f8f", k: "#1c2230", w: "#fffdf5", y: "#e0a012" };

/** @type {(ink: string, d: string, transform?: string) => SVGElement} */
const inked = (ink, d, transform) => svg("path", { d, fill: INKS[ink], "fill-rule": "evenodd", transform });

/** @type {(ink: string, width: number, d: string) => SVGElement} */
const stroked = (ink, width, d) =>
  svg("path", { d, fill: "none", stroke: INKS[ink], "stroke-width": width, "stroke-linecap": "round" });

/** @type {(radius: number, x?: number, y?: number) => string} */
const circle = (radius, x = 0, y = 0) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0z`;

/** @type {(count: number, distance: number, radius: number) => string} */
const petals = (count, distance, radius) =>
  Array.from({ length: count }, (_, i) => (2 * Math.PI * i) / count)
    .map((angle) => circle(radius, distance * Math.sin(angle), distance * Math.cos(angle)))
    .join("");

const DOT = circle(10) + circle(7.5) + circle(6.5) + petals(6, 4, 0.95) + circle(1.2);
const STICK =
  "M-3-10h6q2.6 1.8 0 3.6q-1 2.4 0 4.8q2.6 1.6 0 3.2q-1 2.4 0 4.8q2.6 1.8 0 3.6h-6" +
  "q-2.6-1.8 0-3.6q1-2.4 0-4.8q-2.6-1.6 0-3.2q1-2.4 0-4.8q-2.6-1.8 0-3.6z" +
  "M-.55-7.4h1.1v5.8h-1.1zM-.55 1.6h1.1v5.8h-1.1z";

// From two to nine: the scale, then each mark as its ink, x, y and, if it leans, its angle.
/** @type {[string, string][]} */
const DOT_LAYOUTS = [
  ["1.4", "g,30,23 b,30,57"],
  ["1.1", "b,16,17 r,30,40 g,44,63"],
  ["1.15", "b,17,24 g,43,24 g,17,56 b,43,56"],
  ["1.03", "b,16,18 g,44,18 r,30,40 g,16,62 b,44,62"],
  [".98", "g,19,16 g,41,16 r,19,44 r,41,44 r,19,65 r,41,65"],
  [".82", "g,13,13 g,30,20 g,47,27 r,20,49 r,40,49 r,20,67 r,40,67"],
  [".84", "b,20,13 b,40,13 b,20,31 b,40,31 b,20,49 b,40,49 b,20,67 b,40,67"],
  [".83", "b,12.5,17 b,30,17 b,47.5,17 r,12.5,40 r,30,40 r,47.5,40 g,12.5,63 g,30,63 g,47.5,63"],
];

/** @type {[string, string][]} */
const BAMBOO_LAYOUTS = [
  ["1.45", "g,30,23 b,30,57"],
  ["1.45", "g,30,23 b,17,57 b,43,57"],
  ["1.45", "b,18,23 g,42,23 g,18,57 b,42,57"],
  ["1.3 1.45", "g,14,23 b,46,23 r,30,40 b,14,57 g,46,57"],
  ["1.3 1.45", "g,14,23 g,30,23 g,46,23 b,14,57 b,30,57 b,46,57"],
  ["1.2 1.05", "r,30,17 g,14,40 b,30,40 g,46,40 g,14,63 b,30,63 g,46,63"],
  ["1.05 1.4", "g,10,22 g,23,24,28 g,37,24,-28 g,50,22 b,10,58 b,23,56,-28 b,37,56,28 b,50,58"],
  ["1.2 1.05", "g,14,17 r,30,17 b,46,17 g,14,40 r,30,40 b,46,40 g,14,63 r,30,63 b,46,63"],
];

/** @type {(shape: string, layout: [string, string]) => SVGElement[]} */
const arranged = (shape, [scale, marks]) =>
  marks.split(" ").map((mark) => {
    const [ink, x, y, angle = 0] = mark.split(",");
    return inked(ink, shape, `translate(${x} ${y}) rotate(${angle}) scale(${scale})`);
  });

const rosette = () => [
  inked("g", circle(25) + petals(16, 21.2, 2.1) + circle(17.5), "translate(30 40)"),
  inked("b", circle(15.8) + circle(13.6), "translate(30 40)"),
  inked("r", circle(11.8) + petals(8, 7.6, 2) + circle(3.4) + circle(1.6), "translate(30 40)"),
];

const bird = () => [
  stroked("g", 3.2, "M7 59l19-3M29.5 55.5l9-1.4"),
  inked("g", "M11 60q-4 7-2 14q6-6 2-14zM14 60q1 8 8 12q0-8-8-12z"),
  inked("b", "M35 44q14 8 20 26q-14-8-22-22z"),
  inked("r", "M33 46q12 12 14 29q-12-11-17-27z"),
  inked("g", "M37 41q13 2 19 17q-12-4-21-12zM31 48q6 12 6 26q-7-11-8-25z"),
  stroked("r", 1.5, "M24 47l-2 9M29 48l1 7M20 13q0-6 5-8M22 13q3-5 9-5"),
  inked("g", "M14 19q1-7 8-7q8 1 7 10q0 4 5 8q7 6 7 16q-9 6-18 1q-10-6-7-18q1-4-2-10z"),
  inked("r", "M16 29q-3 12 7 18q3 1 6 2q-10-8-9-21z"),
  inked("b", "M25 27q17-1 26 17q-22 2-26-17z"),
  stroked("w", 0.9, "M29 30q9 2 15 10M29 34q4 4 9 6"),
  inked("y", "M15 16l-9 4l9 2.5z"),
  inked("w", circle(2.4, 20, 18) + circle(1.1, 19.7, 18)),
];

/** @type {(ink: string, text: string, size: number, baseline: number) => SVGElement} */
const carved = (ink, text, size, baseline) =>
  svg("text", { x: 30, y: baseline, "font-size": size, fill: INKS[ink], stroke: INKS[ink] }, text);

const whiteFrame = () => [
  inked("b", "M10 11h40v58h-40zM13.5 14.5v51h33v-51z"),
  stroked("b", 1.6, "M22 18.5h16l4.5 4.5v34l-4.5 4.5h-16l-4.5-4.5v-34z"),
];

/** @type {Record<string, (rank: number) => SVGElement[]>} */
const SUIT_FACES = {
  m: (rank) => [carved("k", "一二三四伍六七八九"[rank - 1], 32, 33), carved("r", "萬", 38, 71)],
  p: (rank) => (rank === 1 ? rosette() : arranged(DOT, DOT_LAYOUTS[rank - 2])),
  s: (rank) => (rank === 1 ? bird() : arranged(STICK, BAMBOO_LAYOUTS[rank - 2])),
  z: (rank) => (rank === 5 ? whiteFrame() : [carved("kkkk gr"[rank - 1], "東南西北 發中"[rank - 1], 48, 57)]),
};

const STAR = "M48 3.5l2.5 5.4 5.9.7-4.4 4 1.2 5.9-5.2-3-5.2 3 1.2-5.9-4.4-4 5.9-.7z";

const SEAL = circle(11.5, 48, 12);

/** @type {Record<string, () => SVGElement[]>} */
const SEALS = {
  wild: () => [inked("r", SEAL), inked("w", STAR)],
  white: () => [inked("w", SEAL), stroked("r", 1.5, SEAL + STAR)],
};

/** @type {Record<string, string>} */
const FACE_COLOURS = { wild: "#ffe488", back: "#3cab76" };

/** @type {(y: number, fill: string, stroke?: string) => SVGElement} */
const slab = (y, fill, stroke) => svg("rect", { x: 0.5, y, width: 59, height: 79, rx: 7, fill, stroke });

/**
 * An ivory face on a jade back, which shows as the lower edge.
 * @param {string} mark
 */
const tileBody = (mark) => [
  slab(9.5, "#2f9a68", "#0c3f2a"),
  slab(4.5, mark === "back" ? "#217a50" : "#d3ccb3"),
  slab(0.5, FACE_COLOURS[mark] ?? "#fffdf3", "#00000059"),
];

const LETTERING = {
  "font-family": "'Kaiti TC', 'Kaiti SC', STKaiti, KaiTi, 'Noto Serif CJK TC', 'Songti SC', serif",
  "font-weight": 700,
  "stroke-width": 0.9,
  "stroke-linejoin": "round",
  "text-anchor": "middle",
};

/**
 * A tile as an image's URL, so that a browser lays it out once however often it is shown.
 * @param {string} kind empty for the back of a tile
 * @param {string} mark "wild", "white", "back" or empty
 */
export function tilePicture(kind, mark) {
  const face = kind ? SUIT_FACES[kind[1]](Number(kind[0])) : [];
  const picture = svg("svg", { viewBox: "0 0 60 89", ...LETTERING }, tileBody(mark), face, SEALS[mark]?.());
  return `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(picture))}`;
}
