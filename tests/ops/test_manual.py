"""The manual names what the program has, and nothing that it lacks."""

import re

import click
import pytest

from tests.ops.settings import known_variables
from topicstars_services.cli import cli


@pytest.fixture(scope="module")
def pages(root):
    return {page: page.read_text() for page in [*root.glob("*.md"), *root.glob("docs/*.md")]}


@pytest.fixture(scope="module")
def reference(root, pages):
    return pages[root / "docs/commands.md"]


def commands(group=cli, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


def options():
    return [p for _, command in commands() for p in command.params if isinstance(p, click.Option)]


def variables():
    return known_variables().keys() | {option.envvar for option in options() if option.envvar}


def test_the_reference_has_every_command_and_option(reference):
    assert [name for name, _ in commands() if f"`{name}" not in reference] == []
    assert {o.opts[0] for o in options()} - set(re.findall(r"--[a-z-]+", reference)) == set()


def test_the_reference_has_every_setting_with_its_default(reference):
    rows = dict(re.findall(r"^\| `(TOPICSTARS_\w+)` \|([^|]*)\|", reference, re.MULTILINE))
    assert rows.keys() == variables()
    for name, field in known_variables().items():
        if isinstance(field.default, str | int | float) and field.default != "":
            assert rows[name].strip(" `").lower() == str(field.default).lower(), name


def test_no_page_names_an_unknown_setting(root, pages):
    # The changelog names those that were removed.
    for page in pages.keys() - {root / "CHANGELOG.md"}:
        assert set(re.findall(r"TOPICSTARS_\w*[A-Z]\b", pages[page])) <= variables(), page


def test_every_link_to_a_file_leads_somewhere(pages):
    broken = [
        (page.name, target)
        for page, text in pages.items()
        for target in re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", text)
        if not (page.parent / target).exists()
    ]
    assert broken == []


def test_every_link_to_a_heading_finds_it(pages):
    def anchors(page):
        headings = re.findall(r"^#+ (.+)", pages[page.resolve()], re.MULTILINE)
        return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}

    broken = [
        (page.name, target, anchor)
        for page, text in pages.items()
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", text)
        if anchor not in anchors(page.parent / target if target else page)
    ]
    assert broken == []
