"""A look, as the page takes it: CSS, fixed words and icons."""

from functools import lru_cache

import msgspec

from anchorlab.viewmodel.chat.highlight import CODE_TONES
from anchorlab.viewmodel.chat.portrait import data_url
from anchorlab.viewmodel.look import Look
from anchorlab.viewmodel.page.words import offline_words, page_labels, picture_rules
from anchorlab.viewmodel.theme import icon_svg, icons


def _css(look: Look) -> str:
    rules = [f":root{{color-scheme:{look.theme};{look.css_variables()}--wallpaper:{_wallpaper(look)}}}"]
    rules += (f'[data-tone="{tone}"]{{--tone:var(--{tone});--tint:var(--{tone}-tint)}}' for tone in look.tokens.tones)
    rules += (f"pre .{name}{{color:var(--{tone})}}" for name, tone in CODE_TONES.items())
    if look.brand and look.brand.font:
        rules.append(f"@font-face{{font-family:Brand;src:url({data_url(look.brand.font)})}}")
    return "".join(rules)


def _wallpaper(look: Look) -> str:
    if look.brand and look.brand.backdrop_picture:  # dimmed, so that white text can be read on any picture
        return f"linear-gradient(#0006,#0006),url({data_url(look.brand.backdrop_picture)}) center/cover"
    return f"linear-gradient({','.join(look.wallpaper)})"


@lru_cache(maxsize=4)
def page_theme(look: Look) -> msgspec.Raw:
    fields = {
        "locale": look.locale,
        "audience": look.audience,
        "css": _css(look),
        "chrome": look.tokens.panel,
        "name": look.brand.name if look.brand else "",
        "logo": data_url(look.brand.logo) if look.brand and look.brand.logo else "",
        "labels": page_labels(look),
        "icons": {name: icon_svg(name) for name in icons()},
        "offline": offline_words(look),
        "pictures": picture_rules(look),
    }
    return msgspec.Raw(msgspec.json.encode(fields))
