"""Installs the pinned servers into the user's cache, once."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Final

import rattler
from filelock import FileLock
from platformdirs import user_cache_path
from rattler.exceptions import GatewayError, InstallerError, SolverError

from topicstars.errors import TopicstarsError

PINS: Final = Path(__file__).with_name("pins")
_OLDEST_JAVA: Final = 17
# By its short name, a plugin that cannot be downloaded gives an error with no cause.
_COPY_JARS: Final = "org.apache.maven.plugins:maven-dependency-plugin:copy-dependencies"


class InstallFailed(TopicstarsError):
    pass


def mongod() -> Path:
    return _pinned_package("mongodb") / "bin" / "mongod"


def java_home() -> Path:
    """The machine's own Java if Kafka can run on it, else conda-forge's."""
    return _own_java_home() or _pinned_package("openjdk") / "lib" / "jvm"


def kafka_jars() -> Path:
    """The folder with Kafka's jars. Maven fetches them, so the user's mirrors and proxies apply."""
    pom = PINS / "pom.xml"

    def fetch(folder: Path) -> None:
        maven = shutil.which("mvn") or _pinned_package("maven") / "bin" / "mvn"
        goal = [_COPY_JARS, f"-DoutputDirectory={folder}"]
        result = subprocess.run(
            [maven, "--batch-mode", "--quiet", "--strict-checksums", "--file", pom, *goal],
            env=os.environ | {"JAVA_HOME": str(java_home())},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if result.returncode:
            # Maven gives the cause first, and its general advice after this mark.
            cause = " ".join(result.stdout.partition("-> [Help")[0].replace("[ERROR]", "").split())
            raise InstallFailed(f"Maven could not fetch Apache Kafka: {cause}")

    return _installed_once("kafka", pom.read_text(), fetch)


def conda_environment(name: str, specs: Sequence[str]) -> Path:
    """A prefix that holds these conda-forge packages."""

    async def solve_and_link(prefix: Path) -> None:
        records = await rattler.solve(
            ["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(records, prefix, show_progress=sys.stderr.isatty())

    def fetch(prefix: Path) -> None:
        try:
            asyncio.run(solve_and_link(prefix))
        except (GatewayError, InstallerError, SolverError) as error:
            cause = " ".join(str(error).split())
            raise InstallFailed(f"could not install {name} from conda-forge: {cause}") from None

    return _installed_once(name, " ".join(specs), fetch)


def _pinned_package(name: str) -> Path:
    version = tomllib.loads((PINS / "conda.toml").read_text())[name]
    return conda_environment(name, [f"{name}=={version}"])


def _installed_once(name: str, pins: str, fetch: Callable[[Path], None]) -> Path:
    """Conda prefixes cannot be moved into place, so a marker tells whole from interrupted."""
    digest = sha256(pins.encode()).hexdigest()[:8]
    folder = user_cache_path("topicstars", ensure_exists=True) / f"{name}-{digest}"
    marker = folder / ".installed"
    with FileLock(folder.with_suffix(".lock")):
        if not marker.exists():
            print(f"Installing {name} into {folder} (first run only)", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            fetch(folder)
            marker.touch()
    return folder


def _own_java_home() -> Path | None:
    if not (java := shutil.which("java")):
        return None
    report = subprocess.run(
        [java, "-XshowSettings:properties", "-version"], capture_output=True, text=True
    )
    properties = dict(re.findall(r"^\s+(\S+) = (.*)$", report.stderr, re.MULTILINE))
    recent = float(properties.get("java.specification.version", 0)) >= _OLDEST_JAVA
    return Path(properties["java.home"]) if recent else None
