import pytest

import deskgym


def pytest_addoption(parser):
    parser.addoption("--seeds", default="0", help="The seeds to play each family on, such as 0-9.")


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        first, _, last = metafunc.config.getoption("seeds").partition("-")
        metafunc.parametrize("seed", range(int(first), int(last or first) + 1))


@pytest.fixture(scope="session")
def gym(server):
    with deskgym.connect(server.control_url, server.token) as connected:
        yield connected
