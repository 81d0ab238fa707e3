// Lists the words that overlap, are cut off or are too small, on any page. If a dialog or a menu
// is open, it looks at that alone.

export default () => {
  const SLACK = 2;
  // As a share of the page's ordinary type.
  const SMALLEST_TYPE = 0.6;
  const LAYERS = "dialog[open]:not(.tour), .tour .bubble, :popover-open, [role=dialog], [role=menu]";
  // Each of these may lie over the others.
  const SHEETS = ".transport, .alert, thead, .st-key-model-job";
  const UNSEEN = "style, script, title, option, textarea, canvas, .katex, .unseen, [data-testid=stIconMaterial]";
  const faults = [];
  const layer = [...document.querySelectorAll(LAYERS)].findLast((element) => element.checkVisibility());
  const usualType = Number.parseFloat(getComputedStyle(document.querySelector(".boostscope, .worksheet") ?? document.documentElement).fontSize);

  if (layer) {
    const { left, top, right, bottom } = layer.getBoundingClientRect();
    const scrollsWithPage = layer.closest(".stDialog");
    if (Math.max(-left, -top, right - innerWidth, scrollsWithPage ? 0 : bottom - innerHeight) > SLACK) faults.push("the dialog leaves the window");
    if (layer.scrollWidth > layer.clientWidth + SLACK) faults.push("the dialog scrolls sideways");
  }
  for (const page of document.querySelectorAll("html, .stMain")) {
    if (page.scrollWidth > page.clientWidth + SLACK) faults.push("the page scrolls sideways");
  }

  // The part of a box that its ancestors let through. What can be scrolled to is not cut off.
  function partInView(box, element, words) {
    const canScroll = { across: false, down: false };
    for (let parent = element; parent && parent !== layer?.parentElement; parent = parent.parentElement) {
      const { overflowX, overflowY, contain, textOverflow } = getComputedStyle(parent);
      if ((overflowX === "visible" && contain !== "strict") || parent === document.body) continue;
      const frame = parent.getBoundingClientRect();
      if (frame.width <= 1) return null;
      canScroll.across ||= /auto|scroll/.test(overflowX) || textOverflow === "ellipsis";
      canScroll.down ||= /auto|scroll/.test(overflowY);
      const across = canScroll.across ? 0 : Math.max(frame.left - box.left, box.right - frame.right);
      const down = canScroll.down ? 0 : Math.max(frame.top - box.top, box.bottom - frame.bottom);
      if (Math.max(across, down) > SLACK) faults.push(`${words} is cut off`);
      for (const side of ["left", "top"]) box[side] = Math.max(box[side], frame[side]);
      for (const side of ["right", "bottom"]) box[side] = Math.min(box[side], frame[side]);
    }
    return box;
  }

  const boxes = [];
  const range = document.createRange();
  const texts = document.createTreeWalker(layer ?? document.querySelector(".presenting") ?? document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement: element } = texts.currentNode;
    if (!data.trim() || element.closest(UNSEEN) || !element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
    const words = `“${data.trim().slice(0, 40)}”`;
    const size = Number.parseFloat(getComputedStyle(element).fontSize);
    if (size < SMALLEST_TYPE * usualType && !element.closest("sub")) faults.push(`${words} is too small to read`);
    range.selectNodeContents(texts.currentNode);
    for (const { left, top, right, bottom, width, height } of range.getClientRects()) {
      // A line is taller than its letters.
      const isUpright = element.matches("[transform*='rotate(-90']");
      const [across, down] = isUpright ? [(width - 0.8 * size) / 2, 0] : [0, Math.max(0, (height - 0.8 * size) / 2)];
      const box = partInView({ left: left + across, right: right - across, top: top + down, bottom: bottom - down }, element, words);
      if (box) boxes.push({ ...box, words, text: texts.currentNode, sheet: element.closest(SHEETS) });
    }
  }
  // A node's frame hides whatever lies under it.
  for (const node of layer ? [] : document.querySelectorAll(".canvas:not(.pane) .node")) {
    const { left, top, right, bottom } = node.querySelector("rect").getBoundingClientRect();
    boxes.push({ left, top, right, bottom, words: `node “${node.dataset.node}”`, sheet: null, node });
  }
  boxes.forEach((one, index) => {
    for (const other of boxes.slice(index + 1)) {
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
      if (Math.min(across, down) > SLACK && one.sheet === other.sheet && one.text !== other.text && !other.node?.contains(one.text ?? null)) faults.push(`${one.words} overlaps ${other.words}`);
    }
  });
  return [...new Set(faults)];
}
