"""The middle of the editor: the chosen beat on a live stage, the ways to play it and act it out, and its notes."""

from functools import partial

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QProgressBar, QSizePolicy, QWidget

from anchorlab.scenario.player import look_of
from anchorlab.scenario.story import edits, library
from anchorlab.ui.stories.editor.act_bar import ActBar
from anchorlab.ui.stories.editor.beat_panel import caption_field
from anchorlab.ui.stories.editor.edited_story import EditedStory
from anchorlab.ui.stories.editor.form import Form, Tell, heading
from anchorlab.ui.stories.stage.preview import StoryPreview
from anchorlab.ui.theme import set_ground
from anchorlab.ui.widgets.basic import STRETCH, Label, column, discard, restyle, row
from anchorlab.ui.widgets.dialog import named
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.stories.layout import ASPECTS
from anchorlab.viewmodel.times import duration_digits


class _Holder(QWidget):
    """Gives the preview as much room as its shape allows, in a thin frame."""

    def __init__(self, preview: QWidget) -> None:
        super().__init__()
        self.frame = QWidget(self)
        set_ground(self.frame, "frame")
        self.frame.setLayout(column(preview, margins=(1, 1, 1, 1)))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(240, 160)
        self._ratio = 16 / 9

    def set_ratio(self, ratio: float) -> None:
        self._ratio = ratio
        self.setMaximumHeight(round((self.width() - 2) / ratio) + 2)
        width_px = min(self.width() - 2, round((self.height() - 2) * ratio))
        area = QRect(0, 0, width_px + 2, round(width_px / ratio) + 2)
        area.moveCenter(self.rect().center())
        self.frame.setGeometry(area)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_ratio(self._ratio)


class PreviewPane(QWidget):
    aspect_changed = Signal()
    acting_changed = Signal(bool)

    def __init__(self, look: Look, edited: EditedStory, refuse: Tell) -> None:
        super().__init__()
        self._look, self._edited, self._refuse = look, edited, refuse
        self.aspect = next(iter(ASPECTS))
        self.preview = StoryPreview()
        self._act_bar: ActBar | None = None
        self.preview.view.setAcceptDrops(False)
        self._holder = _Holder(self.preview)
        form, _ = Form(look, edited, refuse), look.gettext
        self._play = form.button("play-beat", _("Play this beat"), self.toggle_playing, kind="")
        self._play.setMinimumWidth(self._play.fontMetrics().horizontalAdvance(self._play.text()) + 40)
        self._act = form.button("act", _("Act it out"), self._begin_acting, kind="")
        self._act.relabel(_("Act it out"), "dot", "fault")
        self._progress = named(QProgressBar(textVisible=False), "beat-progress", _("Play this beat"))
        self._time = Label(role="muted", name="beat-time")
        self._transport = QWidget()
        self._transport.setLayout(row(self._play, self._progress, self._time, self._act, spacing=10))
        hint = _("What to say at this beat. Only the presenter view shows it.")
        self._notes = form.text("notes", _("Notes"), caption_field(edited, "notes"), hint, 4)
        self._notes.setMaximumHeight(130)
        self._controls = column(self._transport)
        notes = column(heading(_("Notes, for you alone")), self._notes, spacing=6, margins=(0, 4, 0, 0))
        self._shapes = self._shape_buttons(form)
        parts = (STRETCH, self._shapes, self._holder, self._controls, notes, STRETCH)
        layout = column(*parts, spacing=16, margins=(20, 12, 20, 14))
        layout.setStretchFactor(self._holder, 1000)
        self.setLayout(layout)
        set_ground(self, "backdrop")
        self.preview.progressed.connect(self._show_progress)
        self.preview.stopped.connect(self._show_stopped)
        edited.changed.connect(form.refresh)
        edited.changed.connect(self._show_place)
        edited.playable.connect(self.show_beat)
        self._show_stopped()

    @property
    def story_look(self) -> Look:
        return look_of(self._edited.scenario, self._look)

    @property
    def is_acting(self) -> bool:
        return self._act_bar is not None

    def show_beat(self) -> None:
        edited = self._edited
        self.end_acting(keep=False, redraw=False)
        if edited.can_show:
            self.preview.show_beat(edited.scenario, edited.path, self.story_look, edited.played_beat, self.aspect)

    def toggle_playing(self) -> None:
        if self.preview.is_playing:
            self.preview.stop()
        elif not self.is_acting:
            self._play.relabel(self._look.gettext("Stop"))
            self.preview.play_beat()

    def end_acting(self, keep: bool, redraw: bool = True) -> None:
        bar, edited, self._act_bar = self._act_bar, self._edited, None
        if bar is None:
            return
        happenings = bar.finish()
        discard(bar)
        self._set_acting(False)
        try:
            kept = library.with_files_in(edited.path.parent, tuple(happenings)) if keep else ()
        except OSError as error:
            kept = ()
            self._refuse(self._look.gettext("The story could not be saved: {cause}").format(cause=error.strerror))
        if kept:
            is_after_title = edited.chosen.caption.card == "title"
            edited.edit(edits.append(edited.story, edited.beat, kept), edited.beat + is_after_title)
        elif redraw:
            self.show_beat()

    def _begin_acting(self) -> None:
        self._edited.flush()
        self.preview.stop()
        self.preview.set_live(True)
        self._act_bar = ActBar(self._look, self._edited.story, self.preview.session)
        self._act_bar.ended.connect(self.end_acting)
        self._controls.addWidget(self._act_bar)
        self._act_bar.show()
        self._set_acting(True)

    def _set_acting(self, is_acting: bool) -> None:
        self._transport.setVisible(not is_acting)
        self._notes.setEnabled(not is_acting)
        self._shapes.setEnabled(not is_acting)
        restyle(self._holder.frame, "live", is_acting)
        self.acting_changed.emit(is_acting)

    def _shape_buttons(self, form: Form) -> QWidget:
        shapes = QWidget()
        group = QButtonGroup(shapes)
        for aspect in ASPECTS:
            button = form.button(f"aspect-{aspect}", aspect, partial(self._set_aspect, aspect), kind="shape")
            button.setCheckable(True)
            button.setChecked(aspect == self.aspect)
            group.addButton(button)
        shapes.setLayout(row(STRETCH, *group.buttons(), STRETCH))
        return shapes

    def _set_aspect(self, aspect: str) -> None:
        self.aspect = aspect
        self._holder.set_ratio(ASPECTS[aspect].width / ASPECTS[aspect].height)
        self.show_beat()
        self.aspect_changed.emit()

    def _show_progress(self, shown_ms: int, length_ms: int) -> None:
        self._progress.setRange(0, max(1, length_ms))
        self._progress.setValue(shown_ms)
        self._time.setText(" / ".join(duration_digits(round(ms / 1000)) for ms in (shown_ms, length_ms)))

    def _show_stopped(self) -> None:
        self._play.relabel(self._look.gettext("Play this beat"))
        self._show_place()

    def _show_place(self) -> None:
        if not self.preview.is_playing:
            number, count = self._edited.beat + 1, len(self._edited.story.beats)
            self._progress.setRange(0, count)
            self._progress.setValue(number)
            self._time.setText(self._look.gettext("Beat {number} of {count}").format(number=number, count=count))
