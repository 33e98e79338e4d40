"""`speakstep train` and `speakstep map`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from grader import InputError, cefr
from grader.models.saved import Kind, Manifest
from grader.models.speech import Speech
from grader.syntax import Weighting
from grader.training.job import Options
from grader.training.scales import map_saved_model
from skill.cli.toolkit import Device, train_extra

app = typer.Typer()

_NEURAL, _PAPERS, _RECIPE = "Neural models", "The papers' models", "The default recipe"
_CEFR_HELP = "Map the scale to the CEFR: your grades with their levels, as in 2=A1,8=B2, or `same` for 0-6."


def _option(panel: str, text: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, **settings)


@app.command()
def train(
    file: Annotated[Path, typer.Option(help="A table with `text` and `score`, and best with `speaker`.")],
    out: Annotated[Path, typer.Option(help="A new or empty folder for the model.")],
    kind: Annotated[Kind, typer.Argument(help="`speakstep` is the default recipe, which made the shipped model.")] = (
        "speakstep"
    ),
    dev: Annotated[
        Path | None, typer.Option(help="Other speakers, to choose settings on.", show_default="split from --file")
    ] = None,
    scale: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LOW HIGH", help="The ends of your scale.", show_default="the table's extremes"),
    ] = None,
    mapping: Annotated[str | None, typer.Option("--cefr", help=_CEFR_HELP)] = None,
    tagger: Annotated[Path | None, typer.Option(help="A UDPipe model.", show_default="the shipped one")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31, help="Decides the split and every random choice.")] = 0,
    device: Device = "auto",
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the model that is in --out.")] = False,
    encoder: Annotated[
        str | None,
        _option(_NEURAL, "A Hugging Face name or a folder.", show_default="bert-base-uncased, or the shipped weights"),
    ] = None,
    epochs: Annotated[int | None, _option(_NEURAL, "Passes over the table.", min=1)] = None,
    learning_rate: Annotated[float | None, _option(_NEURAL, "At its peak.", min=1e-9, max=1)] = None,
    batch_size: Annotated[int | None, _option(_NEURAL, "Answers in a step.", min=1)] = None,
    layers: Annotated[int | None, _option(_NEURAL, "Layers of the LSTM, or of the recipe's encoder.", min=1)] = None,
    objective: Annotated[
        list[str] | None,
        _option(_PAPERS, "lstm, bert: lm, l1, pos or ud, perhaps weighted, as in pos=0.1. Repeatable."),
    ] = None,
    paper_summary: Annotated[
        bool,
        _option(_PAPERS, "lstm, bert: score from the last states or CLS, not from every token.", "--paper-summary"),
    ] = False,
    hidden_size: Annotated[int | None, _option(_PAPERS, "lstm: the state's size in each direction.", min=1)] = None,
    speech: Annotated[Speech, _option(_PAPERS, "Whether the model sees filled pauses and repeats.")] = Speech.TIDY,
    weighting: Annotated[Weighting, _option(_PAPERS, "maxent: the features of each POS bigram.")] = "binary",
    background: Annotated[
        list[Path] | None, _option(_PAPERS, "baseline: correct English, as CoNLL-U or a table. Repeatable.")
    ] = None,
    corrections: Annotated[Path | None, _option(_RECIPE, "Answers with their edits, as JSON Lines.")] = None,
    corrections_dev: Annotated[Path | None, _option(_RECIPE, "Other speakers' edits, to set thresholds on.")] = None,
    teacher: Annotated[list[str] | None, _option(_RECIPE, "A larger encoder to learn from. Repeatable.")] = None,
    marked: Annotated[
        list[Path] | None, _option(_RECIPE, "Other learners' graded answers, with mistakes marked. Repeatable.")
    ] = None,
    fluent: Annotated[
        list[Path] | None, _option(_RECIPE, "Correct English, as CoNLL-U or a table. Repeatable.")
    ] = None,
    questions: Annotated[Path | None, _option(_RECIPE, "A table of further `prompt` and `text` pairs.")] = None,
) -> None:
    """Train a grader on graded transcripts. Run the same command again to resume."""
    with train_extra():
        from grader.training.frame import train_model

        options = Options(
            seed=seed,
            device=device,
            tagger=tagger,
            encoder=encoder,
            epochs=epochs,
            learning_rate=learning_rate,
            batch_size=batch_size,
            layers=layers,
            objectives=dict(_objective(name) for names in objective or () for name in names.split(",")),
            paper_summary=paper_summary,
            hidden_size=hidden_size,
            speech=speech,
            weighting=weighting,
            background=tuple(background or ()),
            corrections=corrections,
            corrections_dev=corrections_dev,
            teachers=tuple(teacher or ()),
            marked=tuple(marked or ()),
            fluent=tuple(fluent or ()),
            questions=questions,
        )
        manifest = train_model(
            kind, file, out, dev=dev, options=options, bounds=scale, cefr=mapping, overwrite=overwrite
        )
    print(f"The {kind} model is in {out}.")
    for name in ("dev", "dev_accuracy"):
        if isinstance(figures := manifest.settings.get(name), dict) and figures:
            print(f"{name.replace('_', ' ').capitalize()}: " + ", ".join(f"{key} {figures[key]}" for key in figures))
    print(_scale_of(manifest, out))


@app.command("map")
def map_to_cefr(
    model: Annotated[Path, typer.Argument(help="A saved model's folder.")],
    mapping: Annotated[str, typer.Option("--cefr", help=_CEFR_HELP)],
) -> None:
    """Map a saved model's scale to the CEFR, so that it can be served."""
    print(_scale_of(map_saved_model(model, mapping), model))


def _objective(given: str) -> tuple[str, float | None]:
    name, _, weight = given.strip().lower().partition("=")
    try:
        return name, float(weight) if weight else None
    except ValueError:
        raise InputError(f"The weight in --objective {given} is not a number.") from None


def _scale_of(manifest: Manifest, folder: Path) -> str:
    low, high, line = manifest.scale.low, manifest.scale.high, manifest.scale.cefr
    if line:
        return f"It scores from {low:g} ({cefr.name(line(low))}) to {high:g} ({cefr.name(line(high))})."
    return f"It scores from {low:g} to {high:g}. To serve it, map that scale: speakstep map {folder} --cefr ..."
