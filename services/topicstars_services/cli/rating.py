"""One pass over a file, from its reviews to the output, the report and the closing table."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from topicstars.corrections import Correction, Corrector
from topicstars.files.parallel import rate_batches
from topicstars.files.read.reader import ReviewFile
from topicstars.files.write.layout import Layout
from topicstars.files.write.writers import writing
from topicstars.model import Model
from topicstars_services.cli.progress import Steps
from topicstars_services.cli.summary import Summary
from topicstars_services.web.report import Report


def rate_file(
    file: ReviewFile,
    model: Model,
    corrections: Sequence[Correction],
    out: Path,
    report: Path | None,
    processes: int,
    steps: Steps,
) -> Summary:
    """Every row gets an event, while the figures count a review once, as last edited."""
    steps.start("Rating", len(file))
    summary = Summary(model)
    topics = {topic: model.names[topic] for topic in model.reported_as.values()}
    with ExitStack() as stack:
        write = stack.enter_context(writing(out, Layout(topics, file.metadata_names)))
        page = stack.enter_context(Report(model, file.name)) if report else None
        correct = Corrector(corrections, model.topics)
        for batch in stack.enter_context(closing(rate_batches(file.reviews(), model, processes))):
            events = list(map(correct, batch))
            for event in events:
                write(event)
            latest = [e for e in events if file.is_latest(e["review_id"], e["sequence"])]
            summary.add(latest)
            if page:
                page.add(latest)
            steps.advance(len(events))
        if page and report:
            steps.start("Writing the report")
            page.write(report)
    return summary
