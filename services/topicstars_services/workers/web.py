"""The web service: the dashboard and its JSON API."""

from topicstars_services.environment import Environment
from topicstars_services.web.server import serve
from topicstars_services.web.settings import WebSettings


def run(environment: Environment) -> None:
    serve(WebSettings(), environment)
