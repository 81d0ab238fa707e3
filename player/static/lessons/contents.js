// The lessons with the learner's progress in each, and their answers as a file to hand in.

import { button, classes, html } from "../dom.js";
import { asCsv } from "../saving/csv.js";
import { download, fileName } from "../saving/files.js";
import { fill } from "../templates.js";
import { attempts, forget, learnerName, rename, solvedKeys } from "./progress.js";

function answersFile(labels) {
  const layout = [
    [labels.column_name, learnerName],
    [labels.column_lesson, ({ lesson }) => lesson],
    [labels.column_kind, ({ is_graded }) => (is_graded ? labels.exercise : labels.prediction)],
    [labels.column_key, ({ key }) => key],
    [labels.column_variant, ({ variant }) => variant + 1],
    [labels.column_notation, ({ notation }) => labels[notation]],
    [labels.column_question, ({ question }) => question],
    [labels.column_answer, ({ answer }) => answer],
    [labels.column_correct, ({ verdict }) => Number(verdict === "right")],
    [labels.column_message, ({ message }) => message],
    [labels.column_time, ({ time }) => new Date(time).toISOString()],
  ];
  const all = attempts();
  const columns = layout.map(([label, cellOf]) => ({ label, cells: all.map((attempt) => String(cellOf(attempt))) }));
  return new Blob([asCsv({ columns, footer: [] }, { values: {}, labels: {} })], { type: "text/csv" });
}

export class Contents {
  constructor(body, panel) {
    Object.assign(this, { body, panel });
    this.draw();
  }

  update() {}

  line({ title, length, place, exercises, active }, solved) {
    const count = exercises.filter((key) => solved.has(key)).length;
    const isDone = count > 0 && count === exercises.length;
    const tally = exercises.length > 0 && fill(this.panel.labels.solved, { count, total: exercises.length });
    const parts = [html("span", {}, title), html("small", {}, length), html("small", { class: "tally" }, tally)];
    return html("li", { class: classes(isDone && "done") }, button(parts, { "data-place": place, "aria-current": active && "true" }));
  }

  draw() {
    const { labels, lines } = this.panel;
    const solved = solvedKeys();
    const isEmpty = attempts().length === 0;
    const name = html("input", { value: learnerName(), maxlength: 100, autocomplete: "off", oninput: () => rename(name.value) });
    const save = () => download(fileName(`${labels.file} ${learnerName()}`, "csv"), answersFile(labels));
    const clear = () => {
      if (!confirm(labels.confirm)) return;
      forget();
      this.draw();
    };
    this.body.replaceChildren(
      html("ol", {}, lines.map((line) => this.line(line, solved))),
      html(
        "footer",
        {},
        html("label", {}, html("span", {}, labels.name), name),
        button(labels.download, { disabled: isEmpty, onclick: save }),
        button(labels.clear, { class: "link", disabled: isEmpty, onclick: clear }),
      ),
      html("small", {}, labels.private),
    );
  }
}
