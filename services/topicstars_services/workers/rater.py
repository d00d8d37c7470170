"""The rater: turns scored passages into stars per topic, for subscribers."""

from topicstars import stages
from topicstars_services.settings import KafkaSettings
from topicstars_services.stream.stamped import run_stamped_stage


def run() -> None:
    run_stamped_stage("rater", stages.rate, KafkaSettings().topics.rated)
