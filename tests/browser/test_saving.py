"""Tables, figures and formulas as files, tried in an offline file full of awkward names."""

import csv
import io
import struct
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from boostscope.exports.allowance import Allowance
from boostscope.exports.binding import Binding
from boostscope.exports.offline import page_of
from boostscope.runs.position import Position
from boostscope.runs.run import Run
from boostscope.story.walkthrough import chapter_at
from support.awkward import MORE_NAMES, NAMES, awkward_table
from support.downloads import open_offline, saved
from support.scenes import run_of, values_of

TABLE = awkward_table(count=700)
RUN = Run.of(TABLE).changed({"max_depth": 4})
SVG = "{http://www.w3.org/2000/svg}"
# Draws a formula as the player does, and from its LaTeX with none of our macros or symbols.
BOTH_WAYS = """async (formulas) => {
    const { typeset } = await import("templates.js");
    const { asLatex } = await import("saving/latex.js");
    const strict = (code) => (code === "unicodeTextInMathMode" ? "error" : "ignore");
    const seen = (formula) => formula.querySelector(".katex-html").textContent;
    return formulas.map((formula) => {
        const [latex, element] = [asLatex(...formula), document.createElement("div")];
        katex.render(`\\\\displaystyle ${latex}`, element, { strict });
        return { latex, shown: seen(typeset(...formula)), saved: seen(element) };
    });
}"""


@pytest.fixture(scope="module")
def awkward_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("offline") / "awkward.html"
    path.write_bytes(
        page_of(Binding(RUN, Allowance(110, 10**9, 10**9), Allowance(1, 10**9, 10**9)))
    )
    return path


@pytest.fixture
def opened(new_tab, awkward_file):
    return lambda place="": open_offline(new_tab, awkward_file, place)


def saved_figure(app, kind, ending):
    app.player.locator(f'[data-kind="{kind}"] > .save').click()
    return saved(app, app.button(f"Save as {ending}"))[1]


def words_in(figure):
    return [text.text for text in ElementTree.fromstring(figure).iter(f"{SVG}text")]


def lines_of(content):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_names_show_as_typed_and_a_table_is_saved_whole(opened):
    app = opened()
    names = [*NAMES, *MORE_NAMES, TABLE.target.name]
    assert app.screen().tables[0]["heads"][1:] == names
    assert app.page.title() == f"{TABLE.title} · Boostscope"
    expect(app.page.locator("body > header > span")).to_contain_text(TABLE.title)
    expect(app.page.locator("img, .head span *")).to_have_count(0)

    heads, *lines = lines_of(saved(app, app.button("Save this table as CSV"))[1])
    assert heads[1:] == [name.replace("=1+1", "'=1+1") for name in names]
    numbers = [[float(line[at] or "nan") for at in (1, 3, 9)] for line in lines]
    np.testing.assert_array_equal(numbers, TABLE.training.X[:, [0, 2, 8]])
    assert {line[2] for line in lines} == set(NAMES[:2])
    assert {line[-1] for line in lines} == {"'=1+1", "$x^2$", "**a**"}


def test_a_table_that_the_file_lacks_is_not_cut_short_in_silence(opened):
    app = opened("round=1&stage=gradients")
    app.button("Save this table as CSV").click()
    expect(app.player.locator(".save-menu")).to_contain_text("does not hold")
    assert len(lines_of(saved(app, app.button("Save only the part shown"))[1])) == 601


def test_a_chart_and_a_whole_tree_are_saved_as_figures(opened):
    chapter = chapter_at(RUN, Position())
    winner = chapter.places[chapter.locate(Position(stage="splits", step="winner"))]
    app = opened(winner)
    chart = saved_figure(app, "chart", "SVG")
    assert {*NAMES, "学习时长"} <= set(words_in(chart))
    tags = {element.tag.removeprefix(SVG) for element in ElementTree.fromstring(chart).iter()}
    assert tags <= {"svg", "title", "g", "rect", "path", "text", "circle"}
    assert b"var(" not in chart and b"class=" not in chart

    app = opened("round=1&stage=leaves")
    tree, names = chapter.view.tree, [column.name for column in TABLE.features]
    assert len(app.screen().nodes) < len(tree.nodes)
    figure = saved_figure(app, "tree", "SVG")
    assert len(list(ElementTree.fromstring(figure).iter(f"{SVG}rect"))) == len(tree.nodes) + 1
    for feature in tree.feature[tree.is_split]:
        assert names[feature].replace("\n", " ") in " ".join(words_in(figure))
    picture = saved_figure(app, "tree", "PNG")
    assert picture.startswith(b"\x89PNG") and struct.unpack(">I", picture[16:20])[0] >= 2400


def test_the_latex_stands_alone_and_reads_as_the_formula_on_screen(opened):
    formulas = {}
    for query in [
        "data=students&notation=paper&reg_alpha=1",
        "data=penguins&max_delta_step=1&sample_weights=balanced&max_depth=1",
        "data=counts&tree_method=hist",
        "data=students&objective=custom&booster=dart",
        "data=ranking&max_depth=1",
        "data=outliers&booster=gblinear",
    ]:
        chapter = chapter_at(run_of(query), Position())
        for scene in map(chapter.scene, range(len(chapter.steps))):
            formulas[query, scene.formula] = scene.formula, values_of(scene), chapter.view.preamble
    app = opened()
    for result in app.page.evaluate(BOTH_WAYS, [list(formula) for formula in formulas.values()]):
        assert result["latex"].isascii(), result
        if "10^{" not in result["latex"]:
            assert result["saved"] == result["shown"], result

    tiny = [r"x = \frac{@a}{@b} @b", {"a": "−1.5×10⁻¹²", "b": "3"}, ""]
    assert (
        app.page.evaluate(BOTH_WAYS, [tiny])[0]["latex"] == r"x = \frac{-1.5\times 10^{-12}}{3} 3"
    )
    for name in NAMES + MORE_NAMES:
        (result,) = app.page.evaluate(BOTH_WAYS, [[r"\text{@name}", {"name": name}, ""]])
        assert result["shown"].split() == result["saved"].split() == name.split()

    app.button("This formula as LaTeX").click()
    latex = app.player.get_by_role("textbox", name="LaTeX").input_value()
    assert saved(app, app.button("Save as .tex"))[1].decode() == f"\\[\n{latex}\n\\]\n"
