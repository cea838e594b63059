"""`anchorlab voice`: downloads a natural voice."""

import click

from anchorlab.cli.exits import refuse


@click.command()
@click.argument("name", default="", help="en, zh, or a Piper voice such as en_GB-cori-high. None lists yours.")
def command(name: str) -> None:
    """Download a natural voice for the avatar from Hugging Face."""
    from anchorlab.voice.voices import USUAL_VOICES, VoiceError, card_address, download, installed_voices

    if not name:
        names = [model.stem for model in installed_voices()]
        click.echo("\n".join(names) or "No voice is installed. `anchorlab voice en` downloads one.")
        return
    try:
        model = download(USUAL_VOICES.get(name, name))
    except VoiceError as error:
        refuse(error)
    click.echo(f"{model.stem} is in {model.parent}. Its licence: {card_address(model.stem)}")
