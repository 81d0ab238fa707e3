// Each class has a shape as well as a colour. All have about the area of a circle of this radius.

const OUTLINES = [
  (r) => `m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0z`,
  (r) => `m0,${-1.5 * r}l${1.3 * r},${2.25 * r}h${-2.6 * r}z`,
  (r) => `m${-0.89 * r},${-0.89 * r}h${1.78 * r}v${1.78 * r}h${-1.78 * r}z`,
];

export const markerPath = (classNumber, x, y, radius) => `M${x},${y}${OUTLINES[classNumber ?? 0](radius)}`;

export const classLook = (classNumber) => (classNumber === undefined ? "muted" : `class-${classNumber}`);
