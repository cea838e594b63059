"""The table of frames with its search, filters and export. It knows nothing of where its rows come from."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from anchorlab.fileio import write_atomically
from anchorlab.ui.widgets.basic import Button, Label, column, row
from anchorlab.ui.widgets.dialog import named
from anchorlab.ui.widgets.drop_down import DropDown
from anchorlab.ui.widgets.file_dialogs import documents_folder, save_as
from anchorlab.ui.widgets.panes import panel_header
from anchorlab.viewmodel.frames import REQUESTS, FrameFilter, FrameRow, TimeText, frames_csv
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import dotted
from anchorlab.viewmodel.truncation import one_line

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_TOP = QModelIndex()
_TIME, _MESSAGE, _DETAILS, _ANSWER = 0, 2, 3, 4
_WIDTHS_PX = (88, 132, 184, 120, 108)
_ROW_PX = 21
_UNSETTLED_ROWS = 500  # the newest may still get their answers, so they are filtered again
_TYPING_MS = 120


class _FramesModel(QAbstractTableModel):
    def __init__(self, look: Look, time_text: TimeText) -> None:
        super().__init__()
        _ = look.gettext
        self._tokens, self._time_text = look.tokens, time_text
        self._titles = _("Time"), _("Route"), _("Message"), _("Details"), _("Answer")
        self.rows: Sequence[FrameRow] = ()
        self.shown: list[int] = []  # indexes into the rows
        self.partner: int | None = None  # of the selected row
        self.rewound_ms: int | None = None  # later rows are dimmed

    def show(self, rows: Sequence[FrameRow], kept: int, rest: list[int]) -> None:
        """Keep that many of the shown rows, and show `rest` after them."""
        count, replaced = len(self.shown), self.shown[kept:]
        if rest[: len(replaced)] != replaced:
            self.beginResetModel()
            self.rows, self.shown[kept:], self.partner = rows, rest, None
            self.endResetModel()
        elif len(rest) > len(replaced):
            self.beginInsertRows(_TOP, count, kept + len(rest) - 1)
            self.rows, self.shown[kept:] = rows, rest
            self.endInsertRows()
        self.rows = rows

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.shown)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self._titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return self._titles[section] if role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        at = self.shown[index.row()]
        frame = self.rows[at]
        if role in (_Role.DisplayRole, _Role.ToolTipRole):
            route = f"{frame.source} → {frame.target}" if frame.target else frame.source
            answer = dotted(frame.answer, "" if frame.took_ms is None else f"{frame.took_ms:,} ms")
            text = one_line((self._time_text(frame.at_ms), route, frame.name, frame.detail, answer)[index.column()])
            return f"<qt>{escape(text)}</qt>" if role == _Role.ToolTipRole and text else text
        if role == _Role.ForegroundRole:
            is_later = self.rewound_ms is not None and frame.at_ms > self.rewound_ms
            return QColor(self._tokens.colour("muted" if is_later or index.column() == _TIME else frame.tone))
        return QColor(self._tokens.tint("accent")) if role == _Role.BackgroundRole and at == self.partner else None


class FramesPanel(QWidget):
    picked = Signal(object)  # a FrameRow
    told = Signal(str, str)  # words and their tone

    def __init__(self, look: Look, time_text: TimeText, *controls: QWidget) -> None:
        super().__init__()
        _ = look.gettext
        self._look, self._time_text, self._model = look, time_text, _FramesModel(look, time_text)
        self._filter, self._seen, self._first = FrameFilter(), 0, object()
        self._names, self._nodes = {"": _("All messages"), REQUESTS: _("Requests and answers")}, {"": _("All nodes")}
        self.setObjectName("frames")
        self._search = named(QLineEdit(placeholderText=_("Search")), "frames-search", _("Search"))
        self._search.setStyleSheet("font-size: 12px; padding: 3px 6px;")
        self._search.setMinimumWidth(56)
        typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        typing.timeout.connect(self._filter_again)
        self._search.textChanged.connect(lambda: typing.start())
        self._search.returnPressed.connect(self._filter_again)
        self._name = DropDown(look, "frames-message", _("Message"), self._names, "quiet")
        self._node = DropDown(look, "frames-node", _("Node"), self._nodes, "quiet")
        for choice in (self._name, self._node):
            choice.chosen.connect(self._filter_again)
        export = Button(look, "export-frames", _("Export these frames as CSV…"), "save", "quiet", icon_only=True)
        export.clicked.connect(self._export)
        self.table = self._new_table()
        self._empty = Label(role="muted", wrap=True, name="no-frames")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.table.viewport().setLayout(column(self._empty))
        header = panel_header(_("Frames"), self._search, row(self._name, self._node, export, *controls, spacing=0))
        self.setLayout(column(header, row(self.table, margins=(8, 0, 0, 0)), spacing=0))

    def _new_table(self) -> QTableView:
        table = named(QTableView(showGrid=False, wordWrap=False), "frames-table", self._look.gettext("Frames"))
        table.setModel(self._model)
        table.setTabKeyNavigation(False)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        table.verticalHeader().hide()
        table.verticalHeader().setMinimumSectionSize(_ROW_PX)
        table.verticalHeader().setDefaultSectionSize(_ROW_PX)
        header = table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setMinimumSectionSize(_WIDTHS_PX[_TIME])
        for section, width_px in enumerate(_WIDTHS_PX):
            header.resizeSection(section, width_px)
        header.setSectionResizeMode(_DETAILS, QHeaderView.ResizeMode.Stretch)
        table.selectionModel().currentRowChanged.connect(self._pick)
        table.activated.connect(self._go_to_partner)
        return table

    def draw(self, rows: Sequence[FrameRow], rewound_ms: int | None = None) -> None:
        """Bring the table up to date. Only the newest rows are looked at, unless the first is another one now."""
        _, model, bar = self._look.gettext, self._model, self.table.verticalScrollBar()
        first = rows[0].item if rows else None
        if first is not self._first or len(rows) < self._seen:
            self._first, self._seen = first, 0
            model.show(rows, 0, [])
        follows = bar.value() == bar.maximum() and not self.table.currentIndex().isValid()
        start, has_grown = max(0, self._seen - _UNSETTLED_ROWS), len(rows) > self._seen
        model.show(rows, bisect_left(model.shown, start), self._filter.indexes(rows, start))
        self._offer(rows[self._seen :])
        self._seen = len(rows)
        self._empty.setText("" if model.shown else _("No frame matches.") if rows else _("Nothing yet"))
        self.table.viewport().update()
        if rewound_ms is not None and rewound_ms != model.rewound_ms:
            last = bisect_right(model.shown, rewound_ms, key=lambda at: rows[at].at_ms) - 1
            self.table.scrollTo(model.index(max(0, last), 0), QTableView.ScrollHint.PositionAtCenter)
        elif follows and has_grown:
            self.table.scrollToBottom()
        model.rewound_ms = rewound_ms

    def favour_answers(self) -> None:
        """Make the columns suit short names and long answers, as HTTP has."""
        self.table.setColumnWidth(_MESSAGE, _WIDTHS_PX[_TIME])
        self.table.setColumnWidth(_ANSWER, _WIDTHS_PX[_MESSAGE])

    def select(self, item: object) -> None:
        """Select the row that was made from it, or none if it is not shown."""
        rows, shown = self._model.rows, self._model.shown
        current = self.table.currentIndex()
        if not (current.isValid() and rows[shown[current.row()]].item is item):
            place = next((place for place, at in enumerate(shown) if rows[at].item is item), -1)
            self.table.setCurrentIndex(self._model.index(place, 0))

    def _offer(self, rows: Sequence[FrameRow]) -> None:
        names = {frame.name for frame in rows}
        nodes = {frame.source for frame in rows} | {frame.target for frame in rows if frame.target}
        for choice, known, new in ((self._name, self._names, names), (self._node, self._nodes, nodes)):
            if not new <= known.keys():
                known |= {name: name for name in new}
                choice.set_options(dict(sorted(known.items())))

    def _filter_again(self) -> None:
        wanted = FrameFilter(self._search.text(), self._name.value, self._node.value)
        if wanted != self._filter:
            self._filter, self._first = wanted, object()
            self.draw(self._model.rows, self._model.rewound_ms)

    def _pick(self, index: QModelIndex) -> None:
        frame = self._model.rows[self._model.shown[index.row()]] if index.isValid() else None
        self._model.partner = frame.partner if frame else None
        self.table.viewport().update()
        if frame:
            self.picked.emit(frame)

    def _go_to_partner(self) -> None:
        """Go from a request to its answer, or back. A filter that hides it is cleared."""
        if (partner := self._model.partner) is None:
            return
        if partner not in self._model.shown:
            self._search.clear()
            self._name.show_value("")
            self._node.show_value("")
            self._filter_again()
        self.select(self._model.rows[partner].item)

    def _export(self) -> None:
        def write(path: Path) -> None:
            rows = (self._model.rows[at] for at in self._model.shown)
            write_atomically(path, frames_csv(rows, self._time_text, self._look))

        heading = self._look.gettext("Export these frames as CSV…").rstrip("…")
        save_as(self._look, self, heading, documents_folder(), "frames", ".csv", write, self.told.emit)
