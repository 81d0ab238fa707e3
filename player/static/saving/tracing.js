// Turns what is on screen into plain SVG 1.1, which slide programs and drawing programs read too.

import { svg } from "../dom.js";

const GEOMETRY = ["d", "x", "y", "cx", "cy", "r", "rx", "width", "height", "x1", "x2", "y1", "y2", "points", "transform"];
// From the middle of a line of text down to its baseline.
const BASELINE_EMS = 0.33;

const probe = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

// A computed colour may be in any of CSS's notations. Painting it gives its channels.
export function paintOf(computed) {
  if (computed === "none") return { colour: "none" };
  probe.clearRect(0, 0, 1, 1);
  probe.fillStyle = computed;
  probe.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = probe.getImageData(0, 0, 1, 1).data;
  const colour = `#${[red, green, blue].map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
  return alpha ? { colour, opacity: alpha / 255 } : { colour: "none" };
}

function paint(name, computed, share = 1) {
  const { colour, opacity } = paintOf(computed);
  return { [name]: colour, [`${name}-opacity`]: opacity * share < 1 && (opacity * share).toFixed(3) };
}

function strokeOf(style) {
  if (style.stroke === "none") return {};
  return {
    ...paint("stroke", style.stroke, style.strokeOpacity),
    "stroke-width": Number.parseFloat(style.strokeWidth),
    "stroke-dasharray": style.strokeDasharray !== "none" && style.strokeDasharray.replaceAll("px", ""),
    "stroke-linecap": style.strokeLinecap,
    "stroke-linejoin": style.strokeLinejoin,
  };
}

// The length holds the words to their place where the reader's font is wider than ours.
function lettering(style, middle, length) {
  const size = Number.parseFloat(style.fontSize);
  return {
    y: middle + BASELINE_EMS * size,
    "font-size": size,
    "font-weight": style.fontWeight,
    "font-style": style.fontStyle !== "normal" && style.fontStyle,
    "text-decoration": style.textDecorationLine !== "none" && style.textDecorationLine,
    textLength: length.toFixed(1),
    lengthAdjust: "spacingAndGlyphs",
  };
}

export function copyOfSvg(element) {
  const style = getComputedStyle(element);
  if (element.matches("title") || style.display === "none") return [];
  const own = Object.fromEntries(GEOMETRY.map((name) => [name, element.getAttribute(name)]));
  own.opacity = style.opacity < 1 && style.opacity;
  if (element.matches("g")) return [svg("g", own, [...element.children].flatMap(copyOfSvg))];
  const fill = paint("fill", style.fill, style.fillOpacity);
  if (!element.matches("text")) return [svg(element.localName, { ...own, ...fill, ...strokeOf(style) })];
  const shown = [...element.childNodes].filter(({ localName }) => localName !== "title").map(({ textContent }) => textContent).join("");
  if (!shown) return [];
  const words = { ...own, ...lettering(style, Number(own.y), element.getComputedTextLength()), "text-anchor": style.textAnchor };
  // A label's halo is a copy behind it, because few programs know `paint-order`.
  const looks = style.stroke === "none" ? [fill] : [{ fill: "none", ...strokeOf(style) }, fill];
  return looks.map((look) => svg("text", { ...words, ...look }, shown));
}

// A text of the page, such as a legend's, as one element for each of its lines.
export function wordsOf(text) {
  const style = getComputedStyle(text.parentElement);
  const range = document.createRange();
  const lines = [];
  for (const { 0: letter, index } of text.data.matchAll(/./gsu)) {
    range.setStart(text, index);
    range.setEnd(text, index + letter.length);
    const { left, right, top, height } = range.getBoundingClientRect();
    if (!lines.length || top > lines.at(-1).middle) lines.push({ left, middle: top + height / 2, words: "" });
    const line = lines.at(-1);
    line.words += letter;
    if (letter.trim()) line.right = right;
  }
  return lines
    .filter(({ right }) => right !== undefined)
    .map(({ left, right, middle, words }) => svg("text", { x: left, ...lettering(style, middle, right - left), ...paint("fill", style.color) }, words.trim()));
}

// The background, frame or mark of an element of the page, such as a legend's key.
export function boxShape(element) {
  const style = getComputedStyle(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  const sign = getComputedStyle(element, "::before").content.match(/^"(.+?)"/)?.[1];
  if (sign && element.matches(".key")) return [svg("text", { x, ...lettering(style, y + 0.9 * height, width), ...paint("fill", style.color) }, sign)];

  const frame = style.outlineStyle === "solid" && !element.matches(":focus") ? "outline" : "borderTop";
  const thickness = Number.parseFloat(style[`${frame}Width`]);
  const dashes = style[`${frame}Style`] === "dashed" && "4 3";
  const stroke = thickness > 0 && { ...paint("stroke", style[`${frame}Color`]), "stroke-width": thickness, "stroke-dasharray": dashes };
  if (stroke && frame === "borderTop" && !Number.parseFloat(style.borderLeftWidth)) return [svg("path", { d: `M${x},${y + thickness / 2}h${width}`, ...stroke })];
  const fill = paint("fill", style.backgroundColor);
  const rx = style.borderTopLeftRadius === "50%" ? width / 2 : Number.parseFloat(style.borderTopLeftRadius);
  return stroke || fill.fill !== "none" ? [svg("rect", { x, y, width, height, rx, ...fill, ...stroke })] : [];
}
