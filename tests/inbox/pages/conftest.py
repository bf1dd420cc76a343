import pytest

from tests.inbox.staff import at_the_desk


@pytest.fixture
def depot(any_depot):
    """Every page is tested on each database."""
    return any_depot


@pytest.fixture
def maya(depot):
    depot.customer()
    return at_the_desk(depot)


@pytest.fixture
def tom(depot):
    return at_the_desk(depot, "tom")
