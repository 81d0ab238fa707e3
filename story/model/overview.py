"""What an imported model holds, and how the table was fitted to it."""

from functools import partial

import numpy as np

from boostscope.problem import Problem
from boostscope.runs.pairing import paired_table, sources_for
from boostscope.runs.position import Focus
from boostscope.runs.run import Run
from boostscope.story.model import COLUMNS, UP_TO
from boostscope.story.model.imported import ImportedSubject, imported_in
from boostscope.story.model.view import Page, View, explained
from boostscope.story.numbers import count_of, show
from boostscope.story.panels import Cells, Grid
from boostscope.story.pictures.grids import page_of
from boostscope.story.scene import Action, Scene, narrate
from boostscope.wording import text


def pages(view: View) -> list[Page]:
    return [Page("file", partial(scene, view))]


def fits_by_order(subject: ImportedSubject) -> bool:
    imported, table = subject.imported, subject.offered
    try:
        paired_table(imported, table, sources_for(imported, table, by_order=True))
    except Problem:
        return False
    return True


def numbered(names: tuple[str, ...]) -> str:
    listed = [f"{code} = {name}" for code, name in enumerate(names[:2])]
    return ", ".join(listed) + ", …" * (len(names) > 2)


def facts_grid(subject: ImportedSubject, run: Run) -> Grid:
    model, whole = subject.model, subject.whole
    facts = {
        "objective": subject.objective,
        "booster": "gblinear"
        if subject.is_linear
        else "dart"
        if whole.weight_history
        else "gbtree",
        "base_score": ", ".join(map(show, whole.base_scores[:3])) + ", …" * (whole.class_count > 3),
    }
    if whole.trees:
        facts["trees"] = f"{len(model.trees):,}"
        facts["depth"] = str(whole.forest.depths.max())
        facts["sets"] = f"{int(np.isnan(whole.forest.nodes['threshold']).sum()):,}"
    if whole.best_iteration is not None:
        facts["best"] = str(whole.best_iteration + 1)
    offered = {"training": subject.offered.training, "held_out": subject.offered.held_out or ()}
    for part, rows in subject.parts.items():
        total = len(offered[part])
        facts[part] = f"{total:,}" if len(rows) == total else f"{len(rows):,} / {total:,}"
    if subject.parts and (classes := subject.table.target.categories):
        facts["classes"] = numbered(classes)
    if subject.parts and run.table.has_doubtful_zeros:
        facts["zeros"] = text("labels.missing") if run.zeros_missing else "0"
    names = [text(f"model_import.facts.{name}") for name in facts]
    columns = [Cells("", names), Cells(text("model.words.value"), list(facts.values()), "strong")]
    return Grid(text("model_import.titles.facts"), columns)


def feature_grid(subject: ImportedSubject, focus: Focus) -> Grid:
    imported = subject.imported
    lines, tabs = page_of(np.arange(len(imported.features)), focus)
    kinds = ["category" if at in imported.saved.categories else "number" for at in lines]
    columns = [
        Cells(text("model.words.feature"), [imported.features[at].name for at in lines]),
        Cells(text("model_import.kind"), [text(f"model_import.kinds.{kind}") for kind in kinds]),
    ]

    def origin(at: int) -> str:
        """Where the model has no names for categories, their numbers are our assumption."""
        name = subject.feature_names[at]
        kinds = subject.table.features[at].categories or subject.sources[at].column.categories
        if imported.features[at].categories or not kinds or " = " in name:
            return name
        return f"{name} ({numbered(kinds)})"

    if subject.parts:
        columns.append(Cells(text("model_import.in_table"), list(map(origin, lines))))
    return Grid(text("model_import.titles.features"), columns, tabs=tabs)


def scene(view: View, focus: Focus) -> Scene:
    subject = imported_in(view.link)
    values = view.values | {
        "file": subject.imported.title,
        "table": subject.offered.title,
        "features": count_of("features", len(subject.feature_names)),
        "misfit": str(subject.misfit or ""),
        "total": str(len(view.trees)),
        "start": show(subject.model.base_margin[view.class_index]),
    }
    built = narrate(
        "model_import.file",
        values,
        [facts_grid(subject, view.link.run), feature_grid(subject, focus)],
        sentence="paired" if subject.parts else "alone",
        formula="formula_linear" if subject.is_linear else "formula",
        gloss="gloss_paired" if subject.parts else "gloss_alone",
        notes=[explained("model_import.pairing")],
    )
    actions = []
    if not subject.parts and fits_by_order(subject):
        label = text("model_import.by_order")
        actions.append(Action(label, request=f"do=own&{COLUMNS}=order", is_main=True))
    if subject.whole.best_iteration not in (None, subject.whole.rounds - 1):
        is_cut = subject.model is not subject.whole
        label = text(f"model_import.{'all_rounds' if is_cut else 'to_best'}")
        actions.append(Action(label, request=f"do=own&{UP_TO}={'' if is_cut else 'best'}"))
    built.actions = actions
    return built
