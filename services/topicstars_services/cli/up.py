"""`topicstars up`: every server and service on this machine."""

import os
import shlex
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Final, NoReturn, get_args

import click
from platformdirs import user_data_path

from topicstars.method import Effort

_STOP_SIGNALS: Final = (signal.SIGINT, signal.SIGTERM)
_CLIENT_SETTINGS: Final = (
    "TOPICSTARS_KAFKA",
    "TOPICSTARS_MONGO",
    "TOPICSTARS_PREFIX",
    "TOPICSTARS_DATABASE",
)
_FILE: Final = click.Path(exists=True, dir_okay=False, resolve_path=True)


@click.command()
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=user_data_path("topicstars"),
    envvar="TOPICSTARS_DATA_DIR",
    show_default=True,
    help="Where reviews, ratings and logs are kept.",
)
@click.option("--topics", type=_FILE, help="A YAML file of topics and their seed words.")
@click.option("--model", type=_FILE, help="A model from `topicstars train`, to start with.")
@click.option(
    "--effort", type=click.Choice(get_args(Effort)), help="Speed against accuracy, from now on."
)
@click.option(
    "--scale", multiple=True, metavar="STAGE=N", help="Run N workers of a stage. Repeatable."
)
def up(
    data_dir: Path,
    topics: str | None,
    model: str | None,
    effort: str | None,
    scale: tuple[str, ...],
) -> None:
    """Run Kafka, MongoDB and every service here, with no Docker."""
    from topicstars_services.local.servers import is_listening
    from topicstars_services.local.stack import running_stack
    from topicstars_services.local.supervisor import Supervisor
    from topicstars_services.web.settings import WebSettings

    workers = dict(map(_parse_scale, scale))
    _pass_to_trainer(topics, model, effort)
    web = WebSettings()
    for number in _STOP_SIGNALS:
        signal.signal(number, _interrupt_once)
    with suppress(KeyboardInterrupt), running_stack(data_dir, workers) as processes:
        supervisor = Supervisor(processes, report=click.echo)
        supervisor.watch(until=lambda: is_listening(web.web_port, web.web_host))
        click.echo(_welcome(data_dir, web.url))
        supervisor.watch()
    click.echo(f"Stopped. Your data is kept in {data_dir}")


def _parse_scale(value: str) -> tuple[str, int]:
    from topicstars_services.settings import KafkaSettings

    kafka = KafkaSettings()
    stage, _, count = value.partition("=")
    if stage not in kafka.topics.read_by or not count.isdecimal():
        stages = ", ".join(kafka.topics.read_by)
        raise click.ClickException(f"--scale takes STAGE=N, such as scorer=3; stages: {stages}")
    if not 1 <= int(count) <= kafka.partitions:
        raise click.ClickException(
            f"--scale: a stage can use from 1 to {kafka.partitions} workers, one for each partition"
        )
    return stage, int(count)


def _pass_to_trainer(topics: str | None, model: str | None, effort: str | None) -> None:
    """Reads the files here too, so that a mistake ends `up` and does not hide in a log."""
    from topicstars.model import Model
    from topicstars.seeds import load_seeds
    from topicstars_services.versions.settings import TrainerSettings

    if topics and model:
        raise click.ClickException("give --topics or --model, not both: a model has its topics")
    if topics or model:
        os.environ.update(TOPICSTARS_TOPICS=topics or "", TOPICSTARS_MODEL=model or "")
    if effort:
        os.environ["TOPICSTARS_EFFORT"] = effort
    settings = TrainerSettings()
    if settings.topics:
        load_seeds(settings.topics)
    if settings.model:
        Model.load(settings.model)


def _interrupt_once(_number: int, _frame: FrameType | None) -> NoReturn:
    # Stopping has its own deadlines, and a second Ctrl-C must not cut it short.
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _welcome(data_dir: Path, dashboard: str) -> str:
    from topicstars_services.settings import KafkaSettings

    kafka = KafkaSettings()
    program = "topicstars" if shutil.which("topicstars") else shlex.quote(sys.argv[0])
    exports = "".join(
        f"  export {name}={shlex.quote(os.environ[name])}\n"
        for name in _CLIENT_SETTINGS
        if name in os.environ
    )
    return f"""topicstars is up. Ctrl-C stops it.

  Dashboard  {dashboard}
  Kafka      {kafka.kafka}: publish to {kafka.topics.raw}, subscribe to {kafka.topics.rated}
  Logs       {data_dir / "logs"}

In another terminal:

{exports}  {program} publish reviews.csv
  {program} subscribe --from-beginning
  {program} status
"""
