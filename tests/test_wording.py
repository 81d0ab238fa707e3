"""Every message exists in both languages, with the same slots, and something uses it."""

import ast
import re

import pytest

from boostscope.wording import (
    MESSAGE_FOLDER,
    TEXT_IN_FORMULA,
    has_message,
    language_for,
    read_messages,
    written_messages,
)
from support.message_uses import is_used, key_patterns, python_nodes

FILES = sorted(path.stem for path in (MESSAGE_FOLDER / "en").glob("*.toml"))
KEYS = [f"{file}.{key}" for file in FILES for key in written_messages("en", file)]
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


def test_every_key_that_the_code_puts_together_can_name_a_message():
    tables = {key.rpartition(".")[0] for key in KEYS}
    patterns = [pattern for file in FILES for pattern in key_patterns()[file]]
    assert len(patterns) > 80
    assert [p.pattern for p in patterns if not any(map(p.fullmatch, [*KEYS, *tables]))] == []


def test_every_message_is_used():
    assert [key for key in KEYS if not is_used(key)] == []


@pytest.mark.parametrize(
    "key",
    [
        "splits.scan.never_said",
        # The code has each of these words, but never puts them together.
        "worksheet.key.mean",
        "model.waterfall.title",
        "problems.weight",
        "player.reg_lambda",
        # Only the player's scripts have this word, and they are not given this file.
        "labels.onclick",
        "macros.always.unheard",
        "glossary.gain.title",
    ],
)
def test_a_spare_message_would_be_noticed(key):
    assert not is_used(key)


@pytest.mark.parametrize(("tag", "language"), [("zh-CN", "zh"), ("ZH", "zh"), ("de", "en")])
def test_a_browsers_tag_picks_the_language(tag, language):
    assert language_for(tag) == language
