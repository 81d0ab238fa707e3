"""Goes through the pages once, so that a class does not wait for code to load or compile."""

from dataclasses import replace
from urllib.parse import parse_qsl

from boostscope.runs.links import read_link, read_position
from boostscope.story.books import book
from boostscope.story.chapter import Chapter

# Between them, these use the kernels that the built-in tables need.
RUNS = {
    "walkthrough": [
        "data=students",
        "data=pima&tree_method=hist&subsample=0.5&colsample_bynode=0.5",
        "data=pima&tree_method=approx&booster=dart&rate_drop=0.5&grow_policy=lossguide",
        "data=penguins&booster=gblinear",
        "data=outliers&objective=reg:absoluteerror",
        "data=counts&tree_method=approx&proposal=local",
        "data=ranking",
    ],
    "model": ["data=pima&rounds=2"],
    "playground": ["data=moons"],
    "lessons": [""],
    "hood": [""],
    "pitfalls": [""],
}


def chapters_of(page: str, query: str) -> list[Chapter]:
    """Those in which the page's stages begin."""
    link = read_link(dict(parse_qsl(query)))
    opening = book(page).open_chapter(link)
    places = [read_position(dict(parse_qsl(jump.place)), []) for jump in opening.outline().stages]
    chapters = [book(page).open_chapter(replace(link, position=place)) for place in places]
    return list({chapter.key: chapter for chapter in [opening, *chapters]}.values())


def rehearse() -> None:
    for page, queries in RUNS.items():
        for chapter in (chapter for query in queries for chapter in chapters_of(page, query)):
            for index in range(len(chapter.steps)):
                chapter.panels(chapter.scene(index))
