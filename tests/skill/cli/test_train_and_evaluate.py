import json
from dataclasses import replace

import pytest

from grader import Grader, ModelError
from grader.training.frame import train_model
from tests.grader.graded_samples import graded_answers, write_table

ANSWER = "if i had known that the museum was closed i would have stayed at home with my sister"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toolkit")
    unseen = graded_answers(12, 2, seed=1, times=25)
    unseen = [replace(answer, l1="<b>$x$</b>") if answer.l1 == "pl" else answer for answer in unseen]
    write_table(folder / "test.csv", [*unseen, replace(unseen[0], speaker="native", l1="en", score=600)])
    train_model("baseline", write_table(folder / "train.csv", graded_answers(times=25)), folder / "model")
    return folder


def test_a_trained_model_grades_on_its_own_scale_and_serves_once_mapped(speakstep, folder, tmp_path):
    assert "speakstep map" in speakstep("train", "maxent", "--file", folder / "train.csv", "--out", tmp_path)
    unmapped = json.loads(speakstep("grade", ANSWER, "--model", tmp_path, "--format", "jsonl"))
    assert 25 <= unmapped["score"] <= 100
    assert unmapped["cefr"] is None
    with pytest.raises(ModelError, match="speakstep map"):
        Grader.load(tmp_path, cefr_scale=True)

    assert "100 (B2)" in speakstep("map", tmp_path, "--cefr", "25=A1,100=B2")
    served = Grader.load(tmp_path, cefr_scale=True).grade(ANSWER)
    assert served.score == pytest.approx(unmapped["score"] / 25, abs=0.01)
    assert json.loads(speakstep("grade", ANSWER, "--model", tmp_path, "--format", "jsonl"))["cefr"] == served.cefr


def test_training_options_reach_the_model(speakstep, folder, tmp_path):
    sizes = ("--hidden-size", 8, "--layers", 1, "--epochs", 1, "--objective", "pos=0.2,l1", "--scale", 0, 120)
    assert "Dev accuracy: l1" in speakstep("train", "lstm", "--file", folder / "train.csv", "--out", tmp_path, *sizes)
    manifest = json.loads((tmp_path / "model.json").read_text())
    assert manifest["settings"]["objectives"] == {"l1": 0.01, "pos": 0.2}
    assert manifest["scale"]["high"] == 120


def test_evaluation_leaves_natives_out_and_tells_two_models_apart(speakstep, folder):
    options = ("--file", folder / "test.csv", "--model", folder / "model")
    found = json.loads(speakstep("evaluate", *options, "--compare", "shipped", "--format", "json"))
    assert (found["answers"]["rows"], found["levels"]["rows"]) == (24, 12)
    assert 0.8 < found["answers"]["r"]["low"] < found["answers"]["r"]["value"] < found["answers"]["r"]["high"]
    assert found["comparison"]["differences"]["rmse"]["p"] < 0.01
    assert found["by_level"]["25"]["r"]["value"] is None
    assert any("different scales" in note for note in found["notes"])


def test_the_report_shows_its_plots_with_no_other_file(speakstep, folder, tmp_path, chromium):
    report = tmp_path / "report.html"
    assert "QWK" in speakstep(
        "evaluate", "--file", folder / "test.csv", "--model", folder / "model", "--report", report
    )
    page = chromium.new_page()
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(report.as_uri())
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4
    assert page.get_by_role("rowheader", name="<b>$x$</b>").is_visible()
    assert [url for url in requested if not url.startswith("data:")] == [report.as_uri()]


def test_a_report_cannot_replace_the_table(speakstep, folder):
    table = folder / "test.csv"
    assert "must end in .html" in speakstep("evaluate", "--file", table, "--report", table, status=2)


def test_the_bhat_experiments_print_their_tables(speakstep, folder):
    printed = speakstep("replicate", "bhat", "--train", folder / "train.csv", "--test", folder / "test.csv")
    assert "Base + mescore against Base" in printed
