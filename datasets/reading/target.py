"""Chooses the target and the task, and numbers the classes."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from boostscope.datasets.choices import Choices
from boostscope.datasets.limits import MOST_CLASSES, MOST_MARGINS, refusal
from boostscope.datasets.reading.dates import Floats
from boostscope.datasets.reading.fields import Field
from boostscope.datasets.reading.preview import Preview
from boostscope.datasets.reading.source import Note, listed, shortened
from boostscope.problem import Problem

CLASS_NAME = re.compile(r"(target|label|class|classes|category|digit|type|标签|类别|分类)", re.I)
TARGET_NAME = re.compile(
    r"target|labels?|class|classes|y1?|outcome|response|survived|diagnosis|species|churn|标签|类别|目标",
    re.I,
)
CALENDAR_NAME = re.compile(r"(year|month|day|week|weekday)([ _]?(name|number))?|[年月日]份?", re.I)
YES = re.compile(
    r"y|yes|true|t|pos|positive|pass(ed)?|good|ja|oui|s[ií]|是|有|好|通过|\+|>.*", re.I
)
NO = re.compile(r"n|no|false|f|neg|negative|nein|non|(not?|non)[\s_-].*|[否无不未非].*|-", re.I)
MOST_COUNTED_CLASSES = 10
# NDCG raises 2 to the power of a row's relevance.
GRADES = range(32)


@dataclass(frozen=True)
class Target:
    field: Field
    task: str
    # For each row of the file: its number or its class, and NaN if it has none.
    y: Floats
    classes: tuple[str, ...] = ()
    # The values as the file has them, any of which can be the positive class.
    labels: tuple[str, ...] = ()


def natural_order(word: str) -> list[tuple[float, str]]:
    """Sorts "size 9" before "size 10"."""
    parts = re.findall(r"(-?[0-9]{1,15}(?:\.[0-9]+)?)|(.)", word.casefold(), re.S)
    return [(float(number), "") if number else (np.inf, letter) for number, letter in parts]


def sorted_categories(field: Field) -> tuple[list[str], Floats]:
    """The categories in an order that does not depend on the rows', and each row's position."""
    names = field.words.texts.to_pylist()
    order = sorted(range(len(names)), key=lambda at: (natural_order(names[at]), names[at]))
    return [names[at] for at in order], field.words.spread(np.argsort(order) * 1.0, np.nan)


def usual_target(preview: Preview, taken: list[Field | None]) -> Field:
    """The one that the format or its name marks as such, or else the last that could be one."""
    if preview.source.target is not None:
        return preview.fields[preview.source.target]
    free = [field for field in preview.fields if field not in taken]
    named = [
        field for field in free if TARGET_NAME.fullmatch(field.name) and field.aside != "empty"
    ]
    # A column "y" beside a column "x" may be a coordinate, so plainer names go first.
    if named := sorted(named, key=lambda field: field.name.lower() != "y"):
        is_coordinate = named[-1].name.lower() == "y" and any(f.name.lower() == "x" for f in free)
        if not is_coordinate:
            return named[-1]
    for field in reversed(free):
        is_time = field.kind == "date" or CALENDAR_NAME.fullmatch(field.name)
        if not (field.aside or is_time) and len(field.distinct) > 1:
            return field
    return preview.fields[-1]


def usual_task(field: Field, has_query: bool) -> str:
    values = field.distinct
    if field.kind == "number" and has_query:
        return "ranking"
    if field.kind == "category":
        return "binary" if len(values) == 2 else "multiclass"
    recur = len(field.values) >= 5 * len(values)
    # In a tiny table, two exam scores are still amounts.
    if len(values) == 2 and (recur or set(values) <= {-1, 0, 1, 2}):
        return "binary"
    # Classes are numbered 0, 1, 2... or 1, 2, 3..., and each has several rows.
    is_numbering = values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    most = MOST_CLASSES if CLASS_NAME.fullmatch(field.name) else MOST_COUNTED_CLASSES
    return "multiclass" if is_numbering and len(values) <= most and recur else "regression"


def target_of(field: Field, choices: Choices, has_query: bool, notes: list[Note]) -> Target:
    name = shortened(field.name)
    if field.kind == "date":
        raise Problem("reading.problems.date_target", name=name)
    if len(field.distinct) < 2:
        raise Problem("reading.problems.constant_target", name=name)
    task = choices.task or ("binary" if choices.positive else usual_task(field, has_query))
    if task in ("regression", "ranking"):
        if field.kind != "number":
            example = shortened(field.words.texts[0])
            raise Problem("reading.problems.text_target", name=name, value=example)
        if task == "ranking" and not has_query:
            raise Problem("reading.problems.needs_query")
        if task == "ranking" and len(odd := np.setdiff1d(field.distinct, GRADES)):
            raise Problem("reading.problems.not_a_grade", name=name, value=odd[0], limit=GRADES[-1])
        return Target(field, task, field.values)

    if len(field.distinct) > MOST_CLASSES:
        raise refusal("classes", len(field.distinct), name=name)
    labels, y = sorted_categories(field) if field.kind == "category" else numbers_as_classes(field)
    if task == "multiclass" and len(labels) > 2:
        if (margins := int(np.count_nonzero(~np.isnan(y))) * len(labels)) > MOST_MARGINS:
            raise refusal("margins", margins)
        if field.kind == "number" and not choices.task:
            notes.append(Note("reading.notes.numbered_classes", name=name, count=len(labels)))
        return Target(field, task, y, tuple(labels), tuple(labels))

    positive = positive_class(labels, choices.positive, name)
    rest = labels[1 - positive] if len(labels) == 2 else f"≠ {labels[positive]}"
    notes.append(
        Note("reading.notes.positive", value=shortened(labels[positive]), other=shortened(rest))
    )
    y = np.where(np.isnan(y), np.nan, y == positive)
    return Target(field, "binary", y, (rest, labels[positive]), tuple(labels))


def numbers_as_classes(field: Field) -> tuple[list[str], Floats]:
    """Each class is named as the file first spells it, such as +1."""
    y = np.where(np.isnan(field.values), np.nan, np.searchsorted(field.distinct, field.values))
    firsts = np.unique(y, return_index=True)[1][: len(field.distinct)]
    return [cell.strip() for cell in field.cells.take(firsts).cast(pa.string()).to_pylist()], y


def positive_class(labels: list[str], chosen: str, target: str) -> int:
    if not chosen:
        return max(
            range(len(labels)),
            key=lambda at: (bool(YES.fullmatch(labels[at])), not NO.fullmatch(labels[at]), at),
        )
    for spellings in (labels, [label.casefold().removeprefix("+") for label in labels]):
        for wanted in (chosen, chosen.casefold()):
            if wanted in spellings:
                return spellings.index(wanted)
    raise Problem(
        "reading.problems.no_class", name=target, value=shortened(chosen), known=listed(labels)
    )
