"""`topicstars up`, from a wheel installed into a clean environment outside the checkout."""

import os
import signal
import socket
import sys
import venv

import httpx
import orjson
import psutil
import pytest
from pymongo import MongoClient

from tests.ops.commands import output_of, run
from tools.harness.waiting import wait_until
from tools.harness.workers import TOPICSTARS
from topicstars.files.read.source import SAMPLE
from topicstars_services.local.process import Process
from topicstars_services.local.servers import HOST, free_port

# The first test pays for the install, which a slow network can stretch.
pytestmark = pytest.mark.timeout(900)


@pytest.fixture(scope="module")
def installed(root, tmp_path_factory):
    """The `topicstars` program of the clean environment."""
    folder = tmp_path_factory.mktemp("installed")
    output_of(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, root)
    [wheel] = folder.glob("*.whl")
    venv.create(folder / "venv", symlinks=True)
    pip = sys.executable, "-m", "pip", "--python", folder / "venv/bin/python"
    output_of(*pip, "install", "--no-compile", "--constraint", root / "constraints.txt", wheel)
    return folder / "venv/bin/topicstars"


def free_addresses():
    return {
        "TOPICSTARS_KAFKA": f"{HOST}:{free_port()}",
        "TOPICSTARS_MONGO": f"mongodb://{HOST}:{free_port()}",
        "TOPICSTARS_WEB_PORT": str(free_port()),
    }


class Up(Process):
    def __init__(self, program, folder, *options):
        self.program, self.data_dir = program, folder / "my données"
        self.env = os.environ | free_addresses()
        self.env["TOPICSTARS_MODEL_CACHE"] = str(folder / "models")
        command = [program, "up", "--data-dir", self.data_dir, *options]
        super().__init__("up", command, folder / "up.log", self.env)

    def start(self):
        self.log.unlink(missing_ok=True)
        super().start()
        wait_until(lambda: "is up" in self.log.read_text() or not self.running, "`up`", 600)
        assert self.running, self.log.read_text()

    def output_of(self, *arguments):
        return output_of(self.program, *arguments, env=self.env, cwd=self.data_dir, timeout=200)

    def descendants(self, word=None):
        found = psutil.Process(self.pid).children(recursive=True)
        return [
            p for p in found if not word or any(part.endswith(word) for part in command_line(p))
        ]

    def dashboard_answers(self):
        try:
            url = f"http://{HOST}:{self.env['TOPICSTARS_WEB_PORT']}"
            return httpx.get(url, trust_env=False).is_success
        except httpx.TransportError:
            return False

    def stored_ratings(self):
        with MongoClient(self.env["TOPICSTARS_MONGO"]) as client:
            return client.topicstars.reviews.count_documents({"rated": True})

    def leftovers_after(self, number):
        children = self.descendants()
        # A terminal signals the whole foreground group.
        os.killpg(self.pid, number)
        assert self._child.wait(120) == 0
        assert "Traceback" not in self.log.read_text()
        return [child for child in children if child.is_running()]


def command_line(process):
    try:
        return process.cmdline()
    except psutil.NoSuchProcess:
        return []


@pytest.fixture(scope="module")
def shared_up(installed, sample_model_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("up")
    stack = Up(installed, folder, "--model", sample_model_path, "--effort=fast", "--scale=scorer=2")
    yield stack
    stack.stop(grace=60)


@pytest.fixture
def up(shared_up):
    if not shared_up.running:
        shared_up.start()
    return shared_up


def refusal(*options, env=None):
    result = run(*TOPICSTARS, "up", *options, env=os.environ | (env or {}), timeout=120)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    return line


def test_the_wheel_made_from_the_sdist_holds_the_notice(installed, root):
    [notice] = installed.parents[1].glob("lib/*/site-packages/topicstars-*/licenses/NOTICE")
    assert notice.read_bytes() == (root / "NOTICE").read_bytes()


def test_the_wheel_holds_two_packages_that_train_rate_and_report(installed, tmp_path):
    [site_packages] = installed.parents[1].glob("lib/*/site-packages")
    assert not {"shared", "services"} & {path.name for path in site_packages.iterdir()}
    sample = site_packages / "topicstars/files/sample.csv"
    output_of(installed, "rate", sample, "--out=rated.jsonl", "--report=report.html", cwd=tmp_path)
    assert "cleanliness" in (tmp_path / "report.html").read_text().lower()


def test_it_says_how_to_publish_and_subscribe(up):
    printed = up.log.read_text()
    assert f"export TOPICSTARS_KAFKA={up.env['TOPICSTARS_KAFKA']}" in printed
    assert "topicstars publish" in printed
    assert "topicstars subscribe" in printed
    wait_until(up.dashboard_answers, "the dashboard to load")


def test_it_scales_a_stage(up):
    def workers():
        stages = orjson.loads(up.output_of("status", "--json"))["stages"]
        return [stage["workers"] for stage in stages]

    wait_until(lambda: workers() == [1, 1, 2, 1, 1], "two scorers, and one of each other stage")


def test_everything_listens_on_this_machine_only(up):
    sockets = [connection for child in up.descendants() for connection in child.net_connections()]
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {HOST}


def test_it_restarts_what_dies(up):
    for word in ("web", "mongod"):
        [victim] = up.descendants(word)
        victim.kill()
        wait_until(lambda v=victim, w=word: set(up.descendants(w)) - {v}, f"a new {word}")
    wait_until(up.dashboard_answers, "the dashboard")
    assert "web ended; restarting" in up.log.read_text()


def test_a_second_up_on_the_data_dir_is_refused(up):
    assert "another `topicstars up`" in refusal("--data-dir", up.data_dir, env=free_addresses())


def test_data_outlasts_a_restart_and_no_process_is_left(up, sample_reviews, sample_model):
    up.output_of("publish", SAMPLE)
    wait_until(lambda: up.stored_ratings() == len(sample_reviews), "the ratings")
    assert up.leftovers_after(signal.SIGINT) == []

    up.start()
    assert up.stored_ratings() == len(sample_reviews)
    kept = orjson.loads(up.output_of("subscribe", "--from-beginning", "--count=1"))
    assert kept["model_version"] == sample_model.with_effort("fast").version
    assert up.leftovers_after(signal.SIGTERM) == []


@pytest.mark.parametrize("setting", ["TOPICSTARS_KAFKA", "TOPICSTARS_MONGO", "TOPICSTARS_WEB_PORT"])
def test_a_port_in_use_names_its_setting(setting, tmp_path):
    env = free_addresses()
    port = int(env[setting].rpartition(":")[2])
    with socket.create_server((HOST, port)):
        line = refusal("--data-dir", tmp_path, env=env)
    assert f"port {port} is in use; choose another with {setting}=" in line


@pytest.mark.parametrize(
    ("options", "env", "cause"),
    [
        (["--scale=scorers=2"], {}, "STAGE=N"),
        (["--scale=scorer=13"], {}, "from 1 to 12"),
        (["--model", SAMPLE], {}, "model"),
        (["--topics", SAMPLE], {}, "sample.csv"),
        ([], {"TOPICSTARS_KAFKA": "kafka.invalid:9092"}, "TOPICSTARS_KAFKA: `up` runs its own"),
        ([], {"TOPICSTARS_KAFKA_TLS": "true"}, "no TLS"),
        ([], {"TOPICSTARS_LOG_LEVEL": "loud"}, "TOPICSTARS_LOG_LEVEL"),
    ],
)
def test_a_mistake_gets_one_line(options, env, cause, tmp_path):
    assert cause in refusal("--data-dir", tmp_path, *options, env=free_addresses() | env)
