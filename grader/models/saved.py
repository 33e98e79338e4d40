"""The saved-model format: a folder of files, and `model.json`, which describes them and holds their checksums."""

import hashlib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, JsonValue, StringConstraints, ValidationError

from grader.errors import ModelError
from grader.pooling import LevelCalibration

FORMAT = 2  # 1 had no `level.length`
MANIFEST = "model.json"
SHIPPED_MODEL = Path(__file__).parents[1] / "data" / "model"

Kind = Literal["speakstep", "baseline", "vsm", "maxent", "lstm", "bert"]
FileName = Annotated[str, StringConstraints(pattern=r"^[\w-][\w.-]*$")]


class CefrLine(BaseModel, frozen=True):
    """Maps a model's own scale to 0-6."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, score: float) -> float:
        return self.intercept + self.slope * score


class Scale(BaseModel, frozen=True):
    low: float
    high: float
    cefr: CefrLine | None = None


class Manifest(BaseModel, frozen=True):
    format: int = FORMAT
    kind: Kind
    scale: Scale
    level: LevelCalibration
    settings: dict[str, JsonValue]  # whatever the kind needs to load, and how it was trained
    files: dict[FileName, str]  # SHA-256

    @property
    def version(self) -> str:
        """Changes with anything in the model that can change a score or a level."""
        content = self.model_dump_json(exclude={"level": {"length"}} if self.format == 1 else None)
        return hashlib.sha256(content.encode()).hexdigest()[:12]


class _AnyFormat(BaseModel):
    format: int


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_manifest(
    folder: Path, *, kind: Kind, scale: Scale, level: LevelCalibration, settings: dict[str, JsonValue]
) -> Manifest:
    """Call this last: it lists the files in `folder`, and a folder is a model only once it has a manifest."""
    own = (path for path in sorted(folder.iterdir()) if path.is_file() and not path.name.startswith("."))
    files = {path.name: checksum(path) for path in own if path.name != MANIFEST}
    manifest = Manifest(kind=kind, scale=scale, level=level, settings=settings, files=files)
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=1) + "\n", encoding="utf-8")
    return manifest


def parse_manifest(content: bytes, *, source: str) -> Manifest:
    try:
        if (found := _AnyFormat.model_validate_json(content).format) > FORMAT:
            raise ModelError(f"{source} has model format {found}, but this release reads up to {FORMAT}. Upgrade it.")
        return Manifest.model_validate_json(content)
    except ValidationError as error:
        raise ModelError(f"{source} has a damaged {MANIFEST}: {error.errors()[0]['msg']}.") from None


def read_manifest(folder: Path) -> Manifest:
    """The folder's manifest, once every file that it lists is known to be whole."""
    if not (folder / MANIFEST).is_file():
        raise ModelError(f"{folder} is not a saved model: it has no {MANIFEST}. `speakstep train` makes one.")
    manifest = parse_manifest((folder / MANIFEST).read_bytes(), source=str(folder))
    for name, expected in manifest.files.items():
        if not (folder / name).is_file() or checksum(folder / name) != expected:
            raise ModelError(f"{folder / name} is missing or damaged. Copy the model again.")
    return manifest
