"""Step 5: teach the small network to imitate the large one. Each run goes on from the last."""

from pathlib import Path

import click
import torch
from torch import Tensor, nn
from torch.nn import functional

from tools.reader import losses
from tools.reader.batches import Words
from tools.reader.lessons import Batch, Lessons
from tools.reader.networks import BASE_WIDTH, WIDTH, Heads, Large, Small
from tools.reader.plan import open_plan
from tools.reader.running import Run, in_parallel

RATE, OWN_ROWS_RATE = 2e-3, 6e-3
LABELS_WEIGHT, STATES_WEIGHT = 0.4, 2.0
FORGOTTEN_ROWS, DROPOUT = 0.3, 0.08


class Student(nn.Module):
    """The small network, with a word table that is mostly a function of the base model's.

    So a word that no lesson holds gets a row like those of its synonyms and translations.
    """

    def __init__(self, features: Tensor) -> None:
        super().__init__()
        self.features = features
        self.straight = nn.Linear(BASE_WIDTH + WIDTH, WIDTH)
        self.bent = nn.Sequential(
            nn.Linear(BASE_WIDTH + WIDTH, 256), nn.GELU(), nn.Linear(256, WIDTH)
        )
        self.own = nn.Embedding.from_pretrained(
            torch.zeros(len(features), WIDTH), freeze=False, sparse=True
        )
        self.network = Small()

    def rows(self, ids: Tensor) -> Tensor:
        """Give rows of the word table. In training, some go without their own part."""
        own, features = self.own(ids), self.features[ids]
        if self.training:
            own = own * (torch.rand(len(ids), 1) > FORGOTTEN_ROWS)
        rows = self.straight(features) + self.bent(features) + own
        return functional.dropout(rows, DROPOUT, self.training)


@click.command()
@click.option("--data", type=Path, required=True)
@click.option("--work", type=Path, required=True)
@click.option("--minutes", type=float, required=True, help="How long this run lasts.")
@click.option("--until", default=1.0, help="The share of the whole schedule at which it ends.")
@click.option("--open-only", is_flag=True, help="Learn only from text with a stated open licence.")
def main(data: Path, work: Path, minutes: float, until: float, open_only: bool) -> None:
    """Write small.pt, and small-folded.pt with its word table worked out."""
    torch.set_num_threads(1)
    words, large = Words(work), Large()
    large.load_state_dict(torch.load(work / "large.pt")["weights"])
    lessons = Lessons(work, open_plan(data, work), words, open_only)
    alone = torch.load(work / "lessons" / "alone")
    student = Student(
        torch.cat(
            [words.directions * BASE_WIDTH**0.5, (alone - alone.mean(0)) / alone.std()], dim=1
        )
    )
    student.network.heads.load_state_dict(large.heads.state_dict())
    run = Run(work / "small.pt", student, minutes, until)
    in_parallel(lambda share: _train(run, student, large.heads, lessons, share[0]))
    run.save()
    with torch.no_grad():
        table = student.eval().rows(torch.arange(len(alone)))
    torch.save({"weights": student.network.state_dict(), "table": table}, work / "small-folded.pt")


def _train(run: Run, student: Student, teacher: Heads, lessons: Lessons, worker: int) -> None:
    torch.manual_seed(hash((worker, run.start)))
    dense = [weights for weights in student.parameters() if weights is not student.own.weight]
    optimizers = (
        torch.optim.AdamW([{"params": dense, "peak": RATE}], weight_decay=0.05, fused=True),
        torch.optim.SparseAdam(
            [{"params": student.own.parameters(), "peak": OWN_ROWS_RATE}], eps=1e-5
        ),
    )
    while run.goes_on(*optimizers):
        batch = lessons.draw()
        run.learn(_loss(student, teacher, batch), len(batch.ids), saves=worker == 0)


def _loss(student: Student, teacher: Heads, batch: Batch) -> Tensor:
    with torch.no_grad():
        taught = teacher(batch.taught_states, batch.topics, batch.taught_match, batch.taught_real)
    unique, places = batch.ids.unique(return_inverse=True)
    states = student.network(functional.embedding(places, student.rows(unique)))
    verdict = student.network.heads(states, batch.topics, batch.match)
    loss = losses.against_teacher(verdict, taught) + LABELS_WEIGHT * losses.against_labels(
        verdict, batch.labels
    )
    if batch.same_text.any():
        # The teacher's states begin with that of the start mark, which the student is not given.
        wanted = batch.taught_states[batch.same_text, 1 : 1 + states.shape[1]]
        loss = (
            loss
            + STATES_WEIGHT
            * functional.mse_loss(states[batch.same_text], wanted)
            / wanted.square().mean()
        )
    return loss


if __name__ == "__main__":
    main()
