"""A job's rows are thinned until its work fits the limit."""

from boostscope.datasets import built_in
from boostscope.experiments import validation
from boostscope.runs.run import Run
from boostscope.runs.work import work_of


def test_a_job_gets_as_many_rows_as_its_limit_allows(monkeypatch):
    run = Run.of(built_in("pima"))
    recipes = [validation.Recipe.of(run)] * 2
    assert len(validation.folds_for(run, recipes, 5).rows) == len(run.table.training)
    monkeypatch.setattr(validation, "FEWEST_SAMPLED_ROWS", 50)
    monkeypatch.setattr(validation, "MOST_WORK", 2 * 5 * work_of(run, run.rounds, rows=160))
    assert 200 <= len(validation.folds_for(run, recipes, 5).rows) <= 201
