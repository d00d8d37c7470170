"""The dashboard's pages: the API's answers, put through templates."""

from typing import Annotated, Final

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse

from topicstars_services.web import api
from topicstars_services.web.dependencies import TheBackend, TheCorpus
from topicstars_services.web.figures.profiles import PeriodChoice
from topicstars_services.web.figures.ranking import ItemQuery
from topicstars_services.web.mistakes import FormPage, page_mistakes
from topicstars_services.web.rendering import Links, templates
from topicstars_services.web.search import ReviewQuery

_TEMPLATES: Final = templates(Links())
_TEMPLATES.globals["mistakes"] = page_mistakes

router = APIRouter(include_in_schema=False, route_class=FormPage)


def compile_templates() -> None:
    """Otherwise each page's first visitor waits for it."""
    for name in _TEMPLATES.list_templates():
        _TEMPLATES.get_template(name)


def page(name: str, **context: object) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(f"pages/{name}.html").render(context))


@router.get("/")
async def overview(
    backend: TheBackend, corpus: TheCorpus, choice: Annotated[PeriodChoice, Query()]
) -> HTMLResponse:
    figures = await api.overview(corpus, choice)
    if figures.coverage.reviews and figures.model_version:
        return page("overview", overview=figures)
    return page("empty", overview=figures, trainer=await api.trainer(backend))


@router.get("/items")
async def items(corpus: TheCorpus, query: Annotated[ItemQuery, Query()]) -> HTMLResponse:
    found = await api.items(corpus, query)
    return page("items", found=found, query=query, catalogue=corpus.catalogue)


@router.get("/item")
async def item(corpus: TheCorpus, choice: Annotated[api.ItemChoice, Query()]) -> HTMLResponse:
    return page("item", profile=await api.item(corpus, choice))


@router.get("/reviews")
async def reviews(
    backend: TheBackend, corpus: TheCorpus, query: Annotated[ReviewQuery, Query()]
) -> HTMLResponse:
    found = await api.reviews(backend, corpus, query)
    return page("reviews", found=found, query=query, catalogue=corpus.catalogue)


@router.get("/docs")
async def docs(request: Request) -> HTMLResponse:
    return page("docs", schema=request.app.openapi())
