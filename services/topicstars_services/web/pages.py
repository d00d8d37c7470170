"""The dashboard's pages: the API's answers, put through templates."""

from typing import Annotated, Final

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse

from topicstars.analytics.corpus import Corpus
from topicstars.analytics.facets import facets
from topicstars.analytics.figures.ranking import ItemQuery
from topicstars.analytics.figures.sides import Question
from topicstars.analytics.filters import Filter
from topicstars.analytics.listing import ReviewQuery
from topicstars_services.web import api
from topicstars_services.web.dependencies import TheBackend, TheCorpus
from topicstars_services.web.mistakes import FormPage, page_mistakes
from topicstars_services.web.rendering import Links, keeping, templates

_TEMPLATES: Final = templates(Links())
_TEMPLATES.globals["mistakes"] = page_mistakes

router = APIRouter(include_in_schema=False, route_class=FormPage)


def compile_templates() -> None:
    """Otherwise each page's first visitor waits for it."""
    for name in _TEMPLATES.list_templates():
        _TEMPLATES.get_template(name)


def page(name: str, **context: object) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(f"pages/{name}.html").render(context))


async def filtered_page(
    name: str, corpus: Corpus, query: Filter, **context: object
) -> HTMLResponse:
    """Render a page with the filter's form, and with links that keep the filter."""
    offered = await corpus.ask(facets)
    with keeping(query):
        return page(name, query=query, facets=offered, catalogue=corpus.catalogue, **context)


@router.get("/")
async def overview(
    backend: TheBackend, corpus: TheCorpus, question: Annotated[Question, Query()]
) -> HTMLResponse:
    figures = await api.overview(corpus, question)
    if figures.model_version and (figures.coverage.reviews or question.parameters(Filter)):
        return await filtered_page("overview", corpus, question, overview=figures)
    return page("empty", overview=figures, trainer=await api.trainer(backend))


@router.get("/items")
async def items(corpus: TheCorpus, query: Annotated[ItemQuery, Query()]) -> HTMLResponse:
    return await filtered_page("items", corpus, query, found=await api.items(corpus, query))


@router.get("/item")
async def item(corpus: TheCorpus, question: Annotated[api.ItemQuestion, Query()]) -> HTMLResponse:
    question = question.model_copy(update={"item": None})
    return await filtered_page("item", corpus, question, profile=await api.item(corpus, question))


@router.get("/reviews")
async def reviews(corpus: TheCorpus, query: Annotated[ReviewQuery, Query()]) -> HTMLResponse:
    return await filtered_page("reviews", corpus, query, found=await api.reviews(corpus, query))


@router.get("/docs")
async def docs(request: Request) -> HTMLResponse:
    return page("docs", schema=request.app.openapi())
