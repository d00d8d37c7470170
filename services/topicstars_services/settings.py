"""Settings, read from `TOPICSTARS_*` variables."""

import re
from pathlib import Path
from typing import Any, Final, Literal, NamedTuple, Self

from platformdirs import user_cache_path
from pydantic import Field, FilePath, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from topicstars.errors import TopicstarsError

ENV_PREFIX: Final = "TOPICSTARS_"
_ADDRESS: Final = r"[^\s,/]+:\d{1,5}"


class InvalidSettings(TopicstarsError):
    pass


class Settings(BaseSettings):
    """The base of every group of settings. Raises InvalidSettings, naming the variable."""

    model_config = SettingsConfigDict(env_prefix=ENV_PREFIX, env_ignore_empty=True, frozen=True)

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            fault = error.errors()[0]
            variable = f"{ENV_PREFIX}{fault['loc'][0]}: ".upper() if fault["loc"] else ""
            raise InvalidSettings(variable + fault["msg"].removeprefix("Value error, ")) from None


class TopicNames(NamedTuple):
    raw: str = "reviews.raw"
    cleaned: str = "reviews.cleaned"
    tagged: str = "reviews.tagged"
    scored: str = "reviews.scored"
    rated: str = "reviews.rated"
    dead: str = "reviews.dead"
    alerts: str = "reviews.alerts"
    models: str = "models"
    erasures: str = "erasures"
    corrections: str = "corrections"
    replays: str = "replays"

    @property
    def inner(self) -> tuple[str, ...]:
        """The topics between stages, whose messages hold several reviews."""
        return self.cleaned, self.tagged, self.scored

    @property
    def read_by(self) -> dict[str, tuple[str, ...]]:
        """Each stage, with the topics that its consumer group reads."""
        return {
            "cleaner": (self.raw,),
            "tagger": (self.cleaned,),
            "scorer": (self.tagged,),
            "rater": (self.scored,),
            "archiver": (self.cleaned, self.rated),
        }


class KafkaSettings(Settings):
    kafka: str = Field(
        "127.0.0.1:9092", description="Kafka's bootstrap servers: `host:port`, with commas between."
    )
    prefix: str = Field(
        "",
        pattern=r"^[a-zA-Z0-9._-]*$",
        max_length=200,
        description="Put before every topic and group name, such as `staging.`.",
    )
    partitions: int = Field(
        12, ge=1, description="Partitions of each review topic: the most workers a stage can use."
    )
    replication: int | None = Field(
        None, ge=1, description="Replicas of each topic. By default 3, or as many as the brokers."
    )
    retention_days: float = Field(7, gt=0, description="How long the review topics keep a message.")
    dead_retention_days: float = Field(14, gt=0, description="How long a dead letter is kept.")
    kafka_tls: bool = Field(False, description="Use TLS. Naming a certificate file implies it.")
    kafka_ca_file: FilePath | None = Field(
        None,
        description="The authority that signed the brokers' certificates, if not the system's.",
    )
    kafka_cert_file: FilePath | None = Field(None, description="A client certificate, in PEM.")
    kafka_key_file: FilePath | None = Field(None, description="That certificate's private key.")
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] | None = Field(
        None, description="Log in with SASL: `PLAIN`, `SCRAM-SHA-256` or `SCRAM-SHA-512`."
    )
    kafka_username: str | None = Field(None, description="The SASL user.")
    kafka_password: SecretStr | None = Field(None, description="The SASL password.")

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if not all(re.fullmatch(_ADDRESS, server) for server in self.servers):
            raise ValueError("TOPICSTARS_KAFKA: should be host:port, such as 127.0.0.1:9092")
        login = (self.kafka_sasl_mechanism, self.kafka_username, self.kafka_password)
        if any(login) and not all(login):
            raise ValueError(
                "SASL needs all of TOPICSTARS_KAFKA_SASL_MECHANISM, TOPICSTARS_KAFKA_USERNAME "
                "and TOPICSTARS_KAFKA_PASSWORD"
            )
        return self

    @property
    def servers(self) -> list[str]:
        return [server.strip() for server in self.kafka.split(",")]

    @property
    def topics(self) -> TopicNames:
        return TopicNames(*(self.prefix + name for name in TopicNames()))

    @property
    def replay_group(self) -> str:
        """Its commits mark the dead letters that have been replayed."""
        return self.group("replay")

    def group(self, name: str) -> str:
        return f"{self.prefix}topicstars.{name}"


class MonitoringSettings(Settings):
    metrics_host: str = Field("127.0.0.1", description="Where metrics and health checks listen.")
    metrics_port: int = Field(
        9400,
        ge=0,
        le=65_000,
        description="A worker takes the first free port from this one up; with 0, any free port.",
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        "info", description="`debug`, `info`, `warning` or `error`."
    )


class StageSettings(Settings):
    session_seconds: float = Field(
        15, ge=1, le=60, description="How long a killed worker's partitions wait for another."
    )
    shutdown_seconds: float = Field(
        20, gt=0, description="How long a worker may take to finish its batch after SIGTERM."
    )
    stall_seconds: float = Field(
        120, gt=0, description="Liveness fails when a partition lags this long with no commit."
    )
    model_cache: Path = Field(
        default_factory=lambda: user_cache_path("topicstars") / "models",
        description="Where workers keep models and figures; by default, the user's cache folder.",
    )
