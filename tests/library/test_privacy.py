import os
import subprocess
import sys


def test_onnx_runtime_starts_no_telemetry(tmp_path):
    """With telemetry on, importing it leaves a device id and a queue of events in the home."""
    environment = {"HOME": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}

    program = "import topicstars.reading.networks"
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)

    assert list(tmp_path.iterdir()) == []
