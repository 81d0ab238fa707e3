// Builds elements. Text always goes in as text nodes, so nothing a user typed is read as markup.

const SVG = "http://www.w3.org/2000/svg";

function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  dress(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS(SVG, tag), attributes, children);

// Like replaceChildren, but keeps the elements that are there, so the browser lays out only what differs.
// Listeners are not carried over.
export function patch(parent, children) {
  const before = [...parent.childNodes];
  for (const spare of before.slice(children.length)) spare.remove();
  children.forEach((child, at) => {
    const there = before[at];
    if (!there) parent.append(child);
    else if (there.isEqualNode(child)) return;
    else if (there.nodeName !== child.nodeName) there.replaceWith(child);
    else if (there instanceof Text) there.data = child.data;
    else {
      for (const name of there.getAttributeNames()) if (!child.hasAttribute(name)) there.removeAttribute(name);
      for (const { name, value } of child.attributes) if (there.getAttribute(name) !== value) there.setAttribute(name, value);
      patch(there, [...child.childNodes]);
    }
  });
}

export const button = (label, attributes) => html("button", { type: "button", ...attributes }, label);

export const classes = (...names) => names.filter(Boolean).join(" ");

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

// A field of a mark or a column may be one value for all entries, or one for each.
export const entry = (field, index) => (Array.isArray(field) ? field[index] : field);

// What makes a shape or a table's line answer to pointing and clicking.
export const links = (linked, index) => ({
  "data-row": entry(linked.row, index),
  "data-node": entry(linked.node, index),
  "data-focus": entry(linked.focus, index),
  "data-place": entry(linked.place, index),
  "data-act": entry(linked.request, index),
});

const ruler = document.createElement("canvas").getContext("2d");

let rulerFont;

export function textWidth(text, font) {
  if (font !== rulerFont) ruler.font = font;
  rulerFont = font;
  return ruler.measureText(text).width;
}
