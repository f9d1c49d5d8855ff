import pytest

from tests.checkouts import Topics


@pytest.fixture
def shop(repo):
    repo.write("cart.py", "a = 1\nb = 2\nc = 3\nd = 4\ne = 5\n")
    repo.write(".gitignore", ".env\n*.log\nbuild/\n__pycache__/\n")
    repo.commit("Add the cart")
    return repo


@pytest.fixture
def topics(shop, tmp_path):
    return Topics(shop.path, tmp_path / "running")
