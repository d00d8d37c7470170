"""`topicstars rate`"""

import signal
from pathlib import Path
from typing import TYPE_CHECKING, Final, get_args

import click

from topicstars.analytics.alerts.event import Sensitivity
from topicstars.files.read.source import Source
from topicstars_services.cli.alerts import check_alerts_name, print_alerts, write_alerts
from topicstars_services.cli.inputs import input_options, read_input
from topicstars_services.cli.options import EXISTING_FILE, NEW_FILE, setting, was_set, was_typed
from topicstars_services.cli.outputs import check_outputs
from topicstars_services.cli.question import check_fields, question_options
from topicstars_services.cli.recipe import Recipe, recipe_options

if TYPE_CHECKING:
    from topicstars.analytics.figures.sides import Question
    from topicstars.model import Model

_OUTPUTS: Final = (".jsonl", ".ndjson", ".csv", ".xlsx", ".parquet", ".jsonl.gz", ".csv.gz")


@click.command()
@click.option("--out", required=True, type=NEW_FILE, help="A .jsonl, .csv, .xlsx or .parquet file.")
@click.option("--report", type=NEW_FILE, help="An HTML page of the results to write too.")
@click.option("--to-check", type=NEW_FILE, help="An .xlsx or .csv sheet of reviews to check.")
@click.option("--alerts", type=NEW_FILE, help="A .jsonl file of the alerts that would have fired.")
@setting(
    "--alert-sensitivity",
    type=click.Choice(get_args(Sensitivity)),
    default="normal",
    help="Higher gives earlier and more alerts.",
)
@setting("--model", type=EXISTING_FILE, help="Rate with this model, and do not train.")
@recipe_options
@setting("--jobs", type=click.IntRange(1), metavar="N", help="Processes; by default, one a core.")
@input_options
@question_options
def rate(
    source: Source,
    recipe: Recipe,
    question: "Question",
    out: Path,
    report: Path | None,
    to_check: Path | None,
    alerts: Path | None,
    alert_sensitivity: Sensitivity,
    model: Path | None,
    jobs: int | None,
) -> None:
    """Rate the reviews in INPUT, a file or - for standard input, by topic.

    Without --model, it first trains on INPUT, and saves that model beside the output.
    """
    from topicstars.analytics.alerts.replaying import replay
    from topicstars.analytics.catalogue import Catalogue
    from topicstars.analytics.spool import Spool
    from topicstars.files.parallel import processes_for
    from topicstars.files.write.sheet import check_sheet_name
    from topicstars.files.write.writers import check_capacity
    from topicstars_services.cli.progress import showing_steps
    from topicstars_services.cli.rating import rate_file
    from topicstars_services.cli.sheets import print_accuracy, write_to_check
    from topicstars_services.cli.summary import Summary
    from topicstars_services.web.report import write_report

    if not out.name.lower().endswith(_OUTPUTS):
        raise click.ClickException(f"{out}: the name must end in .jsonl, .csv, .xlsx or .parquet")
    if to_check:
        check_sheet_name(to_check)
    if alerts:
        check_alerts_name(alerts)
    given = _given_model(model, recipe)
    saved = None if given else out.with_name(out.name.removesuffix(".gz")).with_suffix(".model")
    outputs = out, report, alerts, to_check, saved
    check_outputs(*outputs, inputs=(source.path, model, *recipe.files))
    # So that a stopped run clears its drafts away, as an interrupted one does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with read_input(source) as file, showing_steps() as steps:
        check_capacity(out, len(file), file.metadata_names)
        check_fields(question, file.metadata_names)
        corrections = recipe.corrections(file, given)
        used = given or recipe.train(file, corrections, steps.start)
        processes = jobs or processes_for(len(file), used)
        with Spool(Catalogue.of(used)) as spool:
            rate_file(file, used, corrections, out, spool, processes, steps)
            if saved:
                used.save(saved)
            with spool.corpus().view() as view:
                summary = Summary.of(view, used, question)
                fired = replay(view, alert_sensitivity) if alerts or report else []
                if alerts:
                    write_alerts(alerts, fired)
                if report:
                    steps.start("Writing the report")
                    write_report(view, question, summary.figures, fired, file.name, report)
        if to_check:
            steps.start("Choosing reviews to check")
            write_to_check(to_check, file, used, corrections)
    summary.print()
    print_accuracy(used, corrections)
    if alerts:
        print_alerts(fired, is_dated=summary.figures.coverage.dates is not None)
    click.echo(f"Wrote {', '.join(str(path) for path in outputs if path)}")


def _given_model(path: Path | None, recipe: Recipe) -> "Model | None":
    from topicstars.model import Model

    if was_typed("topics") and was_typed("model"):
        raise click.ClickException("give --topics or --model, not both: a model has its topics")
    if path is None or was_typed("topics"):
        return None
    model = Model.load(path)
    if was_typed("method") and recipe.options.method != model.method:
        raise click.ClickException(f"{path} was trained with --method {model.method}")
    if was_set("effort"):
        model = model.with_effort(recipe.options.effort)
    return recipe.grouped(model)
