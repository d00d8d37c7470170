"""The rater: turns scored passages into stars per topic, for subscribers."""

from functools import partial

from topicstars import stages
from topicstars_services.environment import Environment
from topicstars_services.stream.runner import run_stage
from topicstars_services.stream.steps import open_stamped


def run(environment: Environment) -> None:
    target = environment.kafka.topics.rated
    run_stage("rater", partial(open_stamped, stages.rate, target), environment)
