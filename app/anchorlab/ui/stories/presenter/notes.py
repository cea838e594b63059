"""The presenter view: a second window, which only the presenter sees."""

from __future__ import annotations

from time import monotonic
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QKeyEvent, QPixmap, QScreen
from PySide6.QtWidgets import QLabel, QLineEdit, QListWidget, QPlainTextEdit, QWidget

from anchorlab.scenario.format import Caption, Pause, Scenario
from anchorlab.scenario.player import Player
from anchorlab.ui.stories.controls import command_button, style_list
from anchorlab.ui.stories.stage.thumbnails import BeatThumbnails
from anchorlab.ui.theme import apply_look, set_ground
from anchorlab.ui.widgets.badge import Banner, Pill
from anchorlab.ui.widgets.basic import STRETCH, Label, clear, column, row, show_added
from anchorlab.viewmodel.times import duration_digits
from anchorlab.viewmodel.truncation import one_line
from anchorlab.viewmodel.view import Badge

if TYPE_CHECKING:
    from anchorlab.ui.stories.presenter.window import Presenter
    from anchorlab.ui.stories.show import StoryShow

_SIDE_PX = 336


class PresenterView(QWidget):
    """Shows the notes, the next beat, every hint and error, and a field for the agent's next answer."""

    def __init__(self, show: StoryShow, presenter: Presenter) -> None:
        super().__init__()
        self._show, self._presenter = show, presenter
        self.setObjectName("presenter-view")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        set_ground(self, "sunken")
        self._page = column(margins=(20, 16, 20, 18), spacing=12)
        self.setLayout(self._page)
        self.resize(980, 600)
        self._scenario: Scenario | None = None
        self._drawn: object = None
        self._pictures: dict[int, QImage] = {}
        self._thumbnails = BeatThumbnails(2 * _SIDE_PX)
        self._thumbnails.ready.connect(self._take_picture)
        self._began_s = monotonic()
        self._ticker = QTimer(self, interval=1000)
        self._ticker.timeout.connect(self._draw_time)

    def open(self, screen: QScreen) -> None:
        self._began_s = monotonic()
        self._ticker.start()
        self.move(screen.availableGeometry().center() - self.rect().center())
        self.show()

    def bring_forward(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()
        self.setFocus()

    def leave(self) -> None:
        self._ticker.stop()
        self._thumbnails.close()
        self._drawn = None
        self.hide()

    def build(self) -> None:
        """Make the controls afresh, in the lab's present look."""
        look, commands = self._show.host.look, self._presenter.commands
        _ = look.gettext
        clear(self._page)
        apply_look(self, look)
        self.setWindowTitle(f"{_('Presenter view')} · Anchor Lab")
        self._place, self._time = Label(role="heading", name="place"), Label("0:00", "title", name="elapsed")
        self._caption = Label(role="headline", wrap=True, name="caption")
        self._notes = QPlainTextEdit(readOnly=True, placeholderText=_("This beat has no notes."))
        self._notes.setStyleSheet("font-size: 20px; padding: 10px")
        self._next, self._picture = Label(role="strong", wrap=True, name="next-caption"), QLabel()
        self._picture.setFixedSize(_SIDE_PX, _SIDE_PX * 9 // 16)
        self._picture.setScaledContents(True)
        set_ground(self._picture, "backdrop")
        self._beats = QListWidget()
        style_list(self._beats, look, "beats", _("Beats"))
        self._beats.itemClicked.connect(lambda item: self._show.play_from(self._beats.row(item)))
        self._hint, self._failure = Pill(look, name="hint"), Banner(look, name="failure")
        self._answer = QLineEdit(self._show.next_answer)
        self._answer.setPlaceholderText(_("Write it here, then send any message on the stage"))
        self._answer.textEdited.connect(self._keep_answer)
        self._answer.returnPressed.connect(self.setFocus)
        for widget, name, title in (
            (self._notes, "notes", _("Notes")),
            (self._picture, "next-picture", _("Next")),
            (self._answer, "next-answer", _("The agent's next answer")),
        ):
            widget.setObjectName(name)
            widget.setAccessibleName(title)
        for listing in (self._notes, self._beats):
            listing.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the arrow keys stay the story's
        names = ("go-back", "pause-story", "replay-beat", "wait-at-captions", "go-on")
        self._buttons = {
            name: command_button(look, commands[name], "primary" if name == "go-on" else "") for name in names
        }
        self._buttons["wait-at-captions"].setCheckable(True)
        *others, go_on = self._buttons.values()
        side = QWidget()
        side.setFixedWidth(_SIDE_PX)
        side.setLayout(column(Label(_("Next"), "heading"), self._picture, self._next, self._beats))
        answer = column(Label(_("The agent's next answer"), "heading"), self._answer, spacing=4)
        now = column(self._caption, self._notes, answer, spacing=12)
        self._page.addLayout(row(self._place, STRETCH, self._hint, self._time, spacing=14))
        self._page.addLayout(row(now, side, spacing=20), 1)
        self._page.addLayout(column(self._failure, row(*others, STRETCH, go_on)))
        show_added(self._page)
        self._scenario = self._drawn = None
        self.setFocus()

    def draw(self) -> None:
        show, _ = self._show, self._show.host.look.gettext
        playback, is_paused = show.playback, show.host.session.paused
        hint = show.hint()
        if self._presenter.view.has_lent_keys and playback is not None:
            hint = Badge(_("Esc gives the keys back to the story"), "muted", "edit")
        if self._answer.text() != show.next_answer:
            self._answer.setText(show.next_answer)
        player = playback.player if playback else None
        is_still = playback is not None and (playback.is_waiting or bool(show.cue.card))
        source = (player, player and player.beat, hint, is_paused, show.waits_after_beats, is_still)
        if source == self._drawn:
            return
        self._drawn = source
        self._hint.draw(hint)
        self._failure.draw(Badge(hint.tooltip, "fault", "warning") if hint and hint.tone == "fault" else None)
        self._buttons["pause-story"].relabel(_("Play") if is_paused else _("Pause"), "play" if is_paused else "pause")
        self._buttons["wait-at-captions"].setChecked(show.waits_after_beats)
        self._draw_beats(player)
        if player is not None and is_still:  # drawing them would cost a moving stage its frames
            self._thumbnails.request(player.runner.scenario, player.runner.path, show.host.look, first=player.beat + 1)
        else:
            self._thumbnails.cancel()

    def _draw_beats(self, player: Player | None) -> None:
        _ = self._show.host.look.gettext
        steps = [player.steps[start] for start in player.beat_starts] if player else []
        beats = [step for step in steps if isinstance(step, Caption | Pause)]
        scenario, beat = (player.runner.scenario, player.beat) if player else (None, 0)
        if scenario is not self._scenario:
            self._scenario, self._pictures = scenario, {}
            self._thumbnails.forget()
            self._beats.clear()
            self._beats.addItems([f"{number}   {one_line(step.text)}" for number, step in enumerate(beats, 1)])
        self._beats.setCurrentRow(beat)
        now, following = (beats[at] if at < len(beats) else None for at in (beat, beat + 1))
        place = _("Beat {number} of {count}").format(number=beat + 1, count=len(beats))
        self._place.setText(place if beats else _("Presenter view"))
        self._caption.setText(one_line(now.text, 200) if now else self._show.title)
        self._notes.setPlainText(now.notes if isinstance(now, Caption) else "")
        self._next.setText(one_line(following.text, 140) if following else _("The end") if player else "")
        self._picture.setPixmap(QPixmap.fromImage(self._pictures.get(beat + 1, QImage())))

    def _take_picture(self, beat: int, picture: QImage) -> None:
        self._pictures[beat] = picture
        if self._show.playback is not None and beat == self._show.playback.player.beat + 1:
            self._picture.setPixmap(QPixmap.fromImage(picture))

    def _draw_time(self) -> None:
        self._time.setText(duration_digits(int(monotonic() - self._began_s)))

    def _keep_answer(self, text: str) -> None:
        self._show.next_answer = text

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._answer.hasFocus():
            self.setFocus()
        elif not self._answer.hasFocus():
            self._presenter.run_key(event)
