"""What the package declares. test_up.py runs the wheel itself."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.ops.commands import output_of

OURS = {"topicstars", "topicstars_services"}
# aiokafka imports this one itself, for Kafka's compression codecs.
INDIRECT = {"cramjam"}


@pytest.fixture(scope="module")
def project(root):
    return tomllib.loads((root / "pyproject.toml").read_text())["project"]


def by_name(requirements):
    return {canonicalize_name(r.name): r for r in map(Requirement, requirements)}


def imported_by(folder):
    nodes = [
        node for file in folder.rglob("*.py") for node in ast.walk(ast.parse(file.read_text()))
    ]
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [
        alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names
    ]
    return {module.partition(".")[0] for module in modules} - sys.stdlib_module_names


def test_the_dependencies_are_exactly_what_the_source_imports(root, project):
    modules = (imported_by(root / "shared") | imported_by(root / "services")) - OURS
    owners = packages_distributions()
    needed = {canonicalize_name(owners[module][0]) for module in modules}
    assert by_name(project["dependencies"]).keys() == needed | INDIRECT


def test_the_library_knows_nothing_of_the_services(root):
    servers = {"topicstars_services", "aiokafka", "faust", "motor", "pymongo"}
    assert imported_by(root / "shared") & servers == set()


def test_each_dependency_is_pinned_within_its_bounds(root, project):
    pins = by_name((root / "constraints.txt").read_text().splitlines())
    wanted = by_name(project["dependencies"] + project["optional-dependencies"]["dev"])
    for name, requirement in wanted.items():
        [pin] = pins[name].specifier
        assert pin.operator == "=="
        assert pin.version in requirement.specifier, name


def test_the_notice_credits_each_data_file_and_enters_the_image(root, project):
    notice = (root / "NOTICE").read_text()
    library = root / "shared"
    learned = [p for kind in ("onnx", "model", "safetensors") for p in library.rglob(f"*.{kind}")]
    for path in (
        p.relative_to(library) for p in [*learned, library / "topicstars/paper/words.tsv"]
    ):
        assert str(path) in notice or f"{path.parent} " in notice, path
    for ending in ("END OF TERMS AND CONDITIONS", "OTHER DEALINGS IN THE", "to preserve same"):
        assert ending in notice
    admitted = (root / ".dockerignore").read_text().splitlines()
    assert "NOTICE" in project["license-files"]
    assert {f"!{name}" for name in project["license-files"]} <= set(admitted)


def test_help_loads_no_heavy_library():
    script = """
import sys
from topicstars_services.cli import main
sys.argv[1:] = ["--help"]
try:
    main()
finally:
    print(*sys.modules)
"""
    words = set(output_of(sys.executable, "-c", script).split())
    assert {"Commands:", "subscribe"} <= words
    assert not words & {"numpy", "faust", "aiokafka", "pymongo", "gensim", "nltk", "fastapi"}
