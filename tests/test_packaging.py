"""The wheel holds everything, and the project works when installed outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from support.browser_numbers import check_numbers
from support.browser_reference import Reference
from support.server import accepts_connections, serving

CHECKOUT = Path(__file__).parents[1]
UNSHIPPED_FOLDERS = {".ci", "benchmarks", "docs", "tests"}
USE_THE_ENGINE = """
from boostscope import engine
params = engine.Params(tree_method="exact", eta=1, reg_lambda=0)
model = engine.train([[0], [1]], [3, 5], params, rounds=1)
print(engine.__file__, model.predict([[1]])[0], sep="|")
"""


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def is_shipped(name):
    folder, slash, _ = name.partition("/")
    return folder not in UNSHIPPED_FOLDERS if slash else name.endswith((".py", "py.typed"))


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout as it would be if committed now, free of earlier builds' leftovers."""
    copy = tmp_path_factory.mktemp("repository")
    listing = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT)
    for name in listing.splitlines():
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
        run(*git, *arguments, cwd=copy)
    return copy


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, repository)
    (built,) = folder.glob("*.whl")
    return built


def test_the_wheel_holds_every_file_of_the_product_and_nothing_else(repository, wheel):
    wanted = set(filter(is_shipped, run("git", "ls-files", cwd=repository).splitlines()))
    assert wanted >= {"app.py", ".streamlit/config.toml", "story/messages/en/player.toml"}
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {f"boostscope/{name}" for name in wanted}


def install_elsewhere(source, folder):
    """A new environment that borrows this one's dependencies. Returns its folder of commands."""
    venv.create(folder, symlinks=True)
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    # Python does not read the borrowed folder's own .pth files, so the checkout stays out of sight.
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    commands = Path(paths["scripts"])
    run(commands / "python", "-m", "pip", "install", "--no-deps", "--ignore-installed", source)
    return commands


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_serves_the_walkthrough_and_the_engine(
    origin, request, new_tab, tmp_path
):
    source = request.getfixturevalue("wheel" if origin == "wheel" else "repository")
    source = source if origin == "wheel" else f"git+{source.as_uri()}"
    commands = install_elsewhere(source, tmp_path / "environment")
    # Its compiled kernels would otherwise push the checkout's out of the user's cache.
    isolated = {"XDG_CACHE_HOME": str(tmp_path / "cache"), "PYTHONPATH": ""}

    with serving([commands / "boostscope", "--port"], **isolated) as server:
        app = new_tab(server).open("stage=splits&node=L&step=winner")
        check_numbers(app.screen(), Reference("students"))
        app.button("2").click()
        app.expect_place(round=2)
        # The packed configuration is in effect, or it would listen on every interface.
        assert not accepts_connections("127.0.0.2", int(server.rpartition(":")[2]))
        app.page.close()

    printed = run(
        commands / "python", "-c", USE_THE_ENGINE, cwd=tmp_path, env=os.environ | isolated
    )
    location, prediction = printed.split("|")
    assert Path(location).is_relative_to(tmp_path)
    assert float(prediction) == 5
