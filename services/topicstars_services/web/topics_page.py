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
    entries, versions = await api.topics(corpus), await api.models(backend, corpus)
    names = {topic.id: topic.name for topic in corpus.catalogue.topics}
    return page("topics", entries=entries, versions=versions, names=names)
