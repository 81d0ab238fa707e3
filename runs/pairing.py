"""Fits a table to a model from elsewhere: the model's columns, in its order and its codes."""

import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from boostscope.datasets import Column, Rows, Table
from boostscope.problem import Problem
from boostscope.runs.imported import ImportedModel, fits
from boostscope.runs.trainings import engine_data
from boostscope.wording import text

Floats = NDArray[np.float32]
# Rows × levels of all trees. This many take about a second.
MOST_VISITS = 4 * 10**8
MOST_CELLS, MOST_CATEGORIES = 10_000_000, 1000
# What a round's metric costs for a row, in such visits.
VISITS_A_ROUND = 10


@dataclass(frozen=True)
class Source:
    """A column that the table has, or one that can be put together from several of them."""

    column: Column
    features: tuple[int, ...]
    # For a column of 0 and 1 that says whether a feature has this code.
    code: int | None = None

    def values(self, X: Floats) -> Floats:
        cells = X[:, self.features]
        gaps = 0 * cells[:, 0]
        if len(self.features) > 1:
            return np.asarray(gaps + cells.argmax(axis=1), np.float32)
        return cells[:, 0] if self.code is None else gaps + (cells[:, 0] == self.code)


def whole_columns(table: Table) -> list[Source]:
    """The columns as the file had them. The table has one called `town = Bath` for each town."""
    groups: dict[str, list[int]] = {}
    for at, column in enumerate(table.features):
        is_part = column.name.startswith(f"{column.description} = ") and column.categories
        groups.setdefault(column.description if is_part else column.name, []).append(at)
    sources = []
    for name, features in groups.items():
        kinds = tuple(table.features[at].name.removeprefix(f"{name} = ") for at in features)
        column = Column(name, name, kinds) if len(features) > 1 else table.features[features[0]]
        sources.append(Source(column, tuple(features)))
    return sources


def loosely(name: str) -> str:
    """The same for `Blood pressure` and `blood_pressure`, or `town = Bath` and `town_Bath`."""
    return re.sub(r"[\s_=]+", "", name).casefold()


def sources_for(imported: ImportedModel, table: Table, by_order: bool) -> list[Source]:
    singles = [Source(column, (at,)) for at, column in enumerate(table.features)]
    wholes, wanted = whole_columns(table), [column.name for column in imported.features]
    if by_order:
        for sources in (wholes, singles):
            if len(sources) == len(wanted):
                return sources
        raise Problem("model_import.unfit.count", found=len(wholes), wanted=len(wanted))
    if not imported.saved.feature_names:
        raise Problem("model_import.unfit.nameless")
    dummies = [
        Source(Column(f"{column.name} = {kind}", column.name), (at,), code)
        for at, column in enumerate(table.features)
        for code, kind in enumerate(column.categories)
    ]
    offered = [*dummies, *singles, *wholes]
    exact = {source.column.name: source for source in offered}
    loose = {loosely(source.column.name): source for source in offered}
    found = [exact.get(name) or loose.get(loosely(name)) for name in wanted]
    if None in found:
        raise Problem("model_import.unfit.lacks", name=wanted[found.index(None)])
    return list(filter(None, found))


def recoded(wanted: tuple[str, ...], source: Column, values: Floats) -> Floats:
    """The model's code for each category. One that it never saw gets the code after the last."""
    codes = {name: code for code, name in enumerate(wanted)}
    present = ~np.isnan(values)
    distinct, which = np.unique(values[present], return_inverse=True)
    names = [source.categories[int(v)] if source.categories else f"{v:.9g}" for v in distinct]
    result = values.copy()
    result[present] = np.array([codes.get(name, len(wanted)) for name in names])[which]
    return result


def fitted_target(imported: ImportedModel, table: Table) -> Column:
    model, target = imported.saved.model, table.target
    name = model.objective.library_config()["name"]
    classes = model.class_count if model.class_count > 1 else 2 * name.startswith("binary:")
    if name == "reg:logistic" and target.categories:
        classes = 2
    if len(target.categories) != classes:
        key = "classes" if classes else "quantity"
        raise Problem(f"model_import.unfit.{key}", target=target.name, count=classes)
    return target


def affordable(rows: Rows, imported: ImportedModel) -> Rows:
    model = imported.saved.model
    visits = 1 + int(model.forest.depths.sum()) + VISITS_A_ROUND * len(model.trees)
    count = max(2, min(MOST_VISITS // visits, MOST_CELLS // model.feature_count))
    return (
        rows
        if len(rows) <= count
        else rows.take(np.linspace(0, len(rows) - 1, count).astype(np.intp))
    )


def coded_names(imported: ImportedModel, at: int, source: Source, table: Table) -> tuple[str, ...]:
    """What the codes of a categorical feature stand for. Without any, values are taken as they are.

    Where the file has no names, they are in sorted order, as pandas numbers them.
    """
    saved, names = imported.saved, imported.features[at].categories
    if names or at not in saved.categories:
        return names
    if names := tuple(sorted(source.column.categories)):
        if not fits(saved, at, len(names)):
            raise Problem("model_import.unfit.categories", name=source.column.name)
    elif saved.feature_names:
        parts = [source.values(rows.X) for rows in (table.training, table.held_out) if rows]
        values = np.unique(np.concatenate(parts))
        names = tuple(f"{value:.9g}" for value in values[~np.isnan(values)])
    return names if len(names) <= MOST_CATEGORIES and fits(saved, at, len(names)) else ()


def paired_table(imported: ImportedModel, table: Table, sources: list[Source]) -> Table:
    """It has the model's name, so that what is cached about it goes when the model does."""
    saved, columns = imported.saved, []
    coded = [coded_names(imported, at, source, table) for at, source in enumerate(sources)]
    for at, (names, source) in enumerate(zip(coded, sources, strict=True)):
        column = source.column
        if names:
            column = replace(column, categories=(*names, text("model_import.unseen")))
        elif column.categories and not fits(saved, at, len(column.categories)):
            column = replace(column, categories=())
        columns.append(column)

    def fitted(all_rows: Rows) -> Rows:
        rows = affordable(all_rows, imported)
        X = np.empty((len(rows), len(sources)), np.float32)
        for at, (names, source) in enumerate(zip(coded, sources, strict=True)):
            values = source.values(rows.X)
            X[:, at] = recoded(names, source.column, values) if names else values
        saved.model.objective.check(engine_data(replace(rows, X=X)))
        return replace(rows, X=X)

    return replace(
        table,
        name=imported.name,
        target=fitted_target(imported, table),
        features=tuple(columns),
        training=fitted(table.training),
        held_out=table.held_out and fitted(table.held_out),
    )
