"""The Topics page: the active model's topics and subtopics, and their history."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from topicstars_services.web import api
from topicstars_services.web.dependencies import TheBackend, TheCorpus
from topicstars_services.web.mistakes import FormPage
from topicstars_services.web.pages import page

router = APIRouter(include_in_schema=False, route_class=FormPage)


@router.get("/topics")
async def topics(backend: TheBackend, corpus: TheCorpus) -> HTMLResponse:
    catalogue = corpus.catalogue
    return page(
        "topics",
        catalogue=catalogue,
        topics={topic.id: topic for topic in catalogue.topics},
        entries=await api.topics(corpus),
        lacks_ratings=await backend.lacks_ratings(),
        versions=await api.model_history(backend),
    )
