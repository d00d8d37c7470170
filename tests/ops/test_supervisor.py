import sys

import psutil

from tools.harness.servers import running
from tools.harness.waiting import wait_until
from topicstars_services.local.process import Process
from topicstars_services.local.supervisor import Supervisor, stop_together


def has_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def printed_pid(process):
    return int(wait_until(process.last_words, "a process id"))


def test_a_failing_process_is_restarted_after_longer_pauses(tmp_path):
    failing = Process("failing", ["sh", "-c", "echo no luck; exit 1"], tmp_path / "log")
    reports = []
    with running(failing):
        Supervisor([failing], reports.append).watch(until=lambda: len(reports) == 2)
    assert reports == [
        f"failing ended; restarting it in {pause} s. {failing.log} ends with: no luck"
        for pause in (1, 2)
    ]


def test_a_process_that_ignores_sigterm_is_killed_with_its_children(tmp_path):
    script = "trap '' TERM; sleep 600 & echo $!; wait"
    with running(Process("stubborn", ["sh", "-c", script], tmp_path / "log")) as stubborn:
        pids = stubborn.pid, printed_pid(stubborn)
        stop_together([stubborn], grace=0.1)
        wait_until(lambda: all(map(has_gone, pids)), "both to end")


def test_a_child_ends_when_its_parent_is_killed(tmp_path):
    script = f"""
import pathlib, signal
from topicstars_services.local.process import Process
child = Process("child", ["sleep", "600"], pathlib.Path({str(tmp_path / "child.log")!r}))
child.start()
print(child.pid, flush=True)
signal.pause()
"""
    with running(Process("parent", [sys.executable, "-c", script], tmp_path / "log")) as parent:
        child = printed_pid(parent)
        assert not has_gone(child)
        psutil.Process(parent.pid).kill()
        wait_until(lambda: has_gone(child), "the child to end")
