"""The options of `rate` that choose which reviews its figures are about, and what they compare."""

from collections.abc import Collection
from functools import wraps
from typing import TYPE_CHECKING, Any, Final

import click

from topicstars.errors import Refusal
from topicstars_services.cli.options import Command, with_parameters

if TYPE_CHECKING:
    from topicstars.analytics.figures.sides import Question

_OPTIONS: Final = {
    "since": ("DAY", "Figures: only reviews from this day on."),
    "until": ("DAY", "Figures: only reviews up to this day."),
    "item": ("ID", "Figures: only this item's reviews."),
    "language": ("CODE", "Figures: only reviews in this language."),
    "reviewer_stars": ("N", "Figures: only reviewers who gave N of 5; repeat it for several."),
    "metadata": ("FIELD=VALUE", "Figures: only reviews with this metadata; repeat it for more."),
    "unit": ("UNIT", "Compare by day, week, month, quarter or year."),
    "before": ("DAY", "A day in the earlier period to compare."),
    "before_until": ("DAY", "Make that period run from --before to this day."),
    "after": ("DAY", "A day in the later period to compare."),
    "after_until": ("DAY", "Make that period run from --after to this day."),
    "by": ("NAME", "Compare segments: by item, language, reviewer_stars or metadata.FIELD."),
    "segment": ("VALUE", "The value of --by to look at."),
    "against": ("VALUE", "The value to set it against; by default, the rest."),
}
_REPEATED: Final = ("reviewer_stars", "metadata")


def question_options(command: Command) -> Command:
    """Adds the options to a command, which gets them as one argument, `question`."""

    @wraps(command)
    def with_question(**given: Any) -> None:
        chosen = {name: value for name in _OPTIONS if (value := given.pop(name))}
        command(question=_question(chosen), **given)

    options = [
        click.option(_option_for(name), metavar=metavar, help=meaning, multiple=name in _REPEATED)
        for name, (metavar, meaning) in _OPTIONS.items()
    ]
    return with_parameters(with_question, options)


def _option_for(parameter: str) -> str:
    return "--" + parameter.partition(".")[0].replace("_", "-")


def check_fields(question: "Question", known: Collection[str]) -> None:
    """Refuse, before the work is done, a metadata field that the file cannot have."""
    compared = (question.by or "").partition(".")[2]
    for field in filter(None, [*question.metadata, compared]):
        if not any(field == name or field.startswith(f"{name}.") for name in known):
            has = f"It has {', '.join(known)}" if known else "--keep passes a column on"
            raise click.ClickException(f"the file has no metadata field {field!r}. {has}")


def _question(chosen: dict[str, Any]) -> "Question":
    from pydantic import ValidationError

    from topicstars.analytics.figures.sides import Question

    for pair in chosen.pop("metadata", ()):
        field, _, value = pair.partition("=")
        if not (field and value):
            raise click.BadParameter("write it as FIELD=VALUE", param_hint="--metadata")
        chosen[f"metadata.{field}"] = value
    try:
        return Question.model_validate(chosen)
    except Refusal as error:
        raise click.BadParameter(str(error), param_hint=_option_for(error.field or "")) from None
    except ValidationError as error:
        fault = error.errors()[0]
        raise click.BadParameter(
            fault["msg"].removeprefix("Value error, "), param_hint=_option_for(str(fault["loc"][0]))
        ) from None
