// The learner's answers. They stay in this browser and are sent nowhere.

const STORE = "boostscope-lessons";

// Where the browser refuses to store anything, they last as long as the tab.
let unsaved = null;

function read() {
  if (unsaved) return unsaved;
  try {
    const stored = JSON.parse(localStorage.getItem(STORE));
    if (Array.isArray(stored?.attempts)) return stored;
  } catch {
    // Unreadable is as good as empty.
  }
  return { name: "", attempts: [] };
}

// Reads afresh each time, because another tab may have written since.
function change(makeChanges) {
  const before = read();
  const progress = { ...before, ...makeChanges(before) };
  try {
    localStorage.setItem(STORE, JSON.stringify(progress));
    unsaved = null;
  } catch {
    unsaved = progress;
  }
}

export const isSaved = () => !unsaved;
export const learnerName = () => read().name;
export const rename = (name) => change(() => ({ name }));
export const attempts = () => read().attempts;
export const record = (attempt) => change((progress) => ({ attempts: [...progress.attempts, attempt] }));
export const forget = () => change(() => ({ name: "", attempts: [] }));

// The switch of notation changes the numbers, but not the table: a shown answer stays given away.
export const isSameTable = (one, other) => one.key === other.key && one.variant === other.variant;

// The exercises that were answered rightly without first looking at the answer.
export function solvedKeys() {
  const shown = [];
  const solved = new Set();
  for (const attempt of attempts()) {
    if (attempt.verdict === "shown") shown.push(attempt);
    if (attempt.verdict === "right" && !shown.some((other) => isSameTable(attempt, other))) solved.add(attempt.key);
  }
  return solved;
}
