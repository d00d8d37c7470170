"""What FastAPI hands to the API's calls and to the pages."""

from typing import Annotated

from fastapi import Depends, Request

from topicstars.analytics.corpus import Corpus
from topicstars_services.web.backend import Backend
from topicstars_services.web.backends import Backends
from topicstars_services.web.visit import VISIT


def backends_of(request: Request) -> Backends:
    backends: Backends = request.app.state.backends
    return backends


async def backend_of(request: Request) -> Backend:
    return await backends_of(request).of(VISIT.get().project)


TheBackend = Annotated[Backend, Depends(backend_of)]


async def _corpus(backend: TheBackend) -> Corpus:
    return await backend.follower.corpus()


TheCorpus = Annotated[Corpus, Depends(_corpus)]
