"""The window in which a real app is tested: by hand, or under the cases."""

from collections import Counter
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from anchorlab.fileio import write_atomically
from anchorlab.own_app.cases import CASE_IDS, AppCase, load_case
from anchorlab.own_app.privacy import public_address
from anchorlab.own_app.results import VERDICTS
from anchorlab.own_app.scorecard import TONES, scorecard_page
from anchorlab.scenario.app import App
from anchorlab.scenario.format import Scenario
from anchorlab.scenario.save import bundle
from anchorlab.ui.own_app.cases_pane import CasesPane
from anchorlab.ui.own_app.devices_pane import DevicesPane
from anchorlab.ui.own_app.live_app import LiveApp
from anchorlab.ui.own_app.words import verdict_badge
from anchorlab.ui.theme import apply_look, set_ground
from anchorlab.ui.widgets.badge import Banner, Pill
from anchorlab.ui.widgets.basic import Button, Label, column, row, rule, set_tooltip
from anchorlab.ui.widgets.file_dialogs import ask_where, documents_folder
from anchorlab.ui.widgets.menus import MenuButton, add_item
from anchorlab.ui.widgets.notice import NoticeCard
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Badge, Notice

_DRAW_MS = 120
_MOST_DEVICES = 3
_LARGEST, _FRAME = QSize(1560, 980), QSize(8, 36)


