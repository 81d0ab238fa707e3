// Draws pictures that come as one byte a cell: see story/playground/pixels.py.

const SHADES = 64;
const CLASS_COUNT = 3;

const classOf = (byte) => Math.floor(byte / SHADES);

// The pixel for each byte. Shades are see-through, so the card shows behind them in either theme.
export function palette(element, deepest) {
  const channels = new Uint8ClampedArray(256 * 4);
  const probe = element.appendChild(document.createElement("span"));
  for (let number = 0; number < CLASS_COUNT; number++) {
    probe.style.color = `var(--region-${number})`;
    const colour = getComputedStyle(probe).color.match(/\d+/g).slice(0, 3);
    for (let shade = 0; shade < SHADES; shade++) {
      channels.set([...colour, (255 * deepest * shade) / (SHADES - 1)], 4 * (number * SHADES + shade));
    }
  }
  probe.remove();
  return new Uint32Array(channels.buffer);
}

export function paintRegions(canvas, cells, [across, up], colours) {
  const { width, height } = canvas;
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const xs = across.map((share) => Math.round(share * width));
  const ys = up.map((share) => Math.round((1 - share) * height));
  const columns = xs.length - 1;
  const line = new Uint32Array(width);
  for (let row = 0; row < ys.length - 1; row++) {
    for (let column = 0; column < columns; column++) line.fill(colours[cells[row * columns + column]], xs[column], xs[column + 1]);
    for (let y = ys[row + 1]; y < ys[row]; y++) pixels.set(line, y * width);
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

// The path between cells of different classes.
export function borderPath(cells, [across, up], width, height) {
  const xs = across.map((share) => (share * width).toFixed(1));
  const ys = up.map((share) => ((1 - share) * height).toFixed(1));
  const columns = xs.length - 1;
  let path = "";
  for (let at = 0; at < cells.length; at++) {
    const row = Math.floor(at / columns);
    const column = at % columns;
    if (column && classOf(cells[at]) !== classOf(cells[at - 1])) path += `M${xs[column]},${ys[row]}V${ys[row + 1]}`;
    if (row && classOf(cells[at]) !== classOf(cells[at - columns])) path += `M${xs[column]},${ys[row]}H${xs[column + 1]}`;
  }
  return path;
}

// A flat stretch for each cell. That of the missing values is not joined to the rest.
export function curvePath(cells, [across], [strip], width, height) {
  const stretch = (cell, at) => {
    const pen = at === 0 || (at === 1 && strip) ? "M" : "L";
    const [start, end] = [across[at], across[at + 1]].map((share) => (share * width).toFixed(1));
    return `${pen}${start},${((1 - cell / 255) * height).toFixed(1)}H${end}`;
  };
  return Array.from(cells, stretch).join("");
}
