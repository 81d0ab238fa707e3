// Times the page from inside it, so that the driver's own delays are not counted.

globalThis.stopwatch = {
  // Each says what is on screen, or nothing while a step is only partly drawn.
  readers: {
    player() {
      const root = document.querySelector('[data-testid="player"][data-step]');
      return root && [root.dataset.round, root.dataset.step, root.querySelector(".story").textContent].join();
    },
    plain() {
      const [step] = document.querySelector("thead")?.textContent.match(/step \d+/) ?? [];
      const charts = [...document.querySelectorAll(".js-plotly-plot")];
      const drawn = charts.filter((chart) => chart._fullLayout?.meta === step && chart.querySelector(".trace"));
      return drawn.length === 2 && step;
    },
    empty: () => document.querySelector(".stText")?.textContent,
  },

  // Resolves once a frame with something other than `before` has been painted.
  drawn(reader, before) {
    return new Promise((resolve) => {
      const look = () => {
        const now = this.readers[reader]();
        // A task queued within a frame's callback runs after that frame is painted.
        if (now && now !== before) setTimeout(() => resolve(performance.now()));
        else requestAnimationFrame(look);
      };
      requestAnimationFrame(look);
    });
  },

  timeNextClick(reader) {
    const before = this.readers[reader]();
    this.lap = new Promise((resolve) => {
      const start = async ({ timeStamp }) => resolve((await this.drawn(reader, before)) - timeStamp);
      addEventListener("click", start, { capture: true, once: true });
    });
  },

  recordFrames() {
    const frames = [];
    this.frames = frames;
    const note = (time) => {
      frames.push([time, document.querySelector(".handle").getAttribute("aria-valuenow")]);
      if (this.frames === frames) requestAnimationFrame(note);
    };
    requestAnimationFrame(note);
  },

  takeFrames() {
    const { frames } = this;
    this.frames = null;
    return frames;
  },
};
