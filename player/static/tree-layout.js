// Where the nodes of a tree go. A node is named by its path from the root: "", "L", "LR"...

// The nodes from `top` down, `levels` deep, with x from 0 to 1 and the room that each may take.
export function layOut(paths, top, levels) {
  const placed = new Map();
  let slots = 0;
  const visit = (path) => {
    const level = path.length - top.length;
    const open = paths.has(`${path}L`) && level < levels - 1;
    const x = open ? (visit(`${path}L`) + visit(`${path}R`)) / 2 : slots++ + 0.5;
    placed.set(path, { path, level, x, folded: !open && paths.has(`${path}L`) });
    return x;
  };
  visit(top);

  const nodes = [...placed.values()];
  const lastOnLevel = [];
  for (const node of nodes) {
    node.x /= slots;
    node.room = 2 * Math.min(node.x, 1 - node.x);
    const neighbour = lastOnLevel[node.level];
    if (neighbour) {
      const between = node.x - neighbour.x;
      neighbour.room = Math.min(neighbour.room, between);
      node.room = Math.min(node.room, between);
    }
    lastOnLevel[node.level] = node;
  }
  return { placed, slots, levels: lastOnLevel.length };
}

// As much of the tree around `focus` as fits in `slots` columns and `levels` rows.
// `below` is how many levels under the focus must be in view.
export function layOutAround(paths, focus, below, slots, levels) {
  const lowest = focus.length + (paths.has(`${focus}L`) ? below : 0);
  let layout;
  for (let deep = levels; deep >= 2; deep--) {
    layout = layOut(paths, focus.slice(0, Math.max(0, lowest - deep + 1)), deep);
    if (layout.slots <= slots) break;
  }
  return layout;
}
