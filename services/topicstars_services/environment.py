"""The settings that a worker runs under, read once and passed in from there."""

from dataclasses import dataclass, field

from topicstars_services.settings import KafkaSettings, MonitoringSettings, StageSettings
from topicstars_services.store.settings import MongoSettings


@dataclass(frozen=True)
class Environment:
    """Reads each group that is not given from its variables. Raises InvalidSettings."""

    kafka: KafkaSettings = field(default_factory=KafkaSettings)
    mongo: MongoSettings = field(default_factory=MongoSettings)
    stage: StageSettings = field(default_factory=StageSettings)
    monitoring: MonitoringSettings = field(default_factory=MonitoringSettings)
