"""Pretrained encoders: small ones to ship, and any that transformers can load to teach them."""

from pathlib import Path
from typing import cast

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from grader.errors import InputError
from grader.models.layout import TOKENIZER_FILE, EncoderShape, Layout
from grader.models.network import Encoder
from grader.models.pieces import POSITIONS, WordPieces
from grader.models.saved import MANIFEST, read_manifest
from grader.models.weights import load_network

_BERT_TYPES = ("bert", "roberta")
_LAYER_PARTS = {
    "query_key_value": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "attended": ("attention.output.dense",),
    "attention_norm": ("attention.output.LayerNorm",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
    "output_norm": ("output.LayerNorm",),
}


class PretrainedEncoder(nn.Module):
    """Any transformers encoder, called as `Encoder` is."""

    def __init__(self, name: str) -> None:
        super().__init__()
        try:
            self.model = AutoModel.from_pretrained(name, dtype=torch.float32)
            self.word_pieces = WordPieces(AutoTokenizer.from_pretrained(name).backend_tokenizer)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot load the encoder {name!r}. Give a Hugging Face name or a folder.") from error
        self.width: int = self.model.config.hidden_size

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        states = self.model(input_ids=ids, attention_mask=mask).last_hidden_state
        return states, states


def small_encoder(name: str) -> tuple[Encoder, WordPieces]:
    """The encoder of a model that this recipe saved, or a pretrained BERT by its name or folder."""
    folder = Path(name)
    if (folder / MANIFEST).is_file():
        manifest = read_manifest(folder)
        if manifest.kind != "speakstep":
            raise InputError(f"{name} is a {manifest.kind} model. Only the default recipe's models can be encoders.")
        network = load_network(folder, Layout.model_validate(manifest.settings["layout"]))
        return cast(Encoder, network.encoder), WordPieces(Tokenizer.from_file(str(folder / TOKENIZER_FILE)))
    pretrained = PretrainedEncoder(name)
    if (kind := pretrained.model.config.model_type) not in _BERT_TYPES:
        raise InputError(
            f"The default recipe needs a BERT-type encoder, and {name} is {kind}. "
            "Give it as --teacher, or use `speakstep train bert`."
        )
    return _from_bert(pretrained), pretrained.word_pieces


def teacher_encoder(name: str) -> tuple[nn.Module, int, WordPieces]:
    """An encoder and its width. To save time, a BERT skips padding and leaves its lowest layers untrained."""
    pretrained = PretrainedEncoder(name)
    if pretrained.model.config.model_type not in _BERT_TYPES:
        return pretrained, pretrained.width, pretrained.word_pieces
    encoder = _from_bert(pretrained).requires_grad_(False)
    encoder.layers[len(encoder.layers) // 3 :].requires_grad_(True)
    return encoder, pretrained.width, pretrained.word_pieces


def keep_layers(encoder: Encoder, count: int) -> None:
    """Thin the encoder to evenly spaced layers, the last among them."""
    had = encoder.shape.layers
    if not 0 < count <= had:
        raise InputError(f"--layers must be from 1 to {had} for this encoder.")
    kept = torch.linspace(had - 1, 0, count).round().int().flip(0).tolist()
    encoder.layers = nn.ModuleList(encoder.layers[index] for index in kept)
    encoder.shape = encoder.shape.model_copy(update={"layers": count})


def _from_bert(pretrained: PretrainedEncoder) -> Encoder:
    config, source = pretrained.model.config, pretrained.model.state_dict()
    positions = source["embeddings.position_embeddings.weight"] + source["embeddings.token_type_embeddings.weight"][0]
    if config.model_type == "roberta":  # it counts positions from after its padding token
        positions = positions[config.pad_token_id + 1 :]
    weights = {
        "pieces.weight": source["embeddings.word_embeddings.weight"],
        "positions": positions[torch.arange(POSITIONS) % len(positions)],
    }
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = source[f"embeddings.LayerNorm.{kind}"]
        for layer in range(config.num_hidden_layers):
            for ours, theirs in _LAYER_PARTS.items():
                parts = [source[f"encoder.layer.{layer}.{part}.{kind}"] for part in theirs]
                weights[f"layers.{layer}.{ours}.{kind}"] = torch.cat(parts).t()
    shape = EncoderShape(
        vocabulary=config.vocab_size,
        width=config.hidden_size,
        heads=config.num_attention_heads,
        inner=config.intermediate_size,
        layers=config.num_hidden_layers,
    )
    encoder = Encoder(shape)
    encoder.load_state_dict(weights)
    return encoder
