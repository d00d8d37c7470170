"""The scorer: gives each passage its sentiment."""

from topicstars import stages
from topicstars_services.settings import KafkaSettings
from topicstars_services.stream.stamped import run_stamped_stage


def run() -> None:
    run_stamped_stage("scorer", stages.score, KafkaSettings().topics.scored)
