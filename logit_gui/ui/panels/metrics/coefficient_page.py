"""The coefficient table on a page that it fills."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from logit_gui.ui.base.canvas import Canvas
from logit_gui.ui.base.theme import Look
from logit_gui.ui.base.translation import tr
from logit_gui.ui.panels.metrics.coefficients import CoefficientTable
from logit_gui.ui.panels.metrics.layout import part

_ROW, _GAP, _MARGIN, _WIDEST_TERM = 20, 12, 8, 150
_MEASURED_ROWS, _MOST_STRETCH = 40, 2
_WORTH_SHRINKING = 0.85
_SMALLEST_PRINTED, _LARGEST = 0.7, 2.2
"""Times the window's own type."""


class CoefficientPage:
    """Where the page is narrow, the later columns go into further tables under the first."""

    def __init__(self, table: CoefficientTable, look: Look, area: QRectF, scrolls: bool) -> None:
        self._table, self._area, self._plain = table, area, Look(look.theme)
        rows = [table.titles, *map(table.cells, range(min(len(table), _MEASURED_ROWS)))]
        widths = [list(map(self._plain.width_of, row)) for row in rows if len(row) > 1]
        self._widths = np.max(widths, axis=0).clip(max=_WIDEST_TERM) + _GAP
        every = list(range(len(self._widths)))
        self._parts, self.scale = [every], self._scale_for([every], look, len(table))
        # Scrolling is better than small type, but an export that cannot scroll would lose rows.
        largest = look.scale * (1 if scrolls else _SMALLEST_PRINTED)
        in_part = min(self._scale_for([every], look, min(len(table), 5)), largest)
        if self.scale < _WORTH_SHRINKING * in_part:
            self.scale = in_part
        for together in (4, 2) if len(every) > 5 else ():
            parts = [[0, *every[j : j + together]] for j in range(1, len(every), together)]
            scale = self._scale_for(parts, look, len(table))
            if 1.15 * self.scale < min(scale, 1.03 * look.scale):
                self._parts, self.scale = parts, scale
        room = area.height() - self._note_height(self.scale)
        self.rows = min(len(table), max(1, int(room / self.scale / _ROW + 1e-6) - 2))
        """How many are in sight."""

    def _totals(self, parts: list[list[int]]) -> list[str]:
        return self._table.totals if len(parts) > 1 else ["    ".join(self._table.totals)]

    def _note_height(self, scale: float) -> float:
        metrics = QFontMetricsF(Look(self._plain.theme, round(scale, 2)).font(11))
        room = QRectF(0, 0, self._area.width() - 2 * _MARGIN * scale, 0)
        text = self._table.note
        return metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text).height() + 6 * scale

    def _scale_for(self, parts: list[list[int]], look: Look, rows: int) -> float:
        width = max(self._widths[columns].sum() for columns in parts) + 2 * _MARGIN - _GAP
        scale = min(self._area.width() / width, _LARGEST * look.scale)
        lines = len(parts) * (rows + 1) + len(self._totals(parts))
        while scale > 0.4 and lines * _ROW * scale + self._note_height(scale) > self._area.height():
            scale *= 0.97
        return float(max(scale, 0.4))

    def paint(self, canvas: Canvas, first: int) -> None:
        table, page = self._table, part(canvas, self._area, self.scale)
        u, theme, note = page.u, page.theme, self._note_height(self.scale)
        left, width = page.left + _MARGIN * u, page.area.width() - 2 * _MARGIN * u
        totals = self._totals(self._parts)
        lines = len(self._parts) * (self.rows + 1) + len(totals)
        pitch = min((page.area.height() - note) / lines, 1.6 * _ROW * u)
        y = page.top + (page.area.height() - note - (lines - 1) * pitch) / 2
        rows = [table.cells(row) for row in range(first, first + self.rows)]
        if len(table.cells(0)) == 1:  # Scrolled rows stay under their class's heading.
            rows[0] = [table.heading(first)]
        for columns in self._parts:
            natural = self._widths[columns]
            rooms = natural * min(width / natural.sum(), _MOST_STRETCH * u)
            page.line((left, left + width), (y + pitch / 2,) * 2, theme.outline, page.hair)
            for number, cells in enumerate((table.titles, *rows)):
                colour = theme.ink if number else theme.muted
                if len(cells) == 1:
                    page.text(left, y, cells[0], bold=True, room=width)
                else:
                    page.text(left, y, cells[0], colour, room=rooms[0], whole=table.centred)
                    ends = left + np.cumsum(rooms)
                    for column, x, room in list(zip(columns, ends, rooms, strict=True))[1:]:
                        page.text(x, y, cells[column], colour, anchor=1, room=room - 3, whole=True)
                y += pitch
        if hidden := len(table) - self.rows:
            more = tr("more rows: {count:,}", count=hidden)
            width -= page.text(left + width, y, more, theme.muted, 11, 1) + 8 * u
        for total in totals:
            page.text(left, y, total, bold=True, room=width, whole=True)
            y += pitch
        place = QRectF(left, y - pitch / 2, page.area.width() - 2 * _MARGIN * u, note)
        page.paragraph(place, table.note, size=11)
