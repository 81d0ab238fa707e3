"""Whether the product can ask for a message, judged from its source.

A key must be written whole, or start with a written table or the fixed start of an f-string. What
is left open must be made of the code's own strings.
"""

import ast
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import boostscope
from boostscope.story.tasks import TASKS

ROOT = Path(boostscope.__file__).parent
NOT_SOURCE = re.compile(r"\..*|tests|benchmarks|docs|build|node_modules")
# These are handed to the player whole, and its scripts look them up.
FOR_THE_PLAYER = re.compile(r"(?:player|share|help|lessons\.(?:player|question|progress))\.(.+)")
OBJECTIVE_FILES = {"any_loss", *(task.wording for task in TASKS.values())}


@cache
def sources(*suffixes):
    return [
        path.read_text("utf-8")
        for entry in ROOT.iterdir()
        if not NOT_SOURCE.fullmatch(entry.name)
        for path in [entry, *entry.rglob("*")]
        if path.suffix in suffixes and "katex" not in path.parts
    ]


@cache
def python_nodes():
    return [node for source in sources(".py") for node in ast.walk(ast.parse(source))]


@cache
def literals():
    constants = [node.value for node in python_nodes() if isinstance(node, ast.Constant)]
    return {value for value in constants if isinstance(value, str)}


@cache
def python_words():
    # The generated tables are named after their functions.
    functions = {node.name for node in python_nodes() if isinstance(node, ast.FunctionDef)}
    return {word.strip("._") for word in literals() | functions}


@cache
def script_words():
    words = re.findall(r"\w+", " ".join(sources(".js", ".html")))
    # The scripts also look up what a scene names: a notation, or a kind of file.
    return {word.strip("_") for word in words} | {"library", "paper", "walkthrough", "script"}


@cache
def key_patterns():
    """By message file: each f-string that starts with its name, with a group for each gap."""
    patterns = defaultdict(set)
    for node in python_nodes():
        if isinstance(node, ast.JoinedStr):
            parts = [part.value if isinstance(part, ast.Constant) else "*" for part in node.values]
            if start := re.fullmatch(r"(\w+)\.[\w.*-]+", outline := "".join(parts)):
                patterns[start[1]].add(re.compile(re.escape(outline).replace(r"\*", "(.*)")))
    return patterns


def can_be_spelled(name, words):
    joints = [joint.start() for joint in re.finditer("[._]", name)]
    return name in words or any(
        name[:at] in words and can_be_spelled(name[at + 1 :], words) for at in joints
    )


def is_named(name):
    found = filter(None, (p.fullmatch(name) for p in key_patterns()[name.partition(".")[0]]))
    return name in literals() or any(
        all(can_be_spelled(gap.strip("_"), python_words()) for gap in match.groups())
        for match in found
    )


def is_used(key):
    file, _, rest = key.partition(".")
    table, _, entry = key.rpartition(".")
    if file == "macros":
        call = re.compile(rf"\\{entry.partition('#')[0]}(?![a-zA-Z])")
        return any(map(call.search, sources(".toml", ".py", ".js")))
    if file == "glossary":
        return entry in ("name", "meaning", "also", "symbols")
    # An objective's steps are looked up in whichever file its task names.
    if file in OBJECTIVE_FILES and can_be_spelled(rest, python_words()):
        return True
    if handed := FOR_THE_PLAYER.fullmatch(key):
        return key in literals() or can_be_spelled(handed[1], script_words())
    return is_named(key) or (
        table != file and is_named(table) and can_be_spelled(entry, python_words())
    )
