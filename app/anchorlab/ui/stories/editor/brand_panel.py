"""Brand and character: the logo, colours, backdrop and font, the agent's name and art, and the devices' names."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QColorDialog, QLayout, QLineEdit, QWidget

from anchorlab.scenario.story import edits
from anchorlab.scenario.story.beats import Story
from anchorlab.scenario.story.fields import value_at
from anchorlab.ui.stories.editor.dropped_files import FONT_PATTERN, take_font
from anchorlab.ui.stories.editor.edited_story import EditedStory
from anchorlab.ui.stories.editor.form import Binding, Tell, heading, titled
from anchorlab.ui.stories.editor.inputs import Swatch
from anchorlab.ui.stories.editor.labels import emotion_labels
from anchorlab.ui.stories.editor.panel import Panel
from anchorlab.ui.theme import families
from anchorlab.ui.widgets.basic import STRETCH, Label, column, row
from anchorlab.ui.widgets.dialog import named, spaced_grid
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import surface_title

_ACCENTS = ("#3DD6C3", "#4F8CFF", "#8B6CFF", "#F2609E", "#F0663F", "#F2B632", "#4DBF6B")
_BACKDROPS = ("#0A0D18", "#101C38", "#1E1236", "#2A1216", "#0D241E", "#F6F1E7", "#EEF2F8")
_HEX = re.compile(r"#?([0-9a-fA-F]{6})")
_TILE, _ART_TILE, _SMALL_TILE = QSize(104, 58), QSize(104, 104), QSize(78, 58)


def _header(name: str) -> Binding[Any]:
    return Binding(
        lambda story: getattr(story.header, name), lambda story, value: edits.change_header(story, **{name: value})
    )


def brand_field(name: str, unset: Any = None) -> Binding[Any]:
    return Binding(
        lambda story: getattr(story.header.brand, name, unset),
        lambda story, value: edits.change_brand(story, **{name: value}),
    )


def agent_field(*address: str) -> Binding[Any]:
    return Binding(
        lambda story: value_at(edits.own_agent(story), address),
        lambda story, value: edits.change_agent(story, address, value),
    )


def _device(name: str) -> Binding[str]:
    return Binding(
        lambda story: story.header.devices.get(name, ""), lambda story, words: edits.name_device(story, name, words)
    )


class BrandPanel(Panel):
    def __init__(self, look: Look, edited: EditedStory, refuse: Tell) -> None:
        super().__init__(look, edited, refuse, "brand-panel")
        self.refresh()

    def shape(self) -> object:
        return edits.devices(self.edited.story)

    def controls(self) -> Iterator[QWidget | QLayout]:
        yield from self._brand()
        yield from self._character()
        yield from self._devices()

    def _brand(self) -> Iterator[QWidget | QLayout]:
        form, _ = self.form, self.look.gettext
        yield heading(_("Brand"))
        yield form.text("brand-name", _("Product name"), brand_field("name", ""), _("Product name"), 0)
        logo = form.art("logo", _("Logo"), brand_field("logo"), _TILE)
        backdrop = form.art("backdrop-picture", _("Backdrop"), brand_field("backdrop_picture"), _TILE)
        yield row(titled(_("Logo"), logo), titled(_("Backdrop"), backdrop), titled(_("Font"), self._font()), STRETCH)
        accent: Binding[Any] = Binding(brand_field("accent").get, edits.change_accent)
        yield titled(_("Colour"), self._colours("accent", _("Colour"), accent, _ACCENTS))
        yield titled(
            _("Backdrop colour"), self._colours("backdrop", _("Backdrop colour"), brand_field("backdrop"), _BACKDROPS)
        )
        themes = {None: _("As the lab"), "dark": _("Dark"), "light": _("Light")}
        locales = {None: _("As the lab"), "en": "English", "zh": "简体中文"}
        theme = form.choice("theme", _("Screens"), _header("theme"), themes)
        locale = form.choice("locale", _("Buttons and labels"), _header("locale"), locales)
        yield row(titled(_("Screens"), theme), titled(_("Buttons and labels"), locale))

    def _character(self) -> Iterator[QWidget | QLayout]:
        form, _ = self.form, self.look.gettext
        yield row(heading(_("Character")), margins=(0, 12, 0, 0))
        name = form.text("agent-name", _("The agent's name"), agent_field("name"), _("The agent's name"), 0)
        about = Label(_("Drop in its art. It is shown whole, so a clear background looks best."), "small", wrap=True)
        yield row(
            form.art("art", _("The agent's art"), agent_field("picture"), _ART_TILE),
            column(name, about, STRETCH),
            spacing=12,
        )
        poses = {"mouth_open": _("Mouth open"), "thinking": _("Thinking"), **emotion_labels(self.look)}
        grid = spaced_grid(6, 6)
        for at, (pose, label) in enumerate(poses.items()):
            words = Label(label, "small")
            words.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            grid.addLayout(
                column(form.art(f"art-{pose}", label, agent_field("art", pose), _SMALL_TILE), words, spacing=2),
                at // 4,
                at % 4,
            )
        yield Label(_("More pictures, if you have them"), "small")
        yield grid

    def _devices(self) -> Iterator[QWidget | QLayout]:
        form, _ = self.form, self.look.gettext
        yield row(heading(_("Devices")), margins=(0, 12, 0, 0))
        grid = spaced_grid(8, 6)
        for at, device in enumerate(edits.devices(self.edited.story)):
            title = surface_title(device, self.look)
            grid.addLayout(
                titled(title, form.text(f"name-{device}", title, _device(device), title, 0)), at // 3, at % 3
            )
        yield grid
        yield form.check("audience", _("Hide the technical labels"), _header("audience"))
        yield row(heading(_("About this story")), margins=(0, 12, 0, 0))
        yield form.text("about", _("About this story"), _header("about"), _("A line for the list of stories"), 2)

    def _font(self) -> QWidget:
        tile = self.form.file("font", self.look.gettext("Font"), brand_field("font"), _TILE, take_font, FONT_PATTERN)

        def show(story: Story) -> None:
            brand = story.header.brand
            tile.setText("Aa Bb" if brand and brand.font else "")
            tile.sample_font = QFont(list(families(Look(brand=brand))), 16)
            tile.update()

        self.form.follow(show)
        return tile

    def _colours(self, name: str, title: str, binding: Binding[Any], offered: tuple[str, ...]) -> QLayout:
        form = self.form
        swatches = [Swatch(self.look, f"{name}-{at}", colour) for at, colour in enumerate(offered)]
        for swatch in swatches:
            swatch.clicked.connect(partial(self._set_colour, binding, swatch.colour))
        code = named(QLineEdit(placeholderText="#RRGGBB"), f"{name}-code", title)
        code.setFixedWidth(92)
        code.setAcceptDrops(False)
        code.textEdited.connect(partial(self._set_colour, binding))

        def show(story: Story) -> None:
            colour = (binding.get(story) or "").upper()
            if not code.hasFocus():
                code.setText(colour)
            for swatch in swatches:
                swatch.is_chosen = swatch.colour == colour
                swatch.update()

        form.follow(show)
        pick = form.button(f"{name}-pick", self.look.gettext("Pick a colour…"), partial(self._pick, binding), "more")
        return row(*swatches, pick, STRETCH, code, spacing=3)

    def _set_colour(self, binding: Binding[Any], text: str, _checked: bool = False) -> None:
        """Take a typed colour. A code counts once it is whole, and an empty one takes the colour away."""
        if found := _HEX.fullmatch(text.strip()):
            self.form.put(binding, f"#{found[1].upper()}")
        elif not text.strip():
            self.form.put(binding, None)

    def _pick(self, binding: Binding[Any]) -> None:
        dialog = QColorDialog(QColor(binding.get(self.edited.story) or _ACCENTS[0]), self.window())
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(lambda colour: self._set_colour(binding, colour.name()))
        dialog.open()
