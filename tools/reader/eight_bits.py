"""The large network as the product runs it: in 8 bits, on sentences of one length.

Each piece is scaled by itself. One scale for a whole input, which ONNX Runtime's own quantiser
gives, makes a result depend on its batch, and moves the states three times as far.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from tools.reader.networks import ATTENTION_HEADS, BASE_WIDTH, Large

_STEPS, _ZERO = 127, 128
# Weights keep 7 bits, since processors without VNNI overflow on 8.
_WEIGHT_STEPS = 64


class RoundedLarge(nn.Module):
    """Gives states for `words`, which has the shape (sentences, pieces, width)."""

    def __init__(self, network: Large) -> None:
        super().__init__()
        self.network = network
        for owner in (network, *network.layers):
            for name, part in owner.named_children():
                if isinstance(part, nn.Linear):
                    setattr(owner, name, _RoundedLinear(part))

    def forward(self, words: Tensor) -> Tensor:
        network, (sentences, pieces, _) = self.network, words.shape
        states = network.embedded(words + network.positions[:pieces]).view(-1, BASE_WIDTH)
        zeros = torch.full(states.shape[:1], _ZERO, dtype=torch.uint8)
        for layer in network.layers:
            parts = layer.project(states, zeros).view(sentences, pieces, -1).split(BASE_WIDTH, 2)
            context = _Attention.apply(*parts).view(-1, BASE_WIDTH)
            states = layer.mixed(states + layer.mix(context, zeros))
            wide = functional.gelu(layer.widen(states, zeros))
            states = layer.narrowed(states + layer.narrow(wide, zeros))
        return network.narrow(states, zeros).view(sentences, pieces, -1)


class _RoundedLinear(nn.Module):
    def __init__(self, exact: nn.Linear) -> None:
        super().__init__()
        weight, self.bias = exact.weight.detach().T, exact.bias
        self.scales = weight.abs().amax(0) / _WEIGHT_STEPS
        self.levels = (weight / self.scales).round().to(torch.int8).contiguous()

    def forward(self, rows: Tensor, zeros: Tensor) -> Tensor:
        steps = rows.abs().amax(1) / _STEPS
        product = _Product.apply(rows, steps, zeros, self.levels, self.scales)
        return product * steps[:, None] + self.bias


class _Product(torch.autograd.Function):
    """Multiplies rows, counted in their own steps, by a matrix. The sums are of whole numbers."""

    @staticmethod
    def forward(_: Any, *inputs: Tensor) -> Tensor:
        rows, steps, _, levels, scales = inputs
        return (rows / steps[:, None]).round() @ levels.float() * scales

    @staticmethod
    def symbolic(graph: Any, rows: Any, steps: Any, zeros: Any, levels: Any, scales: Any) -> Any:
        rounded = graph.op("QuantizeLinear", rows, steps, zeros, axis_i=0)
        one = graph.op("Constant", value_t=torch.tensor(1.0))
        zero = graph.op("Constant", value_t=torch.tensor(_ZERO, dtype=torch.uint8))
        product = graph.op(
            "com.microsoft::MatMulIntegerToFloat", rounded, levels, one, scales, zero
        )
        return product.setType(rows.type().with_sizes([None, levels.type().sizes()[1]]))


class _Attention(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, *parts: Tensor) -> Tensor:
        heads = (part.unflatten(2, (ATTENTION_HEADS, -1)).transpose(1, 2) for part in parts)
        return functional.scaled_dot_product_attention(*heads).transpose(1, 2).flatten(2)

    @staticmethod
    def symbolic(graph: Any, *parts: Any) -> Any:
        context = graph.op("com.microsoft::MultiHeadAttention", *parts, num_heads_i=ATTENTION_HEADS)
        return context.setType(parts[0].type())
