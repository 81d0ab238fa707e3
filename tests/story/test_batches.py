import orjson
import pytest

from boostscope.runs.links import read_link
from boostscope.runs.position import Focus
from boostscope.story.batches import packed_scenes
from boostscope.story.pictures.tree_drawing import draw_tree
from boostscope.story.walkthrough import WalkthroughChapter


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
