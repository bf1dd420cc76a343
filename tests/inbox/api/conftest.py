import pytest

from tests.api import client_for


@pytest.fixture
def api(depot):
    return client_for(depot)


@pytest.fixture
def any_api(any_depot):
    return client_for(any_depot)
