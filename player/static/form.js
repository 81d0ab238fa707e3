// A form: groups of fields, each with one button that sends them to the page as typed.

import { html } from "./dom.js";

function control({ name, value, choices, blank }) {
  if (!choices.length) return html("input", { name, value, placeholder: blank, autocomplete: "off" });
  return html("select", { name }, choices.map(([code, label]) => html("option", { value: code, selected: code === value }, label)));
}

export class Form {
  constructor(body, panel, { player }) {
    const isInDialog = body.closest("dialog");
    const groups = panel.groups.map(({ label, request, fields, place }) => {
      const onsubmit = (event) => {
        event.preventDefault();
        player.act(`${request}&${new URLSearchParams(new FormData(event.target))}`, place || undefined);
      };
      const controls = fields.map((field) => html("label", {}, html("span", {}, field.label), control(field)));
      return html("form", { onsubmit }, controls, html("button", { class: !isInDialog && "main" }, label));
    });
    body.replaceChildren(...groups);
    if (isInDialog) body.querySelector("input")?.select();
  }

  update() {}
}
