"""One pass over a file, from its reviews to the output and the spool that figures are made from."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from topicstars.analytics.spool import Spool
from topicstars.corrected import Corrector
from topicstars.corrections import Correction
from topicstars.files.parallel import rate_batches
from topicstars.files.read.reader import ReviewFile
from topicstars.files.write.layout import Layout
from topicstars.files.write.writers import writing
from topicstars.model import Model
from topicstars_services.cli.progress import Steps


def rate_file(
    file: ReviewFile,
    model: Model,
    corrections: Sequence[Correction],
    out: Path,
    spool: Spool,
    processes: int,
    steps: Steps,
) -> None:
    """Every row gets an event, while the figures count a review once, as last edited."""
    steps.start("Rating", len(file))
    with ExitStack() as stack:
        write = stack.enter_context(writing(out, Layout(model.reported_names, file.metadata_names)))
        correct = Corrector(corrections, model.topics)
        for batch in stack.enter_context(closing(rate_batches(file.reviews(), model, processes))):
            events = list(map(correct, batch))
            for event in events:
                write(event)
            spool.add(e for e in events if file.is_latest(e["review_id"], e["sequence"]))
            steps.advance(len(events))
