"""Doing to a fact what another device, or Realm's moderation, would."""

from collections.abc import Callable

from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from anchorlab.protocol import limits
from anchorlab.protocol.values import Key
from anchorlab.sim.actions import Action, EditRemote, Invalidate
from anchorlab.sim.world import World
from anchorlab.ui.widgets.dialog import Dialog, field
from anchorlab.viewmodel.look import Look


class RemoteDialog(Dialog):
    def __init__(
        self,
        look: Look,
        parent: QWidget,
        world: World,
        conversation: Key,
        key: str,
        bars: bool,
        apply: Callable[[tuple[Action, ...]], object],
    ) -> None:
        _ = look.gettext
        title, about = (
            (_("Bar a key"), _("Realm refuses the key from now on, and its value is withdrawn."))
            if bars
            else (_("Edit a fact elsewhere"), _("Another device changes it in Realm. A write on its way conflicts."))
        )
        super().__init__(look, parent, "remote-dialog", title, about)
        self._conversation, self._bars, self._apply = conversation, bars, apply
        records = sorted(world.runtime_store.newest_records(conversation), key=lambda record: -record.position)
        keys = [record.key for record in records]
        self._key = QLineEdit(key or next(iter(keys), ""), maxLength=limits.NAME_CHARACTERS)
        self._key.setCompleter(QCompleter(keys, self))
        self._text = QLineEdit(_("moderation") if bars else "")
        fields = field(_("Key"), "key", self._key), field(_("Reason") if bars else _("New value"), "value", self._text)
        self.fill(fields, self.cancel_button(), self.button("apply", _("Apply"), self._submit, "primary"))
        (self._text if keys else self._key).setFocus()

    def _submit(self) -> None:
        (agent, name), key, text = self._conversation, self._key.text().strip(), self._text.text().strip()
        if not key or not text:
            self.refuse(self.look.gettext("Fill in both fields."))
            return
        self._apply(((Invalidate if self._bars else EditRemote)(name, key, text, agent),))
        self.accept()
