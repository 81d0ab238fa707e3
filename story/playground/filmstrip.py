"""The single trees as small pictures, each on a scale of its own so that late ones still show."""

import numpy as np

from boostscope.engine.compiling import Array
from boostscope.story.numbers import show_signed
from boostscope.story.playground import pixels
from boostscope.story.playground.fit import Fit
from boostscope.story.playground.panels import Action, Filmstrip, Still
from boostscope.wording import text

CELLS_A_SIDE, CELLS_OF_A_CURVE = 30, 100


def pictures_of(fit: Fit, added: Array) -> Array:
    reach = np.abs(added).max(axis=(1, 2), keepdims=True)
    scaled = added / np.where(reach > 0, reach, 1)
    if not fit.plane.has_classes:
        return pixels.levels((scaled + 1) / 2)
    if fit.model.class_count == 1:
        return pixels.shaded(scaled > 0, np.abs(scaled))
    # Each class has a tree of its own, which is shaded where it speaks for that class.
    return pixels.shaded(np.arange(fit.model.class_count)[:, None], scaled)


def openers(fit: Fit, side: str) -> list[Action]:
    request = f"do=open&side={side}&round={{round_{side}}}"
    if fit.model.class_count == 1:
        label = text(f"playground.film.open_{fit.unit}", number=f"{{round_{side}}}")
        return [Action(label, request)]
    return [
        Action(
            name if number > 1 else text("playground.film.open_class", name=name),
            f"{request}&class={number}",
        )
        for number, name in enumerate(fit.plane.table.target.categories, start=1)
    ]


def filmstrip_panel(fit: Fit, side: str) -> Filmstrip:
    mesh = fit.plane.even_mesh(CELLS_A_SIDE if fit.plane.has_classes else CELLS_OF_A_CURVE)
    # The mesh can miss a small leaf, but every leaf holds a training row.
    added = fit.additions(mesh)
    on_rows = added[..., len(mesh.X) :].reshape(fit.rounds, -1)
    largest = on_rows[np.arange(fit.rounds), np.abs(on_rows).argmax(axis=1)]
    stills = [
        Still(
            [pixels.packed(picture[: len(mesh.X)]) for picture in pictures],
            str(number),
            show_signed(step),
            text(f"labels.{fit.unit}.numbered", number=number),
        )
        for number, (pictures, step) in enumerate(
            zip(pictures_of(fit, added), largest, strict=True), start=1
        )
    ]
    title = text(f"playground.film.{fit.run.params.booster}")
    return Filmstrip(title, mesh.edges, fit.plane.strips, stills, openers(fit, side))
