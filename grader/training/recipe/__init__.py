"""The default recipe: one small network that scores, tags, corrects and screens, exported to int8 ONNX."""

from typing import cast

from pydantic import JsonValue

from grader.blend import BLEND_FILE, Blend
from grader.errors import InputError
from grader.models.layout import NETWORK_FILE, TOKENIZER_FILE, Layout
from grader.models.network import Encoder
from grader.models.speakstep import NetworkScorer, open_reader
from grader.reading import Reader
from grader.training.job import Job, Trained
from grader.training.recipe.blending import fit_blend
from grader.training.recipe.disguises import Disguises
from grader.training.recipe.equipping import equip
from grader.training.recipe.export import export_int8
from grader.training.recipe.material import gather
from grader.training.recipe.pupil import Pupil
from grader.training.recipe.student import train_student


def train(job: Job) -> Trained:
    """Without corrections to learn from, the model only scores, and borrows the shipped model's feedback."""
    options = job.options
    if bool(options.corrections) != bool(options.corrections_dev):
        raise InputError("--corrections and --corrections-dev go together: one teaches, the other sets thresholds.")
    if options.corrections and not (options.questions or any(answer.prompt for answer in job.train)):
        raise InputError("A model with corrections also screens answers, so it needs a `prompt` column or --questions.")
    return save(*train_student(job, gather(job)))


def save(student: Pupil, disguises: Disguises) -> Trained:
    job, material = student.job, student.material
    export_int8(student.network, job.folder / NETWORK_FILE)
    student.pieces.tokenizer.save(str(job.folder / TOKENIZER_FILE), pretty=False)
    layout = Layout(encoder=cast(Encoder, student.network.encoder).shape, labels=material.labels)
    texts = [answer.text for answer in job.dev]

    def reader_with(blend: Blend) -> Reader:
        blend.save(job.folder / BLEND_FILE)
        return open_reader(job.folder, layout, job.scale, device="cpu", threads=1)

    # Everything after the export is fitted to the int8 network, which is the one that will be served.
    network_scores = NetworkScorer(reader_with(Blend.network_alone())).score(texts).tolist()
    reader = reader_with(fit_blend(job, material.graded, disguises, network_scores))
    settings: dict[str, JsonValue] = {"layout": layout.model_dump()}
    if material.corrected:
        settings["thresholds"] = equip(job, material, reader).model_dump(mode="json")
    return Trained(settings, NetworkScorer(reader).score(texts))
