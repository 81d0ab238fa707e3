import orjson
import pytest

from boostscope.runs.links import read_link
from boostscope.runs.position import Focus
from boostscope.story.batches import batch_of, packed_scenes
from boostscope.story.pictures.tree_drawing import draw_tree
from boostscope.story.walkthrough import WalkthroughChapter, open_chapter


class ContestedChapter(WalkthroughChapter):
    """As if another thread had just drawn its tree too, each time that it is asked for."""

    @property
    def model_panel(self):
        return draw_tree(self.view, self.steps, self.places)


@pytest.mark.parametrize("known", ["", "outline", "model"])
def test_the_tree_travels_at_most_once_whichever_thread_drew_it(known):
    run = read_link({"data": "students"}).run
    plain, contested = (
        orjson.loads(packed_scenes(kind(run, 1, 1), 8, 8, Focus(), known))
        for kind in (WalkthroughChapter, ContestedChapter)
    )
    assert contested == plain
    assert {scene["panels"][0] for scene in plain["scenes"]} == {plain["model"]}
    assert (plain["panels"][plain["model"]] is None) == (known == "model")
    assert (plain["chapter"] is None) == bool(known)


@pytest.mark.parametrize(
    ("place", "ahead", "count"),
    [({}, 0, 1), ({}, 5, 5), ({}, 9999, 16), ({"row": "1"}, 5, 1), ({"step": "last"}, 5, 1)],
)
def test_a_batch_begins_at_its_place_and_is_bounded(place, ahead, count):
    link = read_link({"data": "students", "stage": "splits" if not place else ""} | place)
    batch = orjson.loads(batch_of(open_chapter(link), link, ahead=ahead))
    assert batch["content"]["first"] == batch["index"]
    assert len(batch["content"]["scenes"]) == count


def test_a_short_tables_rows_are_all_placed_along_with_the_outline():
    link = read_link({"data": "students", "stage": "splits", "node": "L"})
    chapter = open_chapter(link)
    first, later = (
        orjson.loads(batch_of(chapter, link, known=known))["content"]["row_paths"]
        for known in ("", "model")
    )
    assert sorted(map(int, first)) == list(range(12))
    assert set(first.values()) == {"LL", "LR", "RL", "RR"}
    assert later == {}
