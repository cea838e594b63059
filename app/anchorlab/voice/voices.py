"""The Piper voices on this computer, and fetching one when the user asks for it."""

import json
import os
import re
import shutil
from importlib.util import find_spec
from pathlib import Path

from anchorlab.fileio import replacing
from anchorlab.preferences import data_folder

REPOSITORY = "rhasspy/piper-voices"
USUAL_VOICES = {"en": "en_US-ljspeech-medium", "zh": "zh_CN-huayan-medium"}
INSTALL_HINT = "pip install 'anchorlab[voice]'"
_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")


class VoiceError(Exception):
    """A voice cannot be fetched or used."""


def has_engine() -> bool:
    return find_spec("piper") is not None


def voices_folder() -> Path:
    return data_folder() / "voices"


def installed_voices() -> list[Path]:
    """Their model files, with the one that was fetched last first."""
    models = [model for model in voices_folder().glob("*.onnx") if model.with_suffix(".onnx.json").is_file()]
    return sorted(models, key=lambda model: -model.stat().st_mtime)


def voice_for(language: str, wanted: str, voices: list[Path]) -> Path | None:
    """A voice of that language; among those, the first with `wanted` in its name."""
    fitting = [model for model in voices if model.name.startswith(f"{language}_")]
    return next((model for model in fitting if wanted.casefold() in model.stem.casefold()), next(iter(fitting), None))


def card_address(name: str) -> str:
    """Where a voice's licence is stated."""
    return f"https://huggingface.co/{REPOSITORY}/blob/main/{_folder_of(name)}/MODEL_CARD"


def download(name: str) -> Path:
    """Fetch a voice from Hugging Face, and make it the usual one for its language."""
    folder, model = _folder_of(name), voices_folder() / f"{name}.onnx"
    if not has_engine():
        raise VoiceError(f"The natural voice needs Piper. Install it with: {INSTALL_HINT}")
    if model not in installed_voices():
        settings = _fetch(f"{folder}/{name}.onnx.json", name)
        if json.loads(settings.read_bytes()).get("phoneme_type", "espeak") != "espeak":
            raise VoiceError(f"{name} needs more than its own files to read text, so it cannot be used")
        weights = _fetch(f"{folder}/{name}.onnx", name)
        try:
            model.parent.mkdir(parents=True, exist_ok=True)
            for source, target in ((weights, model), (settings, model.with_suffix(".onnx.json"))):
                with replacing(target) as partial:
                    shutil.copyfile(source, partial)
        except OSError as error:
            raise VoiceError(f"{model} cannot be written: {error.strerror}") from error
    model.touch()
    return model


def _folder_of(name: str) -> str:
    if (parts := _NAME.fullmatch(name)) is None:
        raise VoiceError(f"{name!r} is no voice's name. They look like {USUAL_VOICES['en']}")
    locale, language, speaker, quality = parts.groups()
    return f"{language}/{locale}/{speaker}/{quality}"


def _fetch(file: str, name: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    try:
        return Path(hf_hub_download(REPOSITORY, file, token=False))
    except (OSError, EntryNotFoundError) as error:
        advice = f"Check the connection, and the name at https://huggingface.co/{REPOSITORY}"
        raise VoiceError(f"{name} cannot be fetched. {advice}") from error
