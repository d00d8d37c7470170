"""Steps 3 and 6: write a trained network as the ONNX files that the product runs."""

from pathlib import Path

import click
import onnx
import torch
from torch import Tensor, nn

from tools.reader.eight_bits import RoundedLarge
from tools.reader.networks import BASE_WIDTH, WIDTH, Heads, Large, Small

_AXES = {
    "words": {0: "sentences", 1: "pieces"},
    "ids": {0: "sentences", 1: "pieces"},
    "states": {0: "sentences", 1: "pieces"},
    "topics": {0: "topics"},
    "match": {0: "sentences", 1: "topics", 2: "pieces"},
}
_CHANCES = ["presence", "stars", "overall", "request", "vector"]
_TOPICS = {"topics": torch.ones(3, WIDTH), "match": torch.ones(2, 3, 5)}


class Chances(nn.Module):
    """The heads, giving probabilities, and the sentence's mean state."""

    def __init__(self, heads: Heads) -> None:
        super().__init__()
        self.heads = heads

    def forward(self, states: Tensor, topics: Tensor, match: Tensor) -> tuple[Tensor, ...]:
        presence, stars, overall, request = self.heads(states, topics, match)
        chances = presence.sigmoid(), stars.softmax(-1), overall.softmax(-1), request.sigmoid()
        return *chances, states.mean(1)


class WholeSmall(nn.Module):
    """The small network from ids to probabilities, with its table in 8 bits."""

    def __init__(self, network: Small, table: Tensor) -> None:
        super().__init__()
        self.network, self.chances = network, Chances(network.heads)
        self.scales = table.abs().amax(1, keepdim=True) / 127
        self.levels = (table / self.scales).round().to(torch.int8)

    def forward(self, ids: Tensor, topics: Tensor, match: Tensor) -> tuple[Tensor, ...]:
        return self.chances(
            self.network(self.levels[ids].float() * self.scales[ids]), topics, match
        )


@click.command()
@click.argument("size", type=click.Choice(["large", "small"]))
@click.option("--work", type=Path, required=True)
def main(size: str, work: Path) -> None:
    """Write large.onnx and heads.onnx, or small.onnx."""
    if size == "small":
        small, saved = Small(), torch.load(work / "small-folded.pt")
        small.load_state_dict(saved["weights"])
        ids = {"ids": torch.ones(2, 5, dtype=torch.long)}
        _write(WholeSmall(small, saved["table"]), ids | _TOPICS, _CHANCES, work / "small.onnx")
    else:
        large = Large()
        large.load_state_dict(torch.load(work / "large.pt")["weights"])
        write_large(large, work)


def write_large(large: Large, work: Path) -> None:
    """Write large.onnx and heads.onnx. `large` is rounded in place."""
    states = {"states": torch.ones(2, 5, WIDTH)}
    _write(Chances(large.heads), states | _TOPICS, _CHANCES, work / "heads.onnx")
    words = {"words": torch.randn(2, 5, BASE_WIDTH)}
    _write(RoundedLarge(large), words, ["encoded"], work / "large.onnx")


def _write(network: nn.Module, inputs: dict[str, Tensor], outputs: list[str], path: Path) -> None:
    torch.onnx.export(
        network.eval(),
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes={name: _AXES[name] for name in inputs},
        opset_version=20,
        dynamo=False,
    )
    onnx.checker.check_model(path)


if __name__ == "__main__":
    main()
