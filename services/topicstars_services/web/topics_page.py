"""The Topics page: the active model's topics and subtopics, and their history."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from topicstars_services.web import api
from topicstars_services.web.dependencies import TheBackend, TheCorpus
from topicstars_services.web.mistakes import FormPage
from topicstars_services.web.pages import filtered_page
from topicstars_services.web.topics import SubtopicQuery

router = APIRouter(include_in_schema=False, route_class=FormPage)


@router.get("/topics")
async def topics(
    backend: TheBackend, corpus: TheCorpus, query: Annotated[SubtopicQuery, Query()]
) -> HTMLResponse:
    catalogue = corpus.catalogue
    return await filtered_page(
        "topics",
        corpus,
        query,
        topics={topic.id: topic for topic in catalogue.topics},
        entries=await api.topics(corpus, query),
        subtopics={subtopic.id: subtopic for subtopic in catalogue.subtopics},
        found=await api.subtopics(corpus, query),
        lacks_ratings=await backend.lacks_ratings(),
        versions=await api.model_history(backend),
    )
