"""The two steps that try a feature's missing rows on the left, and then on the right."""

import numpy as np

from boostscope.runs.position import Focus
from boostscope.story.scan import Scan, side_name
from boostscope.story.scene import Scene, why
from boostscope.story.stages.thresholds import threshold_scene
from boostscope.wording import text


def try_missing(scan: Scan, left: bool, focus: Focus) -> Scene:
    winning_side = side_name(bool(scan.found.missing_left[scan.showpiece]))
    tried = np.array([scan.showpiece])
    if side_name(left) != winning_side:
        tried = scan.twins(tried)
    twin = int(scan.twins(tried)[0])
    if not scan.found.allowed[tried[0]]:
        headline = f"{side_name(left)}_forbidden"
    elif left:
        headline = "left"
    elif not scan.found.allowed[twin]:
        headline = "right_only"
    else:
        is_tie = scan.found.gain[twin] == scan.found.gain[tried[0]]
        headline = "tie" if is_tie else f"{winning_side}_wins"
    scene = threshold_scene(scan, focus, headline=f"splits.missing.{headline}", missing_left=left)
    scene.values["side"] = text(f"labels.{winning_side}")
    scene.gloss = text("splits.missing.gloss")
    scene.notes = [scene.notes[0], why("missing")]
    return scene
