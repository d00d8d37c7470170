import sys

from tests.ops.commands import output_of


def test_a_damaged_file_is_read_or_refused_within_the_caps(pytestconfig):
    printed = output_of(sys.executable, "-m", "tests.files.fuzz", 1, 300, cwd=pytestconfig.rootpath)
    assert printed.count(" read\n") > 50 < printed.count(" refused\n")
