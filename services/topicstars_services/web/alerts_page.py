"""The Alerts page, and its API call."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from topicstars.analytics.alerts.listing import AlertList, AlertQuery, list_alerts
from topicstars_services.store.alerts import AlerterStatus, AlertStore
from topicstars_services.web.dependencies import TheBackend, TheCorpus
from topicstars_services.web.mistakes import FormPage
from topicstars_services.web.pages import filtered_page

calls = APIRouter(prefix="/api")
router = APIRouter(include_in_schema=False, route_class=FormPage)


@calls.get("/alerts")
async def alerts(
    backend: TheBackend, corpus: TheCorpus, query: Annotated[AlertQuery, Query()]
) -> AlertList:
    """The alerts that touch the period and have a review in the filter, firing ones first."""
    return await corpus.ask(list_alerts, await AlertStore(backend.database).alerts(), query)


@calls.get("/alerter")
async def alerter(backend: TheBackend) -> AlerterStatus:
    """When the alerter last checked, what it waits for, and what it has yet to deliver."""
    return await AlertStore(backend.database).status()


@router.get("/alerts")
async def alerts_page(
    backend: TheBackend, corpus: TheCorpus, query: Annotated[AlertQuery, Query()]
) -> HTMLResponse:
    found, status = await alerts(backend, corpus, query), await alerter(backend)
    return await filtered_page("alerts", corpus, query, found=found, alerter=status)
