"""`topicstars corrections`"""

from pathlib import Path

import click

from topicstars.options import MOST_TO_CHECK, USUAL_TO_CHECK
from topicstars_services.cli.options import ALL_CHECKED, EXISTING_FILE, NEW_FILE
from topicstars_services.cli.outputs import check_outputs
from topicstars_services.cli.project_option import ProjectGroup, project_option


@click.group(cls=ProjectGroup)
@project_option()
def corrections() -> None:
    """Check and correct the stream's ratings in a spreadsheet."""


@corrections.command("export")
@click.option("--out", required=True, type=NEW_FILE, help="An .xlsx or .csv file.")
@click.option(
    "--count",
    type=click.IntRange(1, MOST_TO_CHECK),
    metavar="N",
    default=USUAL_TO_CHECK,
    show_default=True,
    help="How many reviews.",
)
def export_sheet(out: Path, count: int) -> None:
    """Write the reviews that would teach most as a sheet, to be checked."""
    from topicstars.files.write.sheet import check_sheet_name
    from topicstars_services.cli import correcting

    check_sheet_name(out)
    check_outputs(out, inputs=())
    correcting.export_sheet(out, count)


@corrections.command("import")
@click.argument("sheet", type=EXISTING_FILE)
@ALL_CHECKED
def import_sheet(sheet: Path, all_checked: bool) -> None:
    """Store the corrections in SHEET."""
    from topicstars_services.cli import correcting

    correcting.store_sheet(sheet, all_checked)


@corrections.command("list")
def list_corrections() -> None:
    """Print the corrections as JSON Lines, newest first."""
    from topicstars_services.cli import correcting

    correcting.print_corrections()


@corrections.command()
@click.argument("review_ids", metavar="REVIEW_ID...", nargs=-1, required=True)
def undo(review_ids: tuple[str, ...]) -> None:
    """Give reviews the model's ratings again."""
    from topicstars_services.cli import correcting

    correcting.undo(review_ids)
