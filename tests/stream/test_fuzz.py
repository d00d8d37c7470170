import subprocess
import sys


def test_a_quick_run_of_the_fuzzer_finds_no_fault(pytestconfig):
    """In a process of its own, as it caps that process's memory."""
    command = [sys.executable, "-m", "tools.fuzz", "--cases", "300"]
    result = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert result.stdout == "0 faults, of 0 kinds.\n", result.stdout + result.stderr
