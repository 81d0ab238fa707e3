"""Every message exists in both languages, with the same slots, and something uses it."""

import ast
import re
from pathlib import Path

import pytest

import boostscope
from boostscope.wording import (
    MESSAGE_FOLDER,
    TEXT_IN_FORMULA,
    has_message,
    language_for,
    read_messages,
    written_messages,
)

ROOT = Path(boostscope.__file__).parent
FILES = sorted(path.stem for path in (MESSAGE_FOLDER / "en").glob("*.toml"))
NOT_SOURCE = re.compile(r"\..*|tests|benchmarks|docs|build|node_modules")
SOURCES = [
    path
    for entry in ROOT.iterdir()
    if not NOT_SOURCE.fullmatch(entry.name)
    for path in [entry, *entry.rglob("*")]
    if path.suffix in (".py", ".js", ".html") and "katex" not in path.parts
]
# Slots, TeX commands, and the names that stay as they are in every language.
NOT_WORDS = re.compile(
    r"\{\w+(?:[!:][^}]*)?\}|[@#]\(?\w+|\\(?:operatorname|htmlClass|begin|end)\{\w+\}"
    r"|\\[a-zA-Z]+|\w+(?:\\_\w+)+|[A-Z]{3,}|exact|hist"
)


def has_english_words(message):
    return bool(re.search("[A-Za-z]{3,}", NOT_WORDS.sub(" ", message.replace(r"\text{", " "))))


def slots(message):
    if "\\" in message or "@" in message:
        return set(re.findall(r"@\(?(\w+)", message))
    return set(re.findall(r"\{(\w+)[^}]*\}", message))


@pytest.mark.parametrize("file", FILES)
def test_the_translation_has_every_message_and_no_other(file):
    english, chinese = written_messages("en", file), read_messages("zh", file)
    left_out = english.keys() - written_messages("zh", file).keys()
    assert sorted(key for key in left_out if has_english_words(chinese[key])) == []
    assert chinese.keys() == english.keys()
    assert [key for key in english if slots(chinese[key]) != slots(english[key])] == []


def test_the_translation_has_no_spare_file_or_formula_word():
    files = {path.stem for path in (MESSAGE_FOLDER / "zh").glob("*.toml")}
    assert files - set(FILES) == {"formula_words"}
    inherited = [
        message
        for file in FILES
        for key, message in written_messages("en", file).items()
        if key not in written_messages("zh", file)
    ]
    in_formulas = set(TEXT_IN_FORMULA.findall(" ".join(inherited)))
    assert written_messages("zh", "formula_words").keys() - in_formulas == set()


def python_nodes():
    return [
        node
        for path in SOURCES
        if path.suffix == ".py"
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
    ]


def test_every_message_that_the_code_names_exists():
    keys = [
        node.args[0].value
        for node in python_nodes()
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in ("text", "template", "Problem")
        and node.args
        and isinstance(node.args[0], ast.Constant)
    ]
    assert len(keys) > 200
    assert [key for key in keys if not has_message(key)] == []


def strings_in_the_code():
    """Those of Python, the parts of its f-strings too, and the words of the player's scripts."""
    strings = {
        node.value
        for node in python_nodes()
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    # The generated tables are named after their functions.
    strings |= {node.name for node in python_nodes() if isinstance(node, ast.FunctionDef)}
    scripts = " ".join(path.read_text("utf-8") for path in SOURCES if path.suffix != ".py")
    strings |= set(re.findall(r"\w+", scripts))
    return {string.strip("._") for string in strings}


def can_be_spelled(key, strings):
    """Keys are often put together, so any row of the code's strings counts as a use."""
    joints = [joint.start() for joint in re.finditer("[._]", key)]
    return key in strings or any(
        key[:at] in strings and can_be_spelled(key[at + 1 :], strings) for at in joints
    )


def test_every_message_is_used():
    strings = strings_in_the_code()
    assert not can_be_spelled("splits.scan.never_said", strings)
    # The macros and the glossary are used whole.
    keys = [f"{file}.{key}" for file in FILES for key in written_messages("en", file)]
    keys = [key for key in keys if not key.startswith(("macros.", "glossary."))]
    assert [key for key in keys if not can_be_spelled(key, strings)] == []


@pytest.mark.parametrize(("tag", "language"), [("zh-CN", "zh"), ("ZH", "zh"), ("de", "en")])
def test_a_browsers_tag_picks_the_language(tag, language):
    assert language_for(tag) == language