class OwnAppWindow(QWidget):
    closed = Signal()
    change_asked = Signal()

    def __init__(self, look: Look, app: App, scenario: Scenario | None) -> None:
        super().__init__()
        _ = look.gettext
        self._look, self._failure = look, ""
        self.live = LiveApp(app, self._complain)
        self.cases = [load_case(name) for name in CASE_IDS]
        self._notice, self._devices, self._scorecard = NoticeCard(look), DevicesPane(look), CasesPane(look, self.cases)
        self._devices.step_asked.connect(lambda step: self.live.spawn(self.live.hand.apply(step)))
        self._devices.break_asked.connect(self.live.hand.break_replies)
        self._devices.holds.toggled.connect(partial(setattr, self.live.hand, "holds_replies"))
        self._scorecard.replay_asked.connect(self._replay_case)
        self._pages, self._banner = QStackedWidget(), Banner(look, name="own-app-banner")
        self._banner.clicked.connect(lambda: self._banner.draw(None))
        self._devices.frames.told.connect(lambda words, tone: self._banner.draw(Badge(words, tone)))
        for page in (self._notice, self._devices, self._scorecard):
            self._pages.addWidget(page)
        self.setLayout(layout := column(self._header(), rule(), self._banner, self._pages, spacing=0))
        layout.setStretchFactor(self._pages, 1)
        self.setObjectName("own-app-window")
        self.setWindowTitle(f"{_('Test your own app')} · {public_address(app.address)}")
        apply_look(self, look)
        set_ground(self, "panel")
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(_LARGEST))
        self._timer = QTimer(self, interval=_DRAW_MS)
        self._timer.timeout.connect(self.draw)
        self._timer.start()
        self.live.start_job(self._open(scenario))
        self.draw()

    async def shut_down(self) -> None:
        self._timer.stop()
        self.hide()
        await self.live.close()
        self.deleteLater()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def draw(self) -> None:
        live, _, app = self.live, self._look.gettext, self.live.tested.app
        is_free, on_cases = live.is_open and not live.is_busy, self._tabs["cases"].isChecked()
        if not live.is_open:
            starting = Notice("clock", _("Starting your app…"), public_address(app.address))
            self._notice.draw(
                Notice("warning", _("The app did not open"), self._failure, "fault") if self._failure else starting
            )
        elif on_cases:
            is_running = live.is_busy and live.replayed is None
            self._scorecard.draw(live.results, is_running=is_running, may_replay=is_free and not app.own_model)
        else:
            self._devices.draw(live.replayed or live.hand.run, is_by_hand=not live.is_busy)
        self._pages.setCurrentIndex(1 + on_cases if live.is_open else 0)
        for button in self._adding:
            button.setVisible(live.is_open and not on_cases)
            button.setEnabled(is_free and len(live.hand.run.devices) < _MOST_DEVICES)
        self._rewind.setVisible(live.is_open and not on_cases)
        self._run.setVisible(is_free)
        self._run.setEnabled(not app.own_model)
        self._stop.setVisible(live.is_open and live.is_busy)
        self._change.setVisible(bool(self._failure))
        self._save.setEnabled(live.is_open)
        counts = Counter(result.run.verdict for result in live.results.values())
        for verdict, pill in self._tally.items():
            words = f"{counts[verdict]} · {verdict_badge(verdict, self._look).text}"
            pill.draw(Badge(words, TONES[verdict]) if counts[verdict] and on_cases else None)

    def _header(self) -> QWidget:
        look, _, live = self._look, self._look.gettext, self.live

        def button(name: str, label: str, icon: str, run: Callable[[], object], kind: str = "") -> Button:
            made = Button(look, name, label, icon, kind)
            made.clicked.connect(lambda: run())
            return made

        tabs = {"hand": _("By hand"), "cases": _("The cases")}
        self._tabs = {name: button(f"tab-{name}", label, "", self.draw) for name, label in tabs.items()}
        for name, tab in self._tabs.items():
            tab.setCheckable(True)
            tab.setAutoExclusive(True)
            tab.setChecked(name == "hand")
        kinds = {"desktop": _("Laptop"), "web": _("Phone")}
        self._adding = [button(f"add-{kind}", label, "plus", partial(self._add, kind)) for kind, label in kinds.items()]
        self._rewind = Pill(look, Badge(_("Real time: no pause or rewind"), "muted", "clock"), name="no-rewind")
        self._tally = {verdict: Pill(look, name=f"tally-{verdict}") for verdict in VERDICTS}
        self._run = button("run-cases", _("Run the cases"), "play", self._run_cases, "primary")
        if live.tested.app.own_model:
            set_tooltip(self._run, _("The cases need the stand-in model."))
        self._stop = button("stop-job", _("Stop"), "stop", live.stop_job)
        self._change = button("change-app", _("Change…"), "edit", self.change_asked.emit, "primary")
        self._save = MenuButton(look, "save", _("Save"), self._fill_save_menu)
        address = Label(public_address(live.tested.app.address), "title", name="app-address")
        right = *self._tally.values(), self._rewind, *self._adding, self._save, self._run, self._stop, self._change
        header, line = QWidget(), row(*self._tabs.values(), address, *right, spacing=6, margins=(12, 8, 12, 8))
        address.setIndent(10)
        line.setStretchFactor(address, 1)
        header.setLayout(line)
        return header

    def _complain(self, cause: str) -> None:
        if self.live.is_open:
            self._banner.draw(Badge(cause, "fault", "warning"))
        else:
            self._failure = cause

    async def _open(self, scenario: Scenario | None) -> None:
        await self.live.open()
        if scenario is not None:
            await self._replay(scenario, is_case=False)

    def _add(self, kind: str) -> None:
        self.live.spawn(self.live.hand.add_device(kind))

    def _run_cases(self) -> None:
        if not self.live.is_busy:
            self._banner.draw(None)
            self._tabs["cases"].setChecked(True)
            self.live.start_job(self.live.check(self.cases))

    def _replay_case(self, case: AppCase) -> None:
        if not self.live.is_busy:
            self.live.start_job(self._replay(case.scenario, is_case=True))

    async def _replay(self, scenario: Scenario, *, is_case: bool) -> None:
        self._tabs["hand"].setChecked(True)
        self._banner.draw(Badge(scenario.about or scenario.title, "accent", "play"))
        try:
            result = await self.live.replay(scenario, is_case=is_case)
        finally:
            self._banner.draw(None)
        verdict = verdict_badge(result.verdict, self._look)
        self._banner.draw(Badge(f"{verdict.text}: {result.finding}. {result.advice}", verdict.tone, verdict.icon))
        self._tabs["cases" if is_case else "hand"].setChecked(True)

    def _fill_save_menu(self, menu: QMenu) -> None:
        _, live = self._look.gettext, self.live

        async def save_scenario(path: Path) -> None:
            live.save_scenario(path)

        async def save_scorecard(path: Path) -> None:
            assert live.card is not None
            write_atomically(path, scorecard_page(live.card, "").encode(errors="replace"))

        def ask(title: str, suffix: str, save: Callable[[Path], Coroutine[None, None, None]]) -> None:
            async def save_and_tell(path: Path) -> None:
                await save(path)
                self._banner.draw(Badge(_("Saved as {path}").format(path=path), "ok", "check"))

            name = live.tested.habits.title or "own-app"
            ask_where(self, title, documents_folder(), name, suffix, lambda path: live.spawn(save_and_tell(path)))

        choices = (
            ("save-scenario", _("What I did, as a scenario…"), ".yaml", save_scenario),
            ("save-bug-report", _("What I did, as a bug report…"), bundle.SUFFIX, live.save_bug_report),
            ("save-scorecard", _("The scorecard…"), ".html", save_scorecard),
        )
        for name, title, suffix, save in choices:
            item = add_item(menu, name, title, partial(ask, title, suffix, save))
            item.setEnabled(live.card is not None or name != "save-scorecard")
