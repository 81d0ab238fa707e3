// Keeps the run and the step in the browser's address.

const MILLISECONDS_A_WRITE = 330;
const WRITES_IN_A_BURST = 30;
const MILLISECONDS_A_BURST_OF_CHANGES = 600;

// What is no part of a run, and stays from one address to the next.
export function withKeptParameters(query) {
  const kept = [...new URLSearchParams(location.search)].filter(([name]) => /^(embed|lang$)/.test(name));
  return `?${[query, ...kept.map((pair) => pair.join("="))].join("&")}`;
}

export class AddressBar {
  constructor({ root, signal }) {
    Object.assign(this, { root, path: location.pathname, busyUntil: 0, changedAt: -Infinity });
    addEventListener("pagehide", () => this.write(), { signal });
  }

  // Browsers refuse more than about three changes of address a second for long, so a burst of
  // steps spends a small allowance and then waits.
  show(query) {
    this.query = query;
    const now = performance.now();
    this.busyUntil = Math.max(this.busyUntil, now);
    const wait = this.busyUntil - now - WRITES_IN_A_BURST * MILLISECONDS_A_WRITE;
    clearTimeout(this.timer);
    if (wait > 0) this.timer = setTimeout(() => this.write(), wait);
    else this.write();
  }

  write() {
    if (!this.query || !this.root.isConnected || location.pathname !== this.path) return;
    this.busyUntil += MILLISECONDS_A_WRITE;
    history.replaceState(history.state, "", withKeptParameters(this.query));
  }

  // Starts a new entry in the history, so that the browser's Back returns to the present one.
  push(address = location.href) {
    this.write();
    history.pushState(null, "", address);
  }

  // Quick clicks on a setting are undone together.
  beforeChange() {
    if (performance.now() - this.changedAt > MILLISECONDS_A_BURST_OF_CHANGES) this.push();
    this.changedAt = performance.now();
  }
}
