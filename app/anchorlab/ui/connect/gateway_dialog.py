"""The dialog behind "Open on my phone": the link, its QR code, and who can reach it."""

import segno
from PySide6.QtCore import QRectF, Qt, QUrl, Signal
from PySide6.QtGui import QColor, QDesktopServices, QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from anchorlab.ui.theme import paint_icon
from anchorlab.ui.widgets.badge import Pill
from anchorlab.ui.widgets.basic import STRETCH, Button, Label, column, row
from anchorlab.ui.widgets.dialog import Dialog, named
from anchorlab.ui.widgets.drop_down import DropDown
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.view import Badge

_SIDE_PX = 222
_QUIET_MODULES = 4


class QrCode(QWidget):
    """Paints the link as a QR code.

    Black on white in either theme, as cameras expect. With no link it is a locked tile.
    """

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self._modules: list[list[int]] = []
        self.setObjectName("qr-code")
        self.setAccessibleName(look.gettext("QR code of the link"))
        self.setFixedSize(_SIDE_PX, _SIDE_PX)

    def show_link(self, link: str) -> None:
        self._modules = [list(line) for line in segno.make_qr(link, error="m").matrix] if link else []
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens, count = self._look.tokens, len(self._modules)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor("white" if count else tokens.raised))
            painter.drawRoundedRect(QRectF(self.rect()), 12, 12)
            if not count:
                paint_icon(painter, "lock", tokens.colour("muted"), (_SIDE_PX - 40) / 2, (_SIDE_PX - 40) / 2, 40)
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            step = _SIDE_PX // (count + 2 * _QUIET_MODULES - 1)
            margin = (_SIDE_PX - step * count) // 2
            for y, line in enumerate(self._modules):
                for x in (x for x, is_dark in enumerate(line) if is_dark):
                    painter.fillRect(margin + x * step, margin + y * step, step, step, Qt.GlobalColor.black)


class GatewayDialog(Dialog):
    sharing_chosen = Signal(str)  # an address of this machine, or "" for none
    renewal_asked = Signal()
    stop_asked = Signal()

    def __init__(self, look: Look, parent: QWidget) -> None:
        _ = look.gettext
        super().__init__(look, parent, "gateway-dialog", _("Open on my phone"))
        self._shared = False
        self.code = QrCode(look)
        self.reach, self.clients = Pill(look, name="reach"), Pill(look, name="clients")
        self.advice = Label(role="muted", wrap=True, name="advice")
        self.link = named(QLineEdit(readOnly=True), "link", _("Link"))
        self.addresses = DropDown(look, "network-address", _("Network address"), {})
        self.share = Button(look, "share", _("Share on my network"), "globe", "primary")
        self.share.clicked.connect(
            lambda: self.sharing_chosen.emit("" if self._shared else self.addresses.currentText())
        )
        self.addresses.textActivated.connect(lambda address: self.sharing_chosen.emit(address if self._shared else ""))
        copy = Button(look, "copy-link", _("Copy"), "copy")
        copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(self.link.text()))
        browse = Button(look, "open-link", _("Open in a browser"), "web")
        browse.clicked.connect(lambda: QDesktopServices.openUrl(QUrl(self.link.text())))
        renew = Button(look, "renew-link", _("Revoke this link"), "retry", "quiet")
        renew.clicked.connect(self.renewal_asked)
        stop = Button(look, "stop-gateway", _("Turn off"), "stop", "quiet")
        stop.clicked.connect(self.stop_asked)
        done = self.button("done", _("Done"), self.accept)
        self._need_link = (copy, browse, renew)
        beside_code = column(
            row(self.reach, self.clients, STRETCH),
            self.advice,
            STRETCH,
            row(self.share, self.addresses, STRETCH),
            spacing=10,
        )
        body = row(self.code, beside_code, spacing=22), row(self.link, copy, browse)
        self.fill(body, done, leading=[stop, renew], width_px=640)
        done.setFocus()  # so that a stray Enter shares nothing
        self.draw("", False, 0)

    def offer(self, addresses: list[str], chosen: str) -> None:
        self.addresses.set_options({address: address for address in addresses})
        self.addresses.show_value(chosen)

    def draw(self, link: str, shared: bool, clients: int, failure: str = "") -> None:
        look, _ = self.look, self.look.gettext
        self._shared = shared
        self.link.setText(link)
        self.link.setCursorPosition(0)
        self.code.show_link(link if shared else "")
        self.refuse(failure)
        for button in self._need_link:
            button.setEnabled(bool(link))
        self.share.setEnabled(bool(link and self.addresses.count()))
        self.share.relabel(*((_("Stop sharing"), "lock") if shared else (_("Share on my network"), "globe")))
        self.addresses.setVisible(self.addresses.count() > 1)
        connected = look.ngettext("{count} connected", "{count} connected", clients).format(count=clients)
        self.clients.draw(Badge(connected, "ok", "dot") if clients else None)
        if not link:
            reach, advice = Badge(_("Off") if failure else _("Starting…"), "muted", "ring"), ""
        elif shared:
            reach = Badge(_("Shared on your network"), "pending", "globe")
            advice = _(
                "Scan the code with a phone on the same network. Whoever has the link can read and write your"
                " conversations, and nothing is encrypted: share only on a network that you trust."
            )
        else:
            reach = Badge(_("This computer only"), "ok", "lock")
            advice = (
                _("The link works in any browser on this computer. For a phone, share it to get a code to scan.")
                if self.addresses.count()
                else _(
                    "The link works in any browser on this computer. For a phone, join a home or office network first."
                )
            )
        self.reach.draw(reach)
        self.advice.setText(advice)
