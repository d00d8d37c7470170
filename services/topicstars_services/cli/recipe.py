"""The options that say what model to train, which `rate` and `train` share."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, get_args

import click

from topicstars.options import (
    Option,
    Progress,
    Seeds,
    TrainingOptions,
    Words,
    split_words,
    training_options,
)
from topicstars_services.cli.options import (
    ALL_CHECKED,
    EXISTING_FILE,
    Command,
    setting,
    was_typed,
    with_parameters,
)

if TYPE_CHECKING:
    from topicstars.corrections import Correction
    from topicstars.files.read.reader import ReviewFile
    from topicstars.model import Model


_PAPER_ONLY: Final = [name for name, *_, option in training_options() if option.is_paper_only]


@dataclass(frozen=True)
class Recipe:
    seeds: Seeds | None
    options: TrainingOptions
    themes: dict[str, list[str]]
    sheets: tuple[Path, ...]
    all_checked: bool
    files: list[Path]
    """All that the options name."""

    def corrections(self, file: "ReviewFile", model: "Model | None" = None) -> list["Correction"]:
        """Read the sheets, under the topics of `model`, or else of the one to be trained."""
        from topicstars.topic import given_topic
        from topicstars_services.cli.sheets import read_corrections

        topics = model.topics if model else [given_topic(t, ()) for t in self.seeds or ()]
        discovers = not model and (self.options.discover or not self.seeds)
        return read_corrections(
            self.sheets, file, topics, all_checked=self.all_checked, more_topics=discovers
        )

    def train(
        self, file: "ReviewFile", corrections: Sequence["Correction"], progress: Progress
    ) -> "Model":
        from topicstars.training.fitting import MIN_REVIEWS, train

        reviews = file.latest_reviews()
        model = train(
            reviews, self.seeds, options=self.options, corrections=corrections, progress=progress
        )
        rated = {topic for c in corrections for topic, stars in c.ratings.items() if stars}
        if unknown := rated - model.names.keys():
            raise click.ClickException(
                f"the corrections rate {min(unknown)!r}, which training did not find: "
                "name it in a topics file, or rate with the --model that the sheet was made by"
            )
        if not self.seeds and model.training_size < MIN_REVIEWS:
            click.echo(
                f"Warning: {model.training_size} reviews show only a few topics; give at least "
                f"{MIN_REVIEWS}, or name the topics in a topics file",
                err=True,
            )
        return self.grouped(model)

    def grouped(self, model: "Model") -> "Model":
        """A theme goes by the id of its first topic. Raises InvalidTopics."""
        rename = {first: name for name, (first, *_) in self.themes.items()}
        merge = {other: first for first, *others in self.themes.values() for other in others}
        return model.edited(rename=rename, merge=merge) if self.themes else model


def _flag(name: str, kind: Any, default: Any, option: Option) -> Callable[[Command], Command]:
    details: dict[Any, dict[str, Any]] = {
        bool: {"is_flag": True},
        int: {"type": click.IntRange(option.least), "metavar": "N"},
        Path | None: {"type": EXISTING_FILE},
        Words: {"metavar": "WORD,WORD", "callback": lambda _context, _flag, v: split_words(v)},
    }
    return setting(
        f"--{name.replace('_', '-')}",
        help=option.meaning,
        default=",".join(default) if kind == Words else default,
        show_default=bool(default),
        **details.get(kind, {"type": click.Choice(get_args(kind))}),
    )


def _themes(_context: object, _option: object, given: tuple[str, ...]) -> dict[str, list[str]]:
    themes: dict[str, list[str]] = {}
    for name, _, listed in (theme.rpartition("=") for theme in given):
        topics = [topic.strip() for topic in listed.split(",") if topic.strip()]
        if not name or not topics:
            raise click.BadParameter("give a name and topic ids, such as Location=T2,T3")
        themes.setdefault(name, []).extend(topics)
    return themes


_OPTIONS: Final = (
    setting("--topics", type=EXISTING_FILE, help="A YAML file of topics and their seed words."),
    click.option(
        "--theme",
        "themes",
        metavar="NAME=ID,ID",
        multiple=True,
        callback=_themes,
        help="Rate these topics as one, under NAME. Repeatable.",
    ),
    *(_flag(*declared) for declared in training_options()),
    click.option(
        "--corrections",
        "sheets",
        metavar="SHEET",
        type=EXISTING_FILE,
        multiple=True,
        help="A sheet of corrected ratings, to learn from and to keep. Repeatable.",
    ),
    ALL_CHECKED,
)


def recipe_options(command: Command) -> Command:
    """Adds the options to a command, which gets them as one argument, `recipe`."""

    @wraps(command)
    def with_recipe(
        topics: Path | None,
        themes: dict[str, list[str]],
        sheets: tuple[Path, ...],
        all_checked: bool,
        **given: Any,
    ) -> None:
        from topicstars.seeds import load_seeds

        options = TrainingOptions(**{f.name: given.pop(f.name) for f in fields(TrainingOptions)})
        if (
            options.method != "paper"
            and not given.get("model")
            and any(map(was_typed, _PAPER_ONLY))
        ):
            raise click.ClickException("vectors and seed words need --method paper")
        files = [path for path in (topics, *sheets, *astuple(options)) if isinstance(path, Path)]
        seeds = load_seeds(topics) if topics else None
        command(recipe=Recipe(seeds, options, themes, sheets, all_checked, files), **given)

    return with_parameters(with_recipe, _OPTIONS)
