"""A look, as the page takes it: CSS, fixed words and icons."""

from functools import lru_cache

import msgspec

from anchorlab.protocol import refusals
from anchorlab.viewmodel.chat.highlight import CODE_TONES
from anchorlab.viewmodel.chat.portrait import data_url
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.surface_labels import labels, refusal_text
from anchorlab.viewmodel.theme import icon_svg, icons
from anchorlab.viewmodel.view import Badge


def _css(look: Look) -> str:
    rules = [f":root{{color-scheme:{look.theme};{look.css_variables()}}}"]
    rules += (f'[data-tone="{tone}"]{{--tone:var(--{tone});--tint:var(--{tone}-tint)}}' for tone in look.tokens.tones)
    rules += (f"pre .{name}{{color:var(--{tone})}}" for name, tone in CODE_TONES.items())
    if look.brand and look.brand.font:
        rules.append(f"@font-face{{font-family:Brand;src:url({data_url(look.brand.font)})}}")
    return "".join(rules)


@lru_cache(maxsize=4)
def page_theme(look: Look) -> msgspec.Raw:
    _ = look.gettext
    fields = {
        "locale": look.locale,
        "css": _css(look),
        "chrome": look.tokens.panel,
        "logo": data_url(look.brand.logo) if look.brand and look.brand.logo else "",
        "labels": labels(look),
        "icons": {name: icon_svg(name) for name in icons()},
        # For when the page's own socket is dead, and no view can say so.
        "offline": {
            "connection": Badge(_("Reconnecting"), "fault", "ring"),
            "banner": Badge(_("The lab cannot be reached. Trying again."), "fault", "bolt"),
            "waiting": Badge(_("will send when back online"), "pending", "clock"),
            "oversized": refusal_text(refusals.MESSAGE_TOO_LONG, look),
        },
    }
    return msgspec.Raw(msgspec.json.encode(fields))
