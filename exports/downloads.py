"""The files that a run can be saved as."""

from collections.abc import Callable

from boostscope.exports.model_file import model_file
from boostscope.exports.offline import offline_file
from boostscope.exports.script import python_script
from boostscope.runs.links import Link
from boostscope.runs.saved import saved_run

DOWNLOADS: dict[str, Callable[[Link], bytes]] = {
    "walkthrough": lambda link: offline_file(link.run),
    "run": saved_run,
    "model": lambda link: model_file(link.run),
    "script": lambda link: python_script(link.run).encode(),
}
ENDINGS = {
    "walkthrough": "html",
    "run": "boostscope.json",
    "model": "model.json",
    "script": "train.py",
}
