import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from logit_gui.core.messages import InputError
from logit_gui.ui import system
from logit_gui.ui.system import missing_packages, require_qt


@pytest.fixture
def linux(monkeypatch):
    """A pretend machine with every library and no display. No test reaches a real one."""
    machine = SimpleNamespace(missing=set(), library=Mock(), set=monkeypatch.setenv)
    machine.library.xcb_connect.return_value = machine.library.wl_display_connect.return_value = 1
    machine.library.xcb_connection_has_error.return_value = 0

    def load(name):
        if name in machine.missing:
            raise OSError(name)
        return machine.library

    monkeypatch.setattr(system, "ctypes", SimpleNamespace(CDLL=load, c_void_p=int))
    monkeypatch.setattr(system, "sys", SimpleNamespace(platform="linux"))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    yield machine
    system._reach_x11.cache_clear()


def test_a_missing_display_is_not_blamed_on_a_library(linux):
    linux.missing = {"libxcb-cursor.so.0"}
    with pytest.raises(InputError, match="DISPLAY is not set"):
        require_qt(window=True)


def test_a_display_must_answer(linux):
    linux.set("DISPLAY", ":7")
    linux.library.xcb_connection_has_error.return_value = 1
    with pytest.raises(InputError, match="display :7 does not answer"):
        require_qt(window=True)
    linux.library.xcb_connection_has_error.return_value = 0
    require_qt(window=True)


def test_every_missing_library_is_named_with_its_package(linux):
    linux.set("DISPLAY", ":7")
    linux.missing = {"libEGL.so.1", "libxcb-cursor.so.0", "libwayland-cursor.so.0"}
    named = r"libEGL\.so\.1, libxcb-cursor\.so\.0\. .* apt install libegl1 libxcb-cursor0$"
    with pytest.raises(InputError, match=named):
        require_qt(window=True)
    assert missing_packages() == ["libegl1", "libxcb-cursor0", "libwayland-cursor0"]


@pytest.mark.parametrize(("window", "platform"), [(False, ""), (True, "offscreen:configfile=a")])
def test_drawing_off_screen_needs_only_the_basic_libraries(linux, window, platform):
    linux.set("QT_QPA_PLATFORM", platform)
    linux.missing = {"libxcb-cursor.so.0"}
    require_qt(window)
    linux.missing.add("libGL.so.1")
    with pytest.raises(InputError, match=r"install libgl1$"):
        require_qt(window)


def test_wayland_needs_no_x11_but_falls_back_on_it(linux):
    linux.set("WAYLAND_DISPLAY", "wayland-3")
    require_qt(window=True)
    linux.library.wl_display_connect.return_value = None
    with pytest.raises(InputError, match="wayland-3 does not answer"):
        require_qt(window=True)
    linux.set("DISPLAY", ":7")
    require_qt(window=True)
    linux.set("QT_QPA_PLATFORM", "wayland")
    with pytest.raises(InputError, match="wayland-3 does not answer"):
        require_qt(window=True)
    linux.set("QT_QPA_PLATFORM", "wayland;xcb")
    require_qt(window=True)


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_other_systems_need_nothing(linux, platform):
    linux.missing, system.sys.platform = {"libGL.so.1"}, platform
    require_qt(window=True)


def test_it_runs_before_anything_is_installed():
    check = "import sys, logit_gui.ui.system; assert not {'numpy', 'PySide6'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
