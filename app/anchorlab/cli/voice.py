"""`anchorlab voice`."""

from typing import Annotated

import typer
from typer import Argument

from anchorlab.cli.exits import refuse


def command(
    name: Annotated[str, Argument(help="en, zh, or a Piper voice such as en_GB-cori-high. None lists yours.")] = "",
) -> None:
    """Download a natural voice for the avatar from Hugging Face."""
    from anchorlab.voice.voices import USUAL_VOICES, VoiceError, card_address, download, installed_voices

    if not name:
        names = [model.stem for model in installed_voices()]
        typer.echo("\n".join(names) or "No voice is installed. `anchorlab voice en` downloads one.")
        return
    try:
        model = download(USUAL_VOICES.get(name, name))
    except VoiceError as error:
        refuse(error)
    typer.echo(f"{model.stem} is in {model.parent}. Its licence: {card_address(model.stem)}")
