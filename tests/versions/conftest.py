import pytest

from tests.versions.helpers import Site


@pytest.fixture
def site(deployment_env, tmp_path):
    with Site(deployment_env, tmp_path) as site:
        yield site


@pytest.fixture
def trained_site(site, sample_reviews, sample_model):
    """Has the sample stored, and its model active."""
    site.save(sample_reviews)
    site.activate(sample_model)
    return site
