"""What Qt needs from a Linux system. Without it Qt aborts, and blames the wrong thing.

The set-up scripts read this before anything is installed, so it needs only the standard library.
"""

import ctypes
import os
import sys
from functools import cache

from logit_gui.core.messages import InputError

# Each library with the Debian and Ubuntu package that holds it.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_X11 = {
    "libxcb.so.1": "libxcb1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
_WAYLAND = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
}


def require_qt(window: bool) -> None:
    """Call before importing Qt. Drawing off screen, with no `window`, needs no display."""
    if sys.platform != "linux":
        return
    if not window:
        _require_libraries(_ALWAYS)
        return
    failures = []
    for platform in _platforms():
        try:
            _require_platform(platform)
        except InputError as error:
            failures.append(error)
        else:
            return
    raise failures[0]


def missing_packages() -> list[str]:
    """The packages to install so that a window opens on any desktop."""
    return list(_missing(_ALWAYS | _X11 | _WAYLAND).values())


def _platforms() -> list[str]:
    """The platform plugins that Qt will try, in its order."""
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return [entry.partition(":")[0].lower() for entry in chosen.split(";") if entry] or ["xcb"]
    wayland = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    return ["wayland", "xcb"] if wayland else ["xcb"]


def _require_platform(platform: str) -> None:
    if platform == "xcb":
        if not (display := os.environ.get("DISPLAY")):
            raise InputError(
                "There is no display to open a window on: DISPLAY is not set. Start logit-gui "
                "from a desktop or through ssh -X. Its commands fit, sweep and export need none."
            )
        _require_libraries(_ALWAYS | _X11)
        _reach_x11(display)
    elif platform.startswith("wayland"):
        _require_libraries(_ALWAYS | _WAYLAND)
        _reach_wayland()
    else:
        _require_libraries(_ALWAYS)


def _missing(libraries: dict[str, str]) -> dict[str, str]:
    missing = {}
    for library, package in libraries.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing[library] = package
    return missing


def _require_libraries(libraries: dict[str, str]) -> None:
    if missing := _missing(libraries):
        raise InputError(
            "These system libraries are missing: {libraries}. On Debian or Ubuntu, install them "
            "with: sudo apt install {packages}",
            libraries=", ".join(missing),
            packages=" ".join(missing.values()),
        )


@cache
def _reach_x11(display: str) -> None:
    """The connection stays open: an X server that loses its only client resets, and would turn
    Qt away meanwhile."""
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    if xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(os.fsencode(display), None))):
        raise InputError(
            "The display {display} does not answer, or does not let this user in. Check DISPLAY.",
            display=display,
        )


def _reach_wayland() -> None:
    wayland = ctypes.CDLL("libwayland-client.so.0")
    wayland.wl_display_connect.restype = ctypes.c_void_p
    if not (connection := wayland.wl_display_connect(None)):
        raise InputError(
            "The Wayland display {display} does not answer. Check WAYLAND_DISPLAY.",
            display=os.environ.get("WAYLAND_DISPLAY", "wayland-0"),
        )
    wayland.wl_display_disconnect(ctypes.c_void_p(connection))
