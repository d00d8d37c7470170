"""Imports run one way: the things in a folder can be ordered so that none imports a later one."""

import ast
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from itertools import takewhile

import pytest

PACKAGES = ("shared/topicstars", "services/topicstars_services", "tools", "tests")
SERVER_CLIENTS = {"aiokafka", "faust", "motor", "pymongo", "bson", "fastapi", "starlette"}


@pytest.fixture(scope="module")
def imports(root):
    """Each module's path, with those of what it imports, even late or only for types."""
    return {
        path.relative_to((root / package).parent).with_suffix("").parts: set(imported_by(path))
        for package in PACKAGES
        for path in (root / package).rglob("*.py")
    }


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from ((*node.module.split("."), alias.name) for alias in node.names)


def find_cycle(imports):
    """An import counts between the two files or folders where the modules' paths part."""
    graph = defaultdict(set)
    for module, targets in imports.items():
        for target in targets:
            shared = takewhile(lambda pair: pair[0] == pair[1], zip(module, target, strict=False))
            depth = len(list(shared)) + 1
            is_known = any(other[:depth] == target[:depth] for other in imports)
            # A name that is no file or folder comes from the package's `__init__`.
            part = target[:depth] if is_known else (*target[: depth - 1], "__init__")
            if part != module[:depth]:
                graph[".".join(module[:depth])].add(".".join(part))
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]


def test_no_files_or_folders_of_the_library_import_each_other(imports):
    assert find_cycle({m: found for m, found in imports.items() if m[0] == "topicstars"}) is None


def test_nor_do_those_built_on_it(imports):
    assert find_cycle({m: found for m, found in imports.items() if m[0] != "topicstars"}) is None


def test_a_cycle_between_folders_is_found_though_no_two_files_form_one():
    imports = {("p", "a", "x"): {("p", "b", "y", "f")}, ("p", "b", "z"): {("p", "a", "x", "g")}}
    assert set(find_cycle(imports)) == {"p.a", "p.b"}


def test_the_library_knows_no_server(imports):
    used = {
        t[0] for module, targets in imports.items() if module[0] == "topicstars" for t in targets
    }
    assert not used & {*SERVER_CLIENTS, "topicstars_services", "tools", "tests"}


def test_no_worker_imports_another(imports):
    workers = ("topicstars_services", "workers")
    used = {t[:2] for module, targets in imports.items() if module[:2] == workers for t in targets}
    assert workers not in used
