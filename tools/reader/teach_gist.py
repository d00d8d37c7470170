"""Step 7: work out the sentence vectors that the gist network learns to match."""

import random
import re
from collections.abc import Callable
from pathlib import Path

import click
import onnxruntime
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from tools.reader.batches import Words
from tools.reader.networks import Large
from tools.reader.plan import open_plan
from tools.reader.train_large import states_of
from tools.reader.vocabulary import BASE

# It tells subjects apart better than the base model does, but knows only English.
ENGLISH_TEACHER = "Xenova/all-MiniLM-L6-v2"
MOST_OF_A_SOURCE = 16_000
BRIDGING_SENTENCES = 8_000
_OTHER_LANGUAGE = re.compile(r"written/(?!en-)")


@click.command()
@click.option("--data", type=Path, required=True)
@click.option("--work", type=Path, required=True)
@torch.inference_mode()
def main(data: Path, work: Path) -> None:
    """Write gist-lessons: texts, each with the row of its vector in the English teacher's space."""
    torch.set_num_threads(1)
    words, english, others, translated = Words(work), [], [], []
    taken: dict[str, int] = {}
    for lesson in open_plan(data, work).lessons:
        taken[lesson.source] = taken.get(lesson.source, 0) + 1
        if _OTHER_LANGUAGE.match(lesson.source):
            others.append(lesson.line.text)
        elif taken[lesson.source] <= MOST_OF_A_SOURCE:
            translated += [(text, len(english)) for text in lesson.line.translations.values()]
            english.append(lesson.line.text)
    vocabulary = [each[1:] for each in words.pieces.spellings() if re.fullmatch(r"▁\w{4,}", each)]
    bridge = random.Random(0).sample(range(len(english)), BRIDGING_SENTENCES)
    vectors = _in_batches(_english_teacher(), english)
    multilingual = _in_batches(
        _base_teacher(words), [*(english[n] for n in bridge), *others, *vocabulary]
    )
    known, unknown = multilingual.split([len(bridge), len(others) + len(vocabulary)])
    ridge = torch.linalg.solve(
        known.T @ known + 0.3 * torch.eye(known.shape[1]), known.T @ vectors[bridge]
    )
    texts = [*english, *others, *vocabulary]
    torch.save(
        {
            "vectors": torch.cat([vectors, functional.normalize(unknown @ ridge)]).half(),
            "english": list(zip(english, range(len(english)), strict=True)),
            "others": [(texts[n], n) for n in range(len(english), len(english) + len(others))],
            "words": [(texts[n], n) for n in range(len(texts) - len(vocabulary), len(texts))],
            "translated": translated,
        },
        work / "gist-lessons",
    )


def _in_batches(teacher: Callable[[list[str]], Tensor], texts: list[str]) -> Tensor:
    """Encode texts of like length together, so that little is spent on padding."""
    order = torch.tensor([len(text) for text in texts]).argsort()
    found = torch.cat([teacher([texts[n] for n in rows]) for rows in order.split(48)])
    click.echo(f"encoded {len(texts):,} texts")
    return functional.normalize(found[order.argsort()])


def _english_teacher() -> Callable[[list[str]], Tensor]:
    tokenizer = Tokenizer.from_file(hf_hub_download(ENGLISH_TEACHER, "tokenizer.json"))
    tokenizer.enable_padding()
    tokenizer.enable_truncation(64)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    path = hf_hub_download(ENGLISH_TEACHER, "onnx/model_quantized.onnx")
    session = onnxruntime.InferenceSession(path, options)

    def encode(texts: list[str]) -> Tensor:
        ids = torch.tensor([each.ids for each in tokenizer.encode_batch(texts)])
        inputs = {"input_ids": ids, "attention_mask": (ids > 0).long(), "token_type_ids": 0 * ids}
        states = session.run(None, {name: each.numpy() for name, each in inputs.items()})[0]
        return (torch.from_numpy(states) * (ids > 0)[..., None]).sum(1)

    return encode


def _base_teacher(words: Words) -> Callable[[list[str]], Tensor]:
    network = Large()
    network.start_from(load_file(hf_hub_download(BASE, "model.safetensors")))
    network.narrow = torch.nn.Identity()
    network = torch.ao.quantization.quantize_dynamic(network, {torch.nn.Linear})

    def encode(texts: list[str]) -> Tensor:
        states = states_of(network, words, list(map(words.pieces.of, texts)))
        return torch.stack([each.mean(0) for each in states])

    return encode


if __name__ == "__main__":
    main()
