"""Times each feature through the command, the page and the engine, on three shapes.

python benchmarks/every_feature.py
"""

import asyncio
import random
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from classroom_visitor import Visitor, connected
from engine_shapes import best_times, duration, print_row
from page_speed import BOOSTSCOPE, serving

from boostscope import engine

# Rows, features and classes. The last is a shape that nothing was tuned for.
SHAPES = {"usual": (800, 8, 2), "ten times": (8_000, 8, 2), "odd": (300, 400, 5)}
LARGEST = 400_000, 20, 2
STEPS = {
    "Walkthrough, a gain curve": "walkthrough?stage=splits&step=scan-0",
    "Walkthrough, tree 10": "walkthrough?round=10&stage=update",
    "Model, curves": "model?stage=curves",
    "Model, fit": "model?stage=quality",
    "Model, importance": "model?stage=importance",
    "Model, a tree": "model?stage=trees",
    "Model, one prediction": "model?stage=row",
    "Model, SHAP": "model?stage=shap",
}


def made_up(rows, features, classes):
    chance = np.random.default_rng(0)
    X = chance.lognormal(size=(rows, features)).round(2)
    signal = np.log(X[:, :4] + 0.1).sum(axis=1) + chance.normal(size=rows)
    X[chance.random(X.shape) < 0.2] = np.nan
    return X, signal.argsort().argsort() * classes // rows


def written(folder, X, y):
    path = Path(folder) / "table.csv"
    names = ",".join([*(f"x{at}" for at in range(X.shape[1])), "label"])
    np.savetxt(path, np.column_stack([X, y]), "%g", ",", header=names, comments="")
    return path


def seconds_for(jobs):
    """The quickest of each job's turns, after one that may have had to compile."""
    best_times(list(jobs.values()), 0)
    return dict(zip(jobs, best_times(list(jobs.values()), 0.3)[0], strict=True))


def through_the_engine(X, y, classes):
    many = {"objective": "multi:softprob", "num_class": classes}
    params = engine.Params(
        max_depth=3, **(many if classes > 2 else {"objective": "binary:logistic"})
    )
    model = engine.train(X, y, params, 10)
    jobs = {
        "Engine: ten rounds": lambda: engine.train(X, y, params, 10),
        "Engine: predict": lambda: model.predict(X),
        "Engine: SHAP": lambda: model.contributions(X),
    }
    return seconds_for(jobs)


def through_the_command(path):
    def timed(*words):
        began = time.perf_counter()
        subprocess.run([BOOSTSCOPE[0], *words, path], check=True, capture_output=True)
        return time.perf_counter() - began

    return {
        "Command: inspect": timed("inspect"),
        "Command: train": timed("train"),
        "Command: export, two rounds": timed("export", "--rounds=2", f"--output={path}.html"),
    }


async def through_the_page(server):
    """From a request to its step, on settings not yet trained. The median of five."""
    times = {}
    async with connected(server) as (http, _):
        for number, (name, address) in enumerate(STEPS.items()):
            laps = []
            for turn in range(5):
                link = f"/player/scenes/{address}&reg_lambda=1.{number}{turn}1"
                answer = await http.get(link)
                laps.append(answer.raise_for_status().elapsed.total_seconds())
            times[f"Page: {name}"] = np.median(laps)
    return times


async def beside_heavy_work(server):
    """Another visitor's changes of a setting on Pima."""
    async with connected(server) as (http, session), connected(server) as (its_http, its_session):
        visitor, other = (
            Visitor(http, session, random.Random(0)),
            Visitor(its_http, its_session, None),
        )
        await visitor.open("walkthrough", "data=pima&stage=splits")

        async def act(page, query, request):
            await other.open(page, query)
            await its_session.trigger(
                page, its_session.component("host"), "act", {"request": request}
            )
            await asyncio.sleep(5)

        works = {
            "Nothing": lambda: asyncio.sleep(5),
            "Training on 400,000 × 20": lambda: other.open("walkthrough", "rounds=40&max_depth=8"),
            "An export of Pima": lambda: its_http.get("/player/files/walkthrough?data=pima"),
            "A sweep of 500 trees": lambda: act("model", "data=pima&rounds=500", "do=sweep"),
            "An experiment": lambda: act("hood", "data=pima", "do=measure&experiment=threads"),
        }
        print_row("A changed setting beside", "Changes", "Median", "Longest", is_header=True)
        for name, work in works.items():
            busy, laps = asyncio.ensure_future(work()), []
            while not busy.done():
                laps.append(await visitor.change_setting())
            await busy
            print_row(name, len(laps), duration(np.median(laps)), duration(max(laps)))


def offering(path):
    return serving([BOOSTSCOPE[0], "--data", path, "--port"])


if __name__ == "__main__":
    columns = []
    with tempfile.TemporaryDirectory() as folder:
        for shape in SHAPES.values():
            X, y = made_up(*shape)
            path = written(folder, X, y)
            times = through_the_engine(X, y, shape[2])
            with offering(path) as server:
                times |= asyncio.run(through_the_page(server))
            columns.append(times | through_the_command(path))
        heads = [
            f"{rows:,} × {features}, {classes} classes"
            for rows, features, classes in SHAPES.values()
        ]
        print_row("Feature", *heads, "Growth with ten times the rows", is_header=True)
        for name, usual in columns[0].items():
            growth = f"{columns[1][name] / usual:.1f}"
            print_row(name, *(duration(times[name]) for times in columns), growth)
        print()
        with offering(written(folder, *made_up(*LARGEST))) as server:
            asyncio.run(beside_heavy_work(server))
