// Goes through a lesson with the player's own buttons, and lists whatever is amiss on the way.

export default async (root, plan, findLayoutFaults) => {
  const faults = [];
  const key = (name) => root.dispatchEvent(new KeyboardEvent("keydown", { key: name, bubbles: true }));

  function give(answer) {
    const question = root.querySelector('[data-kind="question"]');
    const [field, choices] = [question.querySelector("input"), question.querySelectorAll(".choices button")];
    if (choices.length) return choices[answer].click();
    if (field) field.value = answer;
    else for (const name of [...Array(20).fill("ArrowDown"), ...Array(answer).fill("ArrowUp")]) key(name);
    question.querySelector(".main").click();
  }

  for (const [index, { name, answers }] of plan.entries()) {
    if (index) root.querySelector(".next").click();
    const deadline = performance.now() + 15_000;
    while (root.dataset.name !== name) {
      if (performance.now() > deadline) return [...faults, `${name} never came`];
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    const note = (fault) => faults.push(`${name}: ${fault}`);
    const outcome = root.querySelector(".outcome");
    if (answers && outcome.textContent) note("the answer shows before it is asked for");
    for (const [answer, message] of answers ?? []) {
      give(answer);
      if (!outcome.textContent.startsWith(message)) note(`${answer} is met with “${outcome.textContent}”`);
    }
    if (answers?.length === 0) root.querySelector(".answering .main").click();
    if (answers && !outcome.querySelector("p:not(.verdict)")?.textContent) note("there is no solution");

    const words = root.textContent;
    for (const [leftover] of words.matchAll(/undefined|NaN|\*\*|_\(|\[\w+\|/g)) note(`“${leftover}” is on screen`);
    const prose = [...root.querySelectorAll(".sentence, .gloss, li > p, .outcome p")].map(({ textContent }) => textContent).join(" ");
    if (root.lang === "zh" && /\b(the|is|of|and)\b/.test(prose)) note("English is on screen");
    for (const formula of root.querySelectorAll(".maths")) if (formula.scrollWidth > formula.clientWidth + 2) note("a formula scrolls");
    findLayoutFaults(root, false).forEach(note);
  }
  return faults;
}
