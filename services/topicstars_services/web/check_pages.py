"""The pages on which a person corrects ratings: a review's own, and Check."""

from typing import Annotated, Final

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from topicstars.analytics.catalogue import Catalogue
from topicstars.corrected import uncorrected
from topicstars.errors import NotFound
from topicstars_services.versions.accuracy import USUAL_VERSIONS
from topicstars_services.web.corrections import Next
from topicstars_services.web.dependencies import TheBackend, TheCorpus
from topicstars_services.web.mistakes import FormPage
from topicstars_services.web.pages import page

_RECENT: Final = 8

router = APIRouter(include_in_schema=False, route_class=FormPage)


@router.get("/review")
async def review(
    backend: TheBackend, corpus: TheCorpus, review_id: Annotated[str, Query(alias="id")]
) -> HTMLResponse:
    stored, catalogue = await backend.corrections.read(review_id), corpus.catalogue
    if stored.event is None:
        raise NotFound(f"The review {review_id!r} is still waiting to be rated.")
    return page(
        "review",
        review=catalogue.present(stored.event),
        original=catalogue.present(uncorrected(stored.event)),
        stored=stored,
        catalogue=catalogue,
    )


@router.get("/check")
async def check(backend: TheBackend) -> HTMLResponse:
    return page("check", has_model=await backend.registry.active() is not None)


@router.get("/check/next")
async def next_review(backend: TheBackend, wanted: Annotated[Next, Query()]) -> HTMLResponse:
    found = await backend.queue.next(1, wanted.skip)
    catalogue = Catalogue.of(await backend.queue.active_model.get())
    return page("check-next", review=found[0] if found else None, catalogue=catalogue)


@router.get("/check/results")
async def results(backend: TheBackend) -> HTMLResponse:
    return page(
        "check-results",
        versions=await backend.examiner.latest(USUAL_VERSIONS),
        total=await backend.corrections.count(),
        recent=await backend.corrections.page(0, _RECENT),
    )
