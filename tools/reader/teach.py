"""Step 4: store what the large network makes of much text, for the small one to imitate.

Each file is written once, so a run that is cut short resumes.
"""

import random
import time
from pathlib import Path

import click
import numpy as np
import torch

from tools.reader import batches
from tools.reader.networks import Large
from tools.reader.plan import Lesson, Plan, open_plan
from tools.reader.running import in_parallel
from tools.reader.train_large import states_of
from topicstars.reading.networks import Networks
from topicstars.reading.pieces import END, START

WORDINGS = 4
SHARD = 2_000


@click.command()
@click.option("--data", type=Path, required=True)
@click.option("--work", type=Path, required=True)
@click.option("--minutes", type=float, required=True, help="When to start no further lessons.")
def main(data: Path, work: Path, minutes: float) -> None:
    """Fill the folder lessons/."""
    torch.set_num_threads(1)
    folder, deadline = work / "lessons", time.monotonic() + 60 * minutes
    folder.mkdir(exist_ok=True)
    plan, networks = open_plan(data, work), Networks(work)

    def teach(share: tuple[int, int]) -> None:
        worker, workers = share
        jobs = [("topics", lambda: _worded(plan, networks)), ("alone", lambda: _alone(work))]
        jobs += [
            (f"states-{n:07}", lambda n=n: _states(plan.lessons[n : n + SHARD], networks))
            for n in range(0, len(plan.lessons), SHARD)
        ]
        for name, job in jobs[worker::workers]:
            if time.monotonic() < deadline and not (folder / name).exists():
                torch.save(job(), folder / f"partial-{worker}")
                (folder / f"partial-{worker}").replace(folder / name)

    in_parallel(teach)


def _worded(plan: Plan, networks: Networks) -> dict[str, object]:
    """Give several wordings of every topic, as vectors and as seed pieces."""
    rng = random.Random(0)
    worded = [
        batches.wording(*topic, rng)
        for topics in plan.topics
        for topic in topics.items()
        for _ in range(WORDINGS)
    ]
    vectors = np.stack([networks.topic_vector(tuple(words)) for words in worded])
    return {
        "vectors": torch.from_numpy(vectors),
        "seeds": [networks.pieces.of_seeds(words) for words in worded],
    }


@torch.no_grad()
def _alone(work: Path) -> torch.Tensor:
    """Read each piece by itself, which tells the small network of words that no lesson holds."""
    words, network = batches.Words(work), Large()
    network.load_state_dict(torch.load(work / "large.pt")["weights"])
    blocks = torch.arange(len(words.pieces)).split(160)
    return torch.stack(
        [
            states[1]
            for block in blocks
            for states in states_of(
                network, words, [[START, piece, END] for piece in block.tolist()]
            )
        ]
    )


def _states(lessons: list[Lesson], networks: Networks) -> torch.Tensor:
    states = [networks.states(np.array([networks.pieces.of(n.line.text)]))[0] for n in lessons]
    return torch.from_numpy(np.concatenate(states)).half()


if __name__ == "__main__":
    main()
