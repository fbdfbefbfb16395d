import pytest
from support import browser as web


@pytest.fixture(scope="module")
def browser():
    web.require_chromium()
    with web.chromium() as browser:
        yield browser
