"""A model from elsewhere as the page's subject: with the link's table, if that fits it."""

from dataclasses import replace

from boostscope.datasets import Column, Table
from boostscope.problem import Problem
from boostscope.runs.imported import ImportedModel, model_named
from boostscope.runs.links import Link
from boostscope.runs.memory import about, remembered
from boostscope.runs.pairing import Source, paired_table, sources_for
from boostscope.runs.shelves import size_of
from boostscope.story.grown import bytes_of_forest
from boostscope.story.model import COLUMNS, MODEL, UP_TO
from boostscope.story.model.subject import Subject, trained_subject


class ImportedSubject(Subject):
    def __init__(
        self, imported: ImportedModel, table: Table, by_order: bool, to_best: bool
    ) -> None:
        self.imported, self.offered, model = imported, table, imported.saved.model
        self.sources: list[Source] = []
        # Why the table is not used, if it is not.
        self.misfit: Problem | None = None
        try:
            self.sources = sources_for(imported, table, by_order)
            table = paired_table(imported, table, self.sources)
        except Problem as problem:
            self.misfit, table = problem.with_traceback(None), without_rows(imported)
        best = model.best_iteration if to_best else None
        super().__init__(table, model, model.rounds if best is None else best + 1, object())

    @property
    def our_features(self) -> list[int | None]:
        """For each of the model's features, the table's own that is the same."""
        return [
            source.features[0] if len(source.features) == 1 else None for source in self.sources
        ]


def without_rows(imported: ImportedModel) -> Table:
    """A saved model knows its classes only by number."""
    model = imported.saved.model
    is_binary = model.objective.library_config()["name"].startswith("binary:")
    count = model.class_count if model.class_count > 1 else 2 * is_binary
    return replace(imported, target=Column("y", "y", tuple(map(str, range(count)))))


def size_of_subject(_: Table, subject: ImportedSubject) -> int:
    """It keeps the offered table in memory, even after its visitor has let that go."""
    paired = about(kilobytes=64, a_row=16, a_cell=4)(subject.table, subject)
    cut = 0 if subject.model is subject.whole else bytes_of_forest(subject.model)
    return paired + cut + size_of(subject.offered)


@remembered(size_of_subject)
def imported_subject(
    imported: ImportedModel, table: Table, by_order: bool, to_best: bool
) -> ImportedSubject:
    return ImportedSubject(imported, table, by_order, to_best)


def imported_in(link: Link) -> ImportedSubject:
    imported, own = model_named(link.own[MODEL], link.visitor), link.own
    by_order, to_best = own.get(COLUMNS) == "order", own.get(UP_TO) == "best"
    return imported_subject(imported, link.run.prepared_table, by_order, to_best)


def subject_of(link: Link) -> Subject:
    return imported_in(link) if MODEL in link.own else trained_subject(link.run)
