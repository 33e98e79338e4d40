import pytest

from skill.cli import main
from tests.skill.browsing import chromium  # noqa: F401


@pytest.fixture
def speakstep(capsys):
    """Runs a command, and gives its results or, if it is to fail, its message."""

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        output = capsys.readouterr()
        assert stopped.value.code == status, output.err
        return output.err if status else output.out

    return run
