"""The saved conversations: rename, export or delete one."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QListWidgetItem

from anchorlab.fileio import write_atomically
from anchorlab.protocol import limits
from anchorlab.protocol.values import Anchor, Key
from anchorlab.sim import conversations
from anchorlab.sim.actions import Action, CannotApply, DeleteConversation, RenameConversation
from anchorlab.sim.markdown_export import export_conversation
from anchorlab.ui.host import Host
from anchorlab.ui.theme import icon
from anchorlab.ui.widgets.basic import STRETCH, row
from anchorlab.ui.widgets.dialog import Dialog, confirm, field, framed_list
from anchorlab.ui.widgets.file_dialogs import ask_for_file
from anchorlab.viewmodel.surface_labels import dotted
from anchorlab.viewmodel.theme import anchor_tone
from anchorlab.viewmodel.times import sent_text
from anchorlab.viewmodel.truncation import breakable, one_line
from anchorlab.workspace.database import StorageError, Workspace


class ConversationsDialog(Dialog):
    deleted_from_file = Signal(
        object, object
    )  # the conversation and the workspace's id, if no running world heard of it

    def __init__(self, host: Host, workspace: Workspace) -> None:
        look, _ = host.look, host.look.gettext
        super().__init__(
            look, host.window, "conversations-dialog", _("Saved conversations"), breakable(str(workspace.path))
        )
        self._host, self._workspace = host, workspace
        self._anchors: list[Anchor] = []
        self._list = framed_list("conversations", _("Conversations"))
        self._list.currentRowChanged.connect(self._show_chosen)
        self._title = QLineEdit(maxLength=limits.NAME_CHARACTERS)
        self._title.returnPressed.connect(self._rename)
        self._buttons = (
            self.button("rename", _("Rename"), self._rename),
            self.button("export", _("Export…"), self._ask_where),
            self.button("delete", _("Delete…"), self._confirm_deletion),
        )
        done = self.button("done", _("Done"), self.accept, "primary")
        self.fill(
            [self._list, field(_("Title"), "title", self._title), row(*self._buttons, STRETCH)], done, width_px=600
        )
        self._load()

    @property
    def _chosen(self) -> Anchor:
        return self._anchors[self._list.currentRow()]

    def _load(self) -> None:
        at = max(0, self._list.currentRow())
        self._list.clear()
        self._anchors = conversations.conversations_in(self._workspace)
        for anchor in self._anchors:
            text = dotted(
                one_line(anchor.metadata.title, 48),
                anchor.agent_id.title(),
                sent_text(anchor.updated_at, -1, self.look),
            )
            colour = self.look.tokens.colour(anchor_tone(anchor.metadata.ordinal))
            self._list.addItem(QListWidgetItem(icon("anchor", colour), text))
        self._list.setCurrentRow(min(at, len(self._anchors) - 1))
        self._show_chosen()

    def _show_chosen(self) -> None:
        is_chosen = self._list.currentRow() >= 0
        self._title.setText(self._chosen.metadata.title if is_chosen else "")
        for control in (self._title, *self._buttons):
            control.setEnabled(is_chosen)

    def _rename(self) -> None:
        key, title = self._chosen.conversation, self._title.text()
        rename = partial(conversations.rename_conversation, self._workspace, key, title)
        self._change(RenameConversation(key[1], title, key[0]), rename)

    def _confirm_deletion(self) -> None:
        _, anchor = self.look.gettext, self._chosen
        title = _("Delete “{title}”?").format(title=one_line(anchor.metadata.title, 28))
        about = _("Its messages and facts are erased from the file. This cannot be undone.")
        confirm(self.look, self, title, about, _("Delete"), partial(self._delete, anchor.conversation))

    def _delete(self, key: Key) -> None:
        def delete_from_file() -> None:
            conversations.delete_conversation(self._workspace, key)
            self.deleted_from_file.emit(key, self._workspace.id)

        self._change(DeleteConversation(key[1], key[0]), delete_from_file)

    def _change(self, action: Action, change_file: Callable[[], object]) -> None:
        """Ask the runtime that is running on this workspace. During a scratch run none is, so change the file."""
        run = self._host.run
        self.refuse("")
        try:
            if run.is_saved:
                run.return_to_present()
                run.session.act(action)
            else:
                change_file()
        except (CannotApply, StorageError) as error:
            self.refuse(str(error))
        self._load()

    def _ask_where(self) -> None:
        name = re.sub(r"[^\w -]+", "_", self._chosen.metadata.title)[:60].strip() or "conversation"
        title = self.look.gettext("Export the conversation")
        ask_for_file(self, title, "Markdown (*.md)", self._export, f"{name}.md")

    def _export(self, path: Path) -> None:
        text = export_conversation(self._workspace, self._chosen.conversation)
        try:
            write_atomically(path, text.encode(), make_folder=False)
        except OSError as error:
            self.refuse(f"{path}: {error.strerror}")
        else:
            self._host.tell(self.look.gettext("Exported to {path}").format(path=path), "ok")
