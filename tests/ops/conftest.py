import pytest

from topicstars_services.local.install import conda_environment

CHECKERS = ("docker-compose==5.5.1", "kubernetes-helm==4.2.0")


@pytest.fixture(scope="session")
def root(pytestconfig):
    return pytestconfig.rootpath


@pytest.fixture(scope="session")
def checkers():
    """The folder with `docker-compose` and `helm`, neither of which needs an engine to check."""
    return conda_environment("checkers", CHECKERS) / "bin"
