"""`topicstars train`"""

from pathlib import Path

import click

from topicstars.files.read.source import Source
from topicstars_services.cli.inputs import input_options, read_input
from topicstars_services.cli.options import NEW_FILE
from topicstars_services.cli.outputs import check_outputs
from topicstars_services.cli.recipe import Recipe, recipe_options


@click.command()
@click.option("--out", required=True, type=NEW_FILE, help="The model file to write.")
@recipe_options
@input_options
def train(source: Source, recipe: Recipe, out: Path) -> None:
    """Train a model on the reviews in INPUT, a file or - for standard input."""
    from topicstars.analytics.catalogue import Catalogue
    from topicstars.analytics.figures.sides import Question
    from topicstars.analytics.spool import Spool
    from topicstars.files.parallel import processes_for, rate_batches
    from topicstars.training.sampling import sample_reviews
    from topicstars_services.cli.progress import showing_steps
    from topicstars_services.cli.sheets import print_accuracy
    from topicstars_services.cli.summary import Summary

    check_outputs(out, inputs=(source.path, *recipe.files))
    with read_input(source) as file, showing_steps() as steps:
        corrections = recipe.corrections(file)
        model = recipe.train(file, corrections, steps.start)
        model.save(out)
        sample = sample_reviews(file.latest_reviews(), recipe.options.sample_size)
        # The figures are a preview, for which the large network would take longer than training.
        quick = model.with_effort("fast")
        steps.start("Rating the training sample at fast effort", len(sample))
        with Spool(Catalogue.of(quick)) as spool:
            for events in rate_batches(sample, quick, processes_for(len(sample), quick)):
                spool.add(events)
                steps.advance(len(events))
            summary = spool.corpus().answer(Summary.of, model, Question())
    summary.print()
    print_accuracy(model, corrections)
    click.echo(f"Wrote model {model.version} to {out}")
