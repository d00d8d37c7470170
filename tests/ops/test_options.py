"""A training option means the same in Python, as a flag and as a variable."""

from dataclasses import asdict

import click
import pytest
from click.testing import CliRunner

from topicstars import TrainingOptions
from topicstars_services.cli.recipe import recipe_options
from topicstars_services.settings import InvalidSettings
from topicstars_services.versions.settings import TrainerSettings


def by_command(*flags):
    command = click.command()(recipe_options(lambda recipe: click.echo(repr(recipe.options))))
    return CliRunner().invoke(command, flags).output.strip()


def test_flags_and_variables_give_the_options_that_python_takes(monkeypatch, tmp_path):
    (vectors := tmp_path / "vectors.bin").touch()
    typed = {"method": "paper", "effort": "fast", "sample_size": 1234, "vectors": vectors}
    wanted = TrainingOptions(
        **typed, discover=True, positive_seeds=("good", "nice"), negative_seeds=("1",)
    )
    typed |= {"positive_seeds": "good, nice", "negative_seeds": "1"}
    assert [k for k, v in asdict(TrainingOptions()).items() if v == getattr(wanted, k)] == []
    assert by_command() == repr(TrainingOptions())
    assert not {"method", "effort", "discover"} & TrainerSettings().training.keys()

    flags = [f"--{name.replace('_', '-')}={value}" for name, value in typed.items()]
    assert by_command(*flags, "--discover") == repr(wanted)
    for name, value in (typed | {"discover": "true"}).items():
        monkeypatch.setenv(f"TOPICSTARS_{name.upper()}", str(value))
    assert by_command() == repr(wanted)
    assert TrainerSettings().training == asdict(wanted)


@pytest.mark.parametrize(
    ("name", "value"), [("SAMPLE_SIZE", "999"), ("EFFORT", "most"), ("VECTORS", "missing.bin")]
)
def test_a_bad_value_is_refused_by_both(monkeypatch, name, value):
    monkeypatch.setenv(f"TOPICSTARS_{name}", value)

    assert "Invalid value" in by_command()
    with pytest.raises(InvalidSettings, match=name):
        TrainerSettings()
