"""The API's calls for corrections and accuracy. The docstrings are its reference."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Final, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field, StrictInt, StringConstraints

from topicstars.analytics.forms import Form, Paged
from topicstars.events import Rated
from topicstars.files.read.upload import check_upload
from topicstars.intake import MAX_TEXT_CHARACTERS
from topicstars.options import MOST_TO_CHECK, USUAL_TO_CHECK
from topicstars.training.lots import is_in_lot
from topicstars_services.store.corrections import CorrectionEntry
from topicstars_services.versions.accuracy import USUAL_VERSIONS, VersionAccuracy
from topicstars_services.versions.checking import Imported, import_sheet
from topicstars_services.web.dependencies import TheBackend

_MEDIA_TYPES: Final = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
}

Id = Annotated[str, StringConstraints(min_length=1, max_length=512)]

router = APIRouter(prefix="/api")


class Posted(BaseModel):
    model_config = ConfigDict(extra="forbid")

    review_id: Id | StrictInt
    ratings: dict[Id, Annotated[StrictInt, Field(ge=1, le=5)] | None] = Field(
        {}, description="Topic ids with their stars. Null takes a rating away."
    )
    confirm: bool = Field(False, description="All else is right: the other ratings, and no more.")
    text: str | None = Field(
        None, max_length=MAX_TEXT_CHARACTERS, description="If the review now reads otherwise: 409."
    )
    offered: bool = Field(
        False, description="It came from /api/check. Only such a review can measure accuracy."
    )


class Next(Form):
    count: int = Field(1, ge=1, le=MOST_TO_CHECK)
    skip: list[str] = Field([], max_length=200, description="Ids of reviews to pass over.")


class SheetChoice(Form):
    count: int = Field(USUAL_TO_CHECK, ge=1, le=MOST_TO_CHECK)
    format: Literal["xlsx", "csv"] = "xlsx"


class VersionChoice(Form):
    count: int = Field(USUAL_VERSIONS, ge=0, le=50, description="The newest, and the active one.")
    version: str | None = Field(None, description="This version alone.")


@dataclass(frozen=True, slots=True)
class CorrectionList:
    total: int
    corrections: list[CorrectionEntry]


@router.post("/corrections")
async def correct(backend: TheBackend, posted: Posted) -> CorrectionEntry:
    """Changes, adds or takes away some of a review's ratings, or confirms them.

    It adds to earlier corrections. Once it is answered, subscribers will get it, even if Kafka is
    down now.
    """
    review_id = str(posted.review_id)
    stored = await backend.corrections.correct(
        review_id,
        posted.ratings,
        confirm=posted.confirm,
        text=posted.text,
        random=posted.offered and is_in_lot(review_id),
    )
    return stored.entry()


@router.delete("/corrections")
async def undo(backend: TheBackend, review_id: Id) -> CorrectionEntry:
    """Undoes all of a review's corrections, which gives it the model's ratings again."""
    return (await backend.corrections.undo(review_id)).entry()


@router.get("/corrections")
async def corrections(backend: TheBackend, query: Annotated[Paged, Query()]) -> CorrectionList:
    """The corrections that stand, newest first."""
    found = await backend.corrections.page(query.start, query.per_page)
    return CorrectionList(await backend.corrections.count(), [stored.entry() for stored in found])


@router.get("/check")
async def to_check(backend: TheBackend, wanted: Annotated[Next, Query()]) -> list[Rated]:
    """The next reviews to check, as the active model rates them. Post each with `offered`."""
    return await backend.queue.next(wanted.count, wanted.skip)


@router.get("/corrections/sheet", response_class=Response)
async def export_sheet(backend: TheBackend, choice: Annotated[SheetChoice, Query()]) -> Response:
    """The next reviews to check, as a spreadsheet."""
    with TemporaryDirectory(prefix="topicstars-") as folder:
        path = Path(folder, f"to-check.{choice.format}")
        await backend.queue.export(path, choice.count)
        headers = {"Content-Disposition": f'attachment; filename="{path.name}"'}
        content = await asyncio.to_thread(path.read_bytes)
        return Response(content, media_type=_MEDIA_TYPES[choice.format], headers=headers)


@router.post("/corrections/sheet")
async def upload_sheet(
    backend: TheBackend, request: Request, all_checked: bool = False
) -> Imported:
    """Stores the corrections in the body, an .xlsx or CSV file. If a row is at fault, none is.

    With `all_checked`, a row that is not marked either way counts as checked.
    """
    with TemporaryDirectory(prefix="topicstars-") as folder:
        path = Path(folder, "The sheet")
        await asyncio.to_thread(path.write_bytes, await request.body())
        await asyncio.to_thread(check_upload, path)
        return await import_sheet(backend.database, path, all_checked=all_checked)


@router.get("/accuracy")
async def accuracy(
    backend: TheBackend, choice: Annotated[VersionChoice, Query()]
) -> list[VersionAccuracy]:
    """Versions' accuracy, with 95% intervals, on the checked reviews that were drawn by lot."""
    if choice.version:
        return await backend.examiner.measure([choice.version])
    return await backend.examiner.latest(choice.count)
