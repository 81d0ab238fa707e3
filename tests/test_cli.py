import numpy as np
import pytest
import xgboost

from boostscope.cli import main
from boostscope.runs.trainings import trained
from support.scenes import run_of


def printed(capsys, *arguments):
    main(["train", *arguments])
    return capsys.readouterr().out


def test_train_prints_the_trees_with_real_names(capsys):
    out = printed(capsys, "students", "--rounds", "1", "--target", "Exam Score")
    assert "talented?  (gain 2418.29, cover 12" in out
    assert "no: hours < 10  (gain 223.39, cover 6, missing go left)" in out
    assert "< 10: −8.4  (cover 4)" in out
    assert "training RMSE: 10.89" in out


def test_the_tutorial_comes_out_of_its_preset(capsys):
    assert "198 of 254" in printed(capsys, "pima", "--preset", "tutorial")
    out = printed(capsys, "pima", "--preset", "tutorial", "--param", "early_stopping_rounds=10")
    assert "(best_iteration 32), held-out log loss 0.487297" in out


@pytest.mark.parametrize(
    "link",
    [
        "data=pima&tree_method=approx&proposal=local&subsample=0.7",
        "data=penguins&tree_method=hist&grow_policy=lossguide&max_leaves=3",
        "data=penguins&booster=dart&sample_weights=balanced",
        "data=ranking&objective=rank:ndcg",
        "data=counts&booster=gblinear",
        "data=outliers&objective=reg:absoluteerror&leaf_method=line_search",
        "data=students&objective=custom&loss_formula=log(cosh((y-m)/20))&min_child_weight=0",
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_library_loads_the_written_model_and_predicts_what_the_page_shows(
    link, capsys, tmp_path
):
    data, *settings = link.split("&")
    options = [word for setting in settings for word in ("--param", setting)]
    file = tmp_path / "model.json"
    assert str(file) in printed(capsys, data.removeprefix("data="), *options, "--model", str(file))
    run = run_of(link)
    X = run.prepared_table.training.X
    theirs = xgboost.Booster(model_file=file).predict(xgboost.DMatrix(X))
    np.testing.assert_allclose(theirs, trained(run).model.predict(X, rounds=run.rounds), 1e-5, 1e-6)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", "iris"], "“iris”"),
        (["train", "students", "--param", "eta=-1"], "eta"),
        (["train", "students", "--param", "depth"], "NAME=VALUE"),
        (["train", "students", "--param", "dept=3"], "“dept”"),
        (["train", "students", "--rounds", "0"], "rounds"),
        (["train", "students", "--target", "hours"], "exam score"),
        (["train", "students", "--preset", "tutorial"], "preset"),
        (["train", "students", "--model", "no/such/folder/m.json"], "Cannot write"),
        (["train", "ranking", "--param", "leaf_method=line_search"], "rank:pairwise"),
        (["--port", "99999"], "65535"),
    ],
)
def test_an_error_is_one_line_that_names_its_cause(arguments, cause):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert cause in stop.value.code and "\n" not in stop.value.code


def test_a_tables_control_characters_do_not_reach_the_terminal(tmp_path, capsys):
    rows = "".join(f"{row % 7},{row % 7 * 3.5}\n" for row in range(20))
    (file := tmp_path / "table.csv").write_text(f"\x1b[32msize,price\n{rows}")
    for command in ("inspect", "train"):
        main([command, str(file)])
        printed = "".join(capsys.readouterr())
        assert "\x1b" not in printed and r"\x1b[32msize" in printed


def test_the_model_is_never_written_over_its_table(tmp_path):
    content = "size,price\n" + "".join(f"{row % 7},{row % 7 * 3.5}\n" for row in range(20))
    (file := tmp_path / "table.csv").write_text(content)
    (tmp_path / "other").mkdir()
    with pytest.raises(SystemExit, match="the table itself"):
        main(["train", str(file), "--model", str(tmp_path / "other" / ".." / "table.csv")])
    assert file.read_text() == content


def test_a_classroom_is_announced_once_its_pages_are_ready(monkeypatch, capsys):
    started = []
    monkeypatch.setattr("streamlit.web.cli.main", lambda words, **_: started.append(words))
    main(["--classroom", "--port", "8600"])
    getting_ready, address = capsys.readouterr().out.splitlines()
    assert "ready" in getting_ready and address.endswith(":8600")
    assert started[0][-4:] == ["--server.port", "8600", "--server.address", "0.0.0.0"]
