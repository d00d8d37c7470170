"""The scorer: gives each passage its sentiment."""

from functools import partial

from topicstars import stages
from topicstars_services.environment import Environment
from topicstars_services.stream.runner import run_stage
from topicstars_services.stream.steps import open_stamped


def run(environment: Environment) -> None:
    target = environment.kafka.topics.scored
    run_stage("scorer", partial(open_stamped, stages.score, target), environment)
