import contextlib
import os
import subprocess
import unicodedata

import pytest

termios = pytest.importorskip("termios")
STYLE = "\x1b["


@pytest.fixture
def terminal(program, fixtures):
    """What `bisrl label` shows on a terminal of so many columns."""

    def run(*arguments, columns=100, **variables):
        screen, device = os.openpty()
        termios.tcsetwinsize(device, (40, columns))
        command = [program, "label", fixtures / "pairs.tsv", "--quiet", *arguments]
        shown = b""
        with subprocess.Popen(command, stdout=device, env=variables) as process:
            os.close(device)
            # Linux ends a terminal's output with an error.
            with contextlib.suppress(OSError):
                while more := os.read(screen, 4096):
                    shown += more
        os.close(screen)
        assert process.returncode == 0
        return shown.decode().replace("\r\n", "\n")

    return run


def test_a_terminal_gets_colour_unless_no_color_is_set(terminal):
    assert STYLE in terminal()
    assert STYLE in terminal(NO_COLOR="")
    assert STYLE in terminal("--color=always", NO_COLOR="1")
    plain = terminal(NO_COLOR="1")
    assert "sold (sell.01)" in plain
    assert STYLE not in plain
    assert terminal("--color=never") == plain


def test_text_fits_a_narrow_terminal(terminal):
    def widest(text):
        def width(line):
            return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in line)

        return max(map(width, text.splitlines()))

    assert widest(terminal(NO_COLOR="1")) > 24
    assert widest(terminal(NO_COLOR="1", columns=24)) <= 24
