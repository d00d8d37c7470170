"""The Topics page: the active model's topics and subtopics, and their history."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from topicstars.analytics.filters import Filter
from topicstars_services.web import api
from topicstars_services.web.dependencies import TheBackend, TheCorpus
from topicstars_services.web.mistakes import FormPage
from topicstars_services.web.pages import filtered_page

router = APIRouter(include_in_schema=False, route_class=FormPage)


@router.get("/topics")
async def topics(
    backend: TheBackend, corpus: TheCorpus, wanted: Annotated[Filter, Query()]
) -> HTMLResponse:
    catalogue = corpus.catalogue
    return await filtered_page(
        "topics",
        corpus,
        wanted,
        topics={topic.id: topic for topic in catalogue.topics},
        entries=await api.topics(corpus, wanted),
        lacks_ratings=await backend.lacks_ratings(),
        versions=await api.model_history(backend),
    )
