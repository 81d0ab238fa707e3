// Lists whatever scrolls, is cut off or runs into its neighbour. Only a table's lines and a large tree's pane may scroll.

export default (root, mayScrollDown) => {
  // Layout rounds to whole pixels in some places and not in others.
  const SLACK = 1.5;
  const faults = [];
  const all = (selector, parent = root) => [...parent.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const quoted = (element) => `“${element.textContent.slice(0, 40)}”`;
  const sideways = (inner, outer) => Math.max(outer.left - inner.left, inner.right - outer.right);
  const upOrDown = (inner, outer) => Math.max(outer.top - inner.top, inner.bottom - outer.bottom);
  const outside = (inner, outer) => Math.max(sideways(inner, outer), upOrDown(inner, outer));
  const note = (pixels, fault) => pixels > SLACK && faults.push(`${fault} by ${Math.round(pixels)} px`);

  for (const page of all("html, .stMain", document)) {
    note(page.scrollWidth - page.clientWidth, "the page scrolls sideways");
    if (!mayScrollDown) note(page.scrollHeight - page.clientHeight, "the page scrolls down");
  }
  const windowBox = new DOMRect(0, 0, innerWidth, innerHeight);
  note((mayScrollDown ? sideways : outside)(box(root), windowBox), "the player leaves the window");

  const formula = root.querySelector(".formula");
  if (!mayScrollDown) note(formula.scrollWidth - formula.clientWidth - 1, "the formula scrolls");
  for (const part of all(".katex-html .katex-base", formula)) {
    note(upOrDown(box(part), box(formula)), "the formula is cut off");
  }
  note(upOrDown(box(root.querySelector("aside")), box(root.querySelector(".working"))), "the gloss outgrows its place");

  const contents = ".sentence, .formula, aside, button, select, input, h2, .legend, .footer, svg text, .node rect";
  for (const card of all(".card")) {
    for (const element of all(contents, card).filter((element) => box(element).width && !element.closest(".pane, .stages nav, .grid-table"))) {
      note(outside(box(element), box(card)), `${element.tagName.toLowerCase()} ${quoted(element)} leaves its card`);
    }
  }

  const range = document.createRange();
  for (const cell of all(".grid-table .line > span").filter((cell) => cell.textContent)) {
    range.selectNodeContents(cell);
    note(sideways(box(range), box(cell)), `the cell ${quoted(cell)} is too narrow`);
  }

  const nodes = all(".panels .node").map((node) => ({ node, frame: box(node.querySelector("rect")) }));
  nodes.forEach(({ node, frame }, index) => {
    for (const text of all("text", node)) note(sideways(box(text), frame), `${quoted(text)} leaves its node`);
    for (const { node: other, frame: next } of nodes.slice(index + 1)) {
      const across = Math.min(frame.right, next.right) - Math.max(frame.left, next.left);
      const down = Math.min(frame.bottom, next.bottom) - Math.max(frame.top, next.top);
      note(Math.min(across, down), `nodes “${node.dataset.node}” and “${other.dataset.node}” overlap`);
    }
  });
  return [...new Set(faults)];
}
