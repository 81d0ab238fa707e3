// Reads the step on screen out of the DOM, for the tests to compare with their own arithmetic.

export default (root) => {
  const all = (selector, parent = root) => [...parent.querySelectorAll(selector)];
  const words = (element) => element.textContent;
  // A long name is shortened, and whole in its tooltip.
  const cells = (line) => [...line.children].map((cell) => cell.title || words(cell));

  const tables = all(".grid-table").map((table) => ({
    heads: cells(table.querySelector(".head")),
    lines: all(".lines > .line", table).map((line) => ({
      ...line.dataset,
      cells: cells(line),
      chosen: line.matches(".chosen"),
    })),
    footer: all(".footer > .line", table).map(cells),
  }));
  const nodes = all(".node").map((node) => ({
    path: node.dataset.node,
    label: words(node.querySelector("title")),
    printed: all("text", node).map(words).join(" "),
  }));

  // Source text, of a formula or a program, is rightly full of braces and commands.
  const texts = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (!walker.currentNode.parentElement.closest("annotation, pre, code, textarea")) texts.push(walker.currentNode.data);
  }
  const brokenAttributes = all("*")
    .flatMap((element) => [...element.attributes])
    .filter(({ value }) => /NaN|undefined|Infinity/.test(value))
    .map(({ ownerElement, name, value }) => `<${ownerElement.tagName} ${name}="${value.slice(0, 60)}">`);

  const { round, stage, path, name } = root.dataset;
  return {
    round: Number(round),
    stage,
    path,
    name,
    sentence: words(root.querySelector(".sentence")),
    formula: root.querySelector(".formula annotation")?.textContent.split("\\displaystyle").at(-1) ?? "",
    gloss: words(root.querySelector(".gloss")),
    tables,
    nodes,
    text: texts.join("\n"),
    markup_faults: [...brokenAttributes, ...all(".katex-error, .stException", document).map(words)],
  };
}
