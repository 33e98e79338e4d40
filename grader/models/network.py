"""The default recipe's network. It is trained in torch, exported to ONNX, and served from either."""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from grader.models.layout import EncoderShape, Labels
from grader.models.pieces import POSITIONS

_NORM_EPSILON = 1e-12
_DROPOUT = 0.1
_PACKED_MULTIPLE = 128


class Projection(nn.Module):
    """A linear layer that keeps its weight as ONNX's MatMul does, so that the export keeps its name."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(inputs, outputs) * 0.02)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, states: Tensor) -> Tensor:
        if states.dim() == 2 and self.training:  # one kernel; the export needs a plain MatMul to quantise
            return torch.addmm(self.bias, states, self.weight)
        product = states @ self.weight
        return product + self.bias.to(product.dtype)


class Packing:
    """Takes the padding out of a batch. Only attention needs it, and it is half of a typical batch."""

    def __init__(self, mask: Tensor) -> None:
        self._mask = mask
        # Rounded up, because the CPU's kernels are compiled and kept for each size.
        count = -(-int(mask.sum()) // _PACKED_MULTIPLE) * _PACKED_MULTIPLE
        self._rows = mask.flatten().byte().argsort(descending=True, stable=True)[:count]

    def pack(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self._rows)

    def unpack(self, packed: Tensor) -> Tensor:
        padded = packed.new_zeros(self._mask.numel(), packed.shape[-1]).index_copy_(0, self._rows, packed)
        return padded.unflatten(0, self._mask.shape)

    def attend(self, projected: Tensor, heads: int) -> Tensor:
        if projected.is_cuda:
            query, key, value = _by_head(self.unpack(projected), heads)
            context = functional.scaled_dot_product_attention(query, key, value, self._mask[:, None, None, :])
            return self.pack(context.transpose(1, 2).flatten(2))
        # A CPU pays for the square of any padding, and little for a loop.
        lengths = self._mask.sum(1).tolist()
        *texts, filler = projected.float().split([*lengths, len(projected) - sum(lengths)])
        with torch.autocast("cpu", enabled=False):
            return torch.cat([*(_attend(text[None], heads)[0] for text in texts), filler.chunk(3, -1)[2]])


class Layer(nn.Module):
    def __init__(self, shape: EncoderShape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.query_key_value = Projection(shape.width, 3 * shape.width)
        self.attended = Projection(shape.width, shape.width)
        self.attention_norm = nn.LayerNorm(shape.width, _NORM_EPSILON)
        self.widen = Projection(shape.width, shape.inner)
        self.narrow = Projection(shape.inner, shape.width)
        self.output_norm = nn.LayerNorm(shape.width, _NORM_EPSILON)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, states: Tensor, packing: Packing | None) -> Tensor:
        projected = self.query_key_value(states)
        context = packing.attend(projected, self.heads) if packing else _attend(projected, self.heads)
        states = self.attention_norm(states + self.dropout(self.attended(context)))
        return cast(Tensor, self.output_norm(states + self.dropout(self.narrow(functional.gelu(self.widen(states))))))


class Encoder(nn.Module):
    """BERT, with query, key and value in one product, and no mask when nothing is padded."""

    def __init__(self, shape: EncoderShape) -> None:
        super().__init__()
        self.shape = shape
        self.pieces = nn.Embedding(shape.vocabulary, shape.width)
        self.positions = nn.Parameter(torch.zeros(POSITIONS, shape.width))
        self.norm = nn.LayerNorm(shape.width, _NORM_EPSILON)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))

    def forward(self, ids: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """The last layer's states, and those for labelling words: a sentence encoder's last layer blurs its words."""
        states = self.norm(self.pieces(ids) + self.positions[: ids.shape[1]])
        packing = None if mask is None else Packing(mask)
        depths = [packing.pack(states) if packing else states]
        for layer in self.layers:
            depths.append(layer(depths[-1], packing))
        last, mixed = depths[-1], depths[-1] + depths[len(self.layers) * 2 // 3]
        return (packing.unpack(last), packing.unpack(mixed)) if packing else (last, mixed)


class Network(nn.Module):
    """One pass gives the score, coherence and meaning of an answer, and the tags and edits of each word."""

    def __init__(self, encoder: nn.Module, width: int, labels: Labels) -> None:
        super().__init__()
        self.encoder = encoder
        self.judge = nn.Sequential(Projection(width, width), nn.GELU(), Projection(width, 2))
        self.meaning = Projection(width, width)
        self.label = nn.Sequential(Projection(width, width), nn.GELU(), Projection(width, labels.columns.stumble.stop))

    def forward(self, ids: Tensor, starts: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The outputs for each answer and for each word, in the columns that `layout` names. All are logits."""
        states, word_states = self.encoder(ids, mask)
        pooled = mean_state(states, mask)
        words = word_states.gather(1, starts[..., None].expand(-1, -1, states.shape[-1]))
        return torch.cat([self.judge(pooled), self.meaning(pooled)], dim=-1), self.label(words)


def mean_state(states: Tensor, mask: Tensor | None) -> Tensor:
    return states.mean(1) if mask is None else (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def _by_head(projected: Tensor, heads: int) -> tuple[Tensor, ...]:
    return projected.unflatten(-1, (3 * heads, -1)).transpose(1, 2).chunk(3, 1)


def _attend(projected: Tensor, heads: int) -> Tensor:
    """Written out, because on a CPU the fused kernel's gradient is several times slower."""
    query, key, value = _by_head(projected, heads)
    affinity = query @ key.transpose(-1, -2) * query.shape[-1] ** -0.5
    return (affinity.softmax(-1) @ value).transpose(1, 2).flatten(2)
