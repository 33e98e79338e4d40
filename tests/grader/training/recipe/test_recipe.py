"""The default recipe from table to served model, with a tiny encoder."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer, RobertaConfig, RobertaModel

from grader import Grader, InputError
from grader.examiner import Examiner
from grader.training.frame import train_model
from grader.training.job import Options
from grader.training.recipe.encoders import small_encoder, teacher_encoder
from tests.grader.graded_samples import graded_answers, write_table, write_tiny_encoder


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return str(write_tiny_encoder(tmp_path_factory.mktemp("encoder"), positions=512))


def test_the_pretrained_weights_are_the_ones_that_train(encoder):
    ours, pieces = small_encoder(encoder)
    ids = torch.tensor([pieces.encode("i went to the park".split()).ids] * 2)
    mask = torch.tensor([[True] * 7, [True] * 4 + [False] * 3])
    expected = AutoModel.from_pretrained(encoder).eval()(input_ids=ids, attention_mask=mask).last_hidden_state
    assert torch.allclose(ours.eval()(ids, mask)[0][mask], expected[mask], atol=1e-4)
    assert torch.allclose(ours(ids[:1], None)[0], expected[:1], atol=1e-4)


def test_a_roberta_teacher_reads_as_it_was_pretrained_to(tmp_path, encoder):
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    shape = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 32}
    pretrained = RobertaModel(RobertaConfig(vocab_size=len(tokenizer), layer_norm_eps=1e-12, **shape)).eval()
    for part in (tokenizer, pretrained):
        part.save_pretrained(tmp_path)
    ours, _, pieces = teacher_encoder(str(tmp_path))
    ids = torch.tensor([pieces.encode("i went to the park".split()).ids]).clamp(min=2)  # 1 is RoBERTa's padding
    assert torch.allclose(ours.eval()(ids, None)[0], pretrained(input_ids=ids).last_hidden_state, atol=1e-4)


def test_grades_alone_give_a_scorer_on_their_own_scale(tmp_path, encoder):
    table = write_table(tmp_path / "graded.csv", graded_answers(40, times=25))
    manifest = train_model("speakstep", table, tmp_path / "model", options=Options(encoder=encoder, epochs=1))
    unseen = graded_answers(20, seed=1, times=25)
    scores = list(Grader.load(tmp_path / "model", device="cpu").score_many(answer.text for answer in unseen))
    assert not Examiner.is_in(manifest)
    assert np.sqrt(np.mean((np.array(scores) - [answer.score for answer in unseen]) ** 2)) < 12
    assert b"/grader/" not in (tmp_path / "model" / "network.onnx").read_bytes()


def test_corrections_and_a_teacher_give_a_whole_examiner(tmp_path, encoder):
    answers = graded_answers(24)
    table = write_table(tmp_path / "graded.csv", answers)
    questions = tmp_path / "questions.jsonl"
    asked = [replace(answer, prompt=f"what about {answer.text.split()[-1]}") for answer in answers]
    questions.write_text("".join(json.dumps({"prompt": a.prompt, "text": a.text}) + "\n" for a in asked))
    corrections = tmp_path / "corrections.jsonl"
    edits = [{"start": 2, "end": 2, "suggestion": "to"}, {"start": 1, "end": 2, "suggestion": "went"}]
    corrections.write_text((json.dumps({"text": "i go the park with my friend", "edits": edits}) + "\n") * 5)
    marked = tmp_path / "marked.csv"
    marked.write_text("score,prompt,text\n2,Where did you go?,i [go>went] [>to] the park with my friend\n")
    options = Options(
        encoder=encoder,
        teachers=(encoder, encoder),
        marked=(marked,),
        corrections=corrections,
        corrections_dev=corrections,
        questions=questions,
        epochs=1,
        batch_size=64,
    )
    manifest = train_model("speakstep", table, tmp_path / "model", options=options, cefr="same")
    grader = Grader.load(tmp_path / "model", device="cpu")
    assert Examiner.is_in(manifest)
    assert sum(found.cefr is not None for found in grader.grade_many(answer.text for answer in answers)) > 60


def test_marked_answers_must_share_the_tables_scale(tmp_path, encoder):
    table = write_table(tmp_path / "graded.csv", graded_answers())
    (marked := tmp_path / "marked.csv").write_text("score,text\n80,i [go>went] to the park\n")
    with pytest.raises(InputError, match="score 80"):
        train_model("speakstep", table, tmp_path / "model", options=Options(encoder=encoder, marked=(marked,)))


def test_corrections_need_their_dev_set(tmp_path, encoder):
    table = write_table(tmp_path / "graded.csv", graded_answers())
    with pytest.raises(InputError, match="go together"):
        train_model("speakstep", table, tmp_path / "model", options=Options(encoder=encoder, corrections=table))
